import { Command } from 'commander';
import type { Result } from '../../lib/contracts/fields.ts';
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import { changesBetween } from '../../lib/contracts/changes.ts';
import { patternMatcher } from '../../lib/contracts/pattern.ts';
import { quote, someOf } from '../../lib/wording.ts';
import { readManifestArgument } from '../arguments.ts';
import { normalPaths, printOption, repeated, withExample, withUpstreamFlags } from '../options.ts';
import { printResult, warn } from '../terminal/streams.ts';

interface Flags {
  baseManifest: string;
  manifest: string;
  writeScope?: string[];
  print?: string;
}

/** Why the two manifests may not show every change. */
function gapBetween(base: Manifest, manifest: Manifest): string | undefined {
  for (const field of ['declared_roots', 'exclusions'] as const) {
    const [before, after] = [JSON.stringify(base[field]), JSON.stringify(manifest[field])];
    if (before !== after) return `The manifests do not cover the same ground: ${field} was ${before} and is ${after}.`;
  }
  const ownBase = manifest.base_manifest_digest ?? base.canonical_manifest_digest;
  if (ownBase !== base.canonical_manifest_digest) return `The manifest was derived against another base, ${ownBase}.`;
  return undefined;
}

/** An incomplete list of changes comes first, as it does for a validator. */
function judgeScope(gap: string | undefined, writeScope: string[], outside: string[]): [Result, string] {
  if (gap) return ['NOT_PROVEN', gap];
  if (writeScope.length === 0) return ['NOT_PROVEN', 'No --write-scope was given.'];
  if (outside.length > 0) return ['FAIL', `Changed outside the write scope: ${someOf(outside.map(quote))}.`];
  return ['PASS', 'Every change is within the write scope.'];
}

async function run(flags: Flags) {
  const writeScope = normalPaths('--write-scope', flags.writeScope);
  const base = await readManifestArgument('--base-manifest', flags.baseManifest);
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  const changes = changesBetween(base, manifest);
  const paths = changes.filter(({ change }) => change !== 'newly-covered').map(({ path }) => path);
  const mayWrite = patternMatcher(writeScope);
  const outside = writeScope.length > 0 ? paths.filter((path) => !mayWrite(path)) : [];
  const [result, reason] = judgeScope(gapBetween(base, manifest), writeScope, outside);
  if (flags.print && result !== 'PASS') warn(reason);
  printResult(
    { scope_result: result, reason, changed_paths: paths, outside_write_scope: outside, changes },
    flags.print,
  );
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
