import { Command } from 'commander';
import { printOption, repeated, withExample, withUpstreamFlags } from '../options.ts';
import { printResult, warn } from '../terminal/streams.ts';

interface Flags {
  baseManifest: string;
  manifest: string;
  writeScope?: string[];
  print?: string;
}

async function run(flags: Flags) {
  const { readManifestArgument, stepOptions } = await import('../steps.ts');
  const { judgeChanges } = await import('../../lib/create/write-scope.ts');
  const base = await readManifestArgument('--base-manifest', flags.baseManifest);
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  const judgment = judgeChanges({ base, manifest, writeScope: flags.writeScope }, stepOptions());
  if (flags.print && judgment.scope_result !== 'PASS') warn(judgment.reason);
  printResult({ ...judgment }, flags.print);
}

const command = new Command('changed')
  .description('list what changed between two manifests, and compare it with a write scope')
  .requiredOption('--base-manifest <file>', 'the manifest from before the change')
  .requiredOption('--manifest <file>', 'the manifest from after it')
  .option('--write-scope <pattern...>', 'the paths and patterns that may change (repeatable)', repeated)
  .addOption(printOption('scope_result'))
  .action(run);

export const changedCommand = withExample(
  withUpstreamFlags(command),
  'ao-evidence changed --base-manifest ../evidence/base.json \\',
  "  --manifest ../evidence/subject.json --write-scope src 'tests/*.js'",
);
