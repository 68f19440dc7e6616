import { judgeChanges } from '../../lib/create/write-scope.ts';
import type { ChangedFlags } from '../commands/steps.ts';
import { readManifestArgument, stepOptions } from '../steps.ts';
import { printResult, warn } from '../terminal/streams.ts';

export async function run(flags: ChangedFlags) {
  const base = await readManifestArgument('--base-manifest', flags.baseManifest);
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  const judgment = judgeChanges({ base, manifest, writeScope: flags.writeScope }, stepOptions());
  if (flags.print && judgment.scope_result !== 'PASS') warn(judgment.reason);
  printResult({ ...judgment }, flags.print);
}
