// What the step-by-step commands share when they run.
import type { Manifest } from '../lib/contracts/manifest-schema.ts';
import { readEvidence } from '../lib/contracts/reading.ts';
import type { ArgumentNames, CreateOptions } from '../lib/create/options.ts';
import { EvidenceError, invalidRequest } from '../lib/errors.ts';
import { problemsAmong } from '../lib/rules/check.ts';
import { nodeHasher } from '../node/disk/hasher.ts';
import { Store } from '../node/store/store.ts';
import { given } from '../node/system-errors.ts';
import { readArgument } from './arguments.ts';
import { runOptions } from './terminal/streams.ts';

const FLAGS: ArgumentNames = {
  root: '--root',
  include: '--include',
  exclude: '--exclude',
  manifest: '--manifest',
  base: '--base-manifest',
  writeScope: '--write-scope',
  draft: '--draft',
  store: '--evidence-root',
  excludeGitRoots: '--exclude-git-root',
};

/** Makes the library's messages name the flags. */
export const stepOptions = (names?: Partial<ArgumentNames>): CreateOptions => ({
  ...runOptions(),
  names: { ...FLAGS, ...names },
});

export function refuseDryRun({ dryRun }: { dryRun?: boolean }) {
  if (dryRun) throw invalidRequest('This command writes a file, which --dry-run forbids.', 'Leave out --dry-run.');
}

export function openStore(flags: { evidenceRoot: string; excludeGitRoot?: string[]; dryRun?: boolean }): Store {
  refuseDryRun(flags);
  return new Store(flags.evidenceRoot, { excludeGitRoots: flags.excludeGitRoot, names: FLAGS });
}

/** A manifest that passes every rule of its own. */
export async function readManifestArgument(flag: string, path: string): Promise<Manifest> {
  const reading = await readEvidence(await readArgument(flag, path), nodeHasher);
  const checks = problemsAmong(reading.checks).map((check) => ({ ...check, file: path }));
  if (reading.kind === 'manifest' && reading.manifest && checks.length === 0) return reading.manifest;
  const hint = 'Give a file as `ao-evidence manifest` wrote it.';
  throw new EvidenceError('manifest.invalid', `${given(flag, path)} is not an intact subject-manifest.v1.`, {
    hint,
    checks,
  });
}

export async function readBaseArgument(path: string | undefined): Promise<Manifest | undefined> {
  // Upstream takes an empty value as no base, and scripts rely on that.
  return path ? readManifestArgument('--base-manifest', path) : undefined;
}
