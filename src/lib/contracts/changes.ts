import { isLive, type Manifest, type ManifestEntry } from './manifest-schema.ts';
import { byPath } from '../paths.ts';
import { scopeOf, type ScopeDeclaration } from './scope.ts';

/** The deletions that a manifest with this scope and these files and links must record against its base. */
export function deletionsFrom(
  base: Manifest,
  declared: ScopeDeclaration,
  entries: readonly ManifestEntry[],
): ManifestEntry[] {
  const scope = scopeOf(declared);
  const present = new Set(entries.filter(isLive).map((entry) => entry.path));
  return base.entries
    .filter(({ path }) => !present.has(path) && scope.coversDeletion(path))
    .map(({ path, executable }) => ({ path, kind: 'deletion', executable }));
}

export interface Change {
  path: string;
  /** `newly-covered`: the base's scope did not reach the path, so whether it changed is not known. */
  change: 'added' | 'modified' | 'deleted' | 'newly-covered';
}

/**
 * What happened between two manifests, in path order. A path that only left the scope is no change.
 *
 * @example
 * ```ts
 * import { changesBetween, type Manifest } from 'agentops-evidence';
 *
 * declare const base: Manifest, head: Manifest;
 * for (const { change, path } of changesBetween(base, head)) console.log(change, path);
 * ```
 */
export function changesBetween(base: Manifest, manifest: Manifest): Change[] {
  const before = new Map(base.entries.filter(isLive).map((entry) => [entry.path, entry]));
  const changes: Change[] = [];
  for (const { path, kind, digest, executable } of manifest.entries.filter(isLive)) {
    const was = before.get(path);
    before.delete(path);
    if (!was) changes.push({ path, change: scopeOf(base).covers(path) ? 'added' : 'newly-covered' });
    else if (was.digest !== digest || was.kind !== kind || (kind === 'file' && was.executable !== executable)) {
      changes.push({ path, change: 'modified' });
    }
  }
  for (const path of before.keys()) if (scopeOf(manifest).covers(path)) changes.push({ path, change: 'deleted' });
  return changes.sort(byPath);
}
