import { confirmBase, confirmSubject } from '../../lib/create/confirm.ts';
import { openFolder } from '../../node/disk/folder.ts';
import type { VerifyManifestFlags } from '../commands/steps.ts';
import { readBaseArgument, readManifestArgument, stepOptions } from '../steps.ts';
import { printJson } from '../terminal/streams.ts';

export async function run(flags: VerifyManifestFlags) {
  const options = stepOptions();
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  confirmBase(manifest, await readBaseArgument(flags.baseManifest), options);
  await confirmSubject({ root: openFolder(flags.root, '--root'), manifest }, options);
  printJson({ result: 'PASS', reason: 'The folder matches the manifest.' });
}
