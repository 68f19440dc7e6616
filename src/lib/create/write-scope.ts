import { changesBetween, type Change } from '../contracts/changes.ts';
import type { Result } from '../contracts/fields.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { pathMatcher } from '../contracts/pattern.ts';
import { someQuoted } from '../wording.ts';
import { namesOf, type CreateOptions } from './options.ts';
import { normalPaths } from './manifest.ts';

/**
 * The paths that no pattern of the write scope matches. A pattern also matches the path that it spells.
 *
 * @example
 * ```ts
 * import { outsideWriteScope } from 'agentops-evidence';
 *
 * outsideWriteScope(['src/greet.js', 'package.json'], ['src', 'tests/*.js']); // ['package.json']
 * ```
 */
export function outsideWriteScope(paths: readonly string[], writeScope: readonly string[]): string[] {
  const mayWrite = pathMatcher(writeScope);
  return paths.filter((path) => !mayWrite(path));
}

export interface ScopeJudgment {
  scope_result: Result;
  reason: string;
  changed_paths: string[];
  outside_write_scope: string[];
  changes: Change[];
}

/** Why the two manifests may not show every change. */
function gapBetween(base: Manifest, manifest: Manifest): string | undefined {
  for (const field of ['declared_roots', 'exclusions'] as const) {
    const [before, after] = [JSON.stringify(base[field]), JSON.stringify(manifest[field])];
    if (before !== after) return `The manifests do not cover the same paths: ${field} was ${before} and is ${after}.`;
  }
  const ownBase = manifest.base_manifest_digest ?? base.canonical_manifest_digest;
  if (ownBase !== base.canonical_manifest_digest) return `The manifest was derived against another base, ${ownBase}.`;
  return undefined;
}

/**
 * Lists what changed between two manifests, and compares it with a write scope. The result is NOT_PROVEN if the
 * manifests may not show every change, or there is no write scope.
 *
 * @example
 * ```ts
 * import { deriveManifest, judgeChanges, memoryFolder } from 'agentops-evidence';
 *
 * const folderWith = (content: string) => memoryFolder('project', [{ path: 'src/a.txt', content }]);
 * const { manifest: base } = await deriveManifest({ root: folderWith('old'), include: ['.'] });
 * const { manifest } = await deriveManifest({ root: folderWith('new'), include: ['.'], base });
 * const { scope_result, changed_paths } = judgeChanges({ base, manifest, writeScope: ['src'] });
 * ```
 */
export function judgeChanges(
  request: { base: Manifest; manifest: Manifest; writeScope?: readonly string[] },
  options: CreateOptions = {},
): ScopeJudgment {
  const label = namesOf(options).writeScope;
  const writeScope = normalPaths(label, request.writeScope);
  const changes = changesBetween(request.base, request.manifest);
  const paths = changes.filter(({ change }) => change !== 'newly-covered').map(({ path }) => path);
  const outside = writeScope.length > 0 ? outsideWriteScope(paths, writeScope) : [];
  const judged = (scope_result: Result, reason: string) => ({
    scope_result,
    reason,
    changed_paths: paths,
    outside_write_scope: outside,
    changes,
  });

  const gap = gapBetween(request.base, request.manifest);
  if (gap) return judged('NOT_PROVEN', gap);
  if (writeScope.length === 0) return judged('NOT_PROVEN', `No ${label} was given.`);
  if (outside.length > 0) return judged('FAIL', `Changed outside the write scope: ${someQuoted(outside)}.`);
  return judged('PASS', 'Every change is within the write scope.');
}
