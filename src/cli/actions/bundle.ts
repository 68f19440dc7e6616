import { writeBundle } from '../../node/create/write-bundle.ts';
import type { BundleFlags } from '../commands/steps.ts';
import { refuseDryRun, stepOptions } from '../steps.ts';
import { printJson, warn } from '../terminal/streams.ts';

export async function run(flags: BundleFlags) {
  refuseDryRun(flags);
  const { evidenceRoot: store, verdict, out } = flags;
  const { content, paths, existed, path, warnings } = await writeBundle({ store, verdict, out }, stepOptions());
  warnings.forEach(warn);
  printJson({ artifact_digest: verdict, bytes: content.length, files: paths, idempotent: existed, path });
}
