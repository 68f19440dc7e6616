// Turns a snapshot into what the loop judges: the change, its two manifests, and what the settings say of it.
import pMap from 'p-map';
import type { Intent } from '../../lib/contracts/intent.ts';
import type { LiveEntry, Manifest } from '../../lib/contracts/manifest-schema.ts';
import { pathMatcher } from '../../lib/contracts/pattern.ts';
import { baseReference, baseTreeReference, intentFileReference } from '../../lib/contracts/references.ts';
import { scopeOf } from '../../lib/contracts/scope.ts';
import { exemptMatcher, selectChecks, SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { assembleManifest } from '../../lib/create/manifest.ts';
import { outsideWriteScope } from '../../lib/create/write-scope.ts';
import { unsupportedSubject } from '../../lib/errors.ts';
import type { Measurements, Subject } from '../../lib/loop/callbacks.ts';
import { foundPathFault, pathsOf } from '../../lib/paths.ts';
import { kindOfChange, referenceToSubmodule, type ChangeOutline, type Difference } from '../../lib/policy/change.ts';
import { quote, someOf, someQuoted } from '../../lib/wording.ts';
import { nodeHasher } from '../disk/hasher.ts';
import type { Patch } from '../git/patch.ts';
import { GitTree } from '../git/tree.ts';
import { nestedRepositoriesIn } from './nested-repositories.ts';
import { digestOfDifferences, READS_AT_ONCE, type Snapshot } from './snapshot.ts';

export interface FileChange extends Subject {
  fingerprint: string;
  baseManifest: Manifest;
  outline: ChangeOutline;
  snapshot: Snapshot;
  patch: Patch;
}

function refuseUnsupported(paths: readonly string[]) {
  const faults = paths.flatMap((path) => {
    const fault = foundPathFault(path);
    return fault ? `${quote(path)} ${fault}` : [];
  });
  if (faults.length === 0) return;
  throw unsupportedSubject(
    `A manifest cannot hold every changed path: ${someOf(faults, 20)}.`,
    'Rename the file, or leave it as the base has it.',
  );
}

/** A root can reach more than the paths that it stands for: an exempt change beneath it, or an unchanged `.gitmodules`. */
async function manifestsOf(snapshot: Snapshot, roots: string[]) {
  const declared = { declared_roots: roots, exclusions: [] };
  const scope = scopeOf(declared);
  const reached = snapshot.differences.filter(({ path }) => scope.covers(path));
  const known = new Set(pathsOf(reached));
  for (const path of roots.filter((root) => !known.has(root))) {
    const entry = await snapshot.entry(path);
    reached.push({ path, before: entry, after: entry });
  }
  const manifestOf = async (side: 'before' | 'after', base?: Manifest) => {
    const present = reached.flatMap(({ path, [side]: entry }) =>
      entry && entry.mode !== 'submodule' ? { path, entry } : [],
    );
    const entries = await pMap(
      present,
      async ({ path, entry }): Promise<LiveEntry> => {
        const kind = entry.mode === 'symlink' ? 'symlink' : 'file';
        return { path, kind, executable: entry.mode !== 'file', digest: await snapshot.digestOf(entry) };
      },
      { concurrency: READS_AT_ONCE },
    );
    return (await assembleManifest(declared, entries, { include: roots, base }, { hasher: nodeHasher })).manifest;
  };
  const baseManifest = await manifestOf('before');
  return { baseManifest, manifest: await manifestOf('after', baseManifest) };
}

interface JudgedBy {
  settings: Settings;
  intent: Intent;
  /** Whether a difference is allowed whatever the write scope. */
  isSetUp: (difference: Difference) => boolean;
  /** It differs whenever the validators do. */
  validators: unknown;
}

/** Undefined if nothing has changed. */
export async function subjectOf(
  snapshot: Snapshot,
  outline: ChangeOutline,
  { settings, intent, isSetUp, validators }: JudgedBy,
): Promise<FileChange | undefined> {
  const { differences, needingVerdict, intentFile, roots, submodules } = outline;
  if (differences.length === 0) return undefined;
  const changedPaths = pathsOf(differences);
  refuseUnsupported(changedPaths);
  const nestedRepositories = await nestedRepositoriesIn(snapshot);
  const patch = snapshot.patchOf(differences, exemptMatcher(settings));
  let { manifest, baseManifest } = await manifestsOf(snapshot, roots);
  // A manifest can list no repository and cannot be empty, so the FAIL for a nested one names the unchanged settings.
  if (manifest.entries.length === 0 && nestedRepositories.length > 0)
    ({ manifest, baseManifest } = await manifestsOf(snapshot, [SETTINGS_FILE]));
  if (manifest.entries.length === 0) {
    const message = `${someQuoted(pathsOf(submodules))} is a repository of its own, and there is no .gitmodules.`;
    throw unsupportedSubject(message, 'Add it with `git submodule add`, or ignore it.');
  }
  const governed = pathsOf(needingVerdict.filter((difference) => !isSetUp(difference)));
  const { writeScope } = intent;
  const { git } = snapshot;
  const tree = git && (await new GitTree(git.scratch.objects, git.base).treeId());
  return {
    fingerprint: digestOfDifferences(differences),
    manifest,
    baseManifest,
    changedPaths,
    nestedRepositories,
    outsideScope: writeScope.kind === 'paths' ? outsideWriteScope(governed, writeScope.patterns) : [],
    checks: selectChecks(settings, changedPaths),
    references: [
      ...(git && tree ? [baseReference(git.base), baseTreeReference(tree)] : []),
      ...(intentFile ? [intentFileReference(intentFile.path)] : []),
      ...submodules.map(referenceToSubmodule),
    ],
    conditions: JSON.stringify([snapshot.baseId, settings.setup, validators]),
    outline,
    snapshot,
    patch,
  };
}

/** What the facts say of a change's files. */
export async function measureFiles({ outline, patch }: FileChange, settings: Settings): Promise<Measurements['files']> {
  const [counts, isExempt] = [await patch.lineCounts(), exemptMatcher(settings)];
  return outline.differences.map((difference) => {
    const { path } = difference;
    const { added = null, removed = null } = counts.get(path) ?? {};
    return { path, change: kindOfChange(difference), added, removed, isExempt: isExempt(path) };
  });
}

/** What the facts say of the checks that a change does not select. */
export async function skippedChecks(subject: FileChange, settings: Settings): Promise<Measurements['skipped_checks']> {
  const skipped = settings.checks.filter((check) => check.tier === 'fast' && !subject.checks.includes(check));
  const all = skipped.length > 0 ? [...subject.changedPaths, ...(await subject.snapshot.basePaths())] : [];
  return skipped.map(({ id, blocking, paths = [] }) => ({
    id,
    blocking,
    matches_no_file: !all.some(pathMatcher(paths)),
  }));
}
