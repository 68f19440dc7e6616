import { compareCodePoints } from '../encoding/canonical.ts';
import { isObject, type JsonObject } from '../encoding/json-object.ts';
import type { Hasher } from '../encoding/sha256.ts';
import { LIMITS } from '../limits.ts';
import { isTooDeep, pathFault, pathsOf } from '../paths.ts';
import { failed, problemsOrOk, unchecked, type Check } from '../rules/check.ts';
import { count, quote } from '../wording.ts';
import { gitMetadataValue, manifestSchema, type Manifest } from './manifest-schema.ts';
import { scopeOf } from './scope.ts';
import { checkSeal, withSeal, type Seal, type SealState } from './seal.ts';
import { shapeProblems } from './shape.ts';

const SEAL: Seal<'canonical_manifest_digest'> = {
  rule: 'manifest.digest',
  field: 'canonical_manifest_digest',
  outside: ['git_metadata'],
};

export interface ManifestReading extends SealState {
  kind: 'manifest';
  /** Present where the shape and the paths hold, so that a tree can be compared with it. */
  manifest?: Manifest;
}

/**
 * Adds a manifest's digest, and checks nothing. To make one from files, use `createManifest`.
 *
 * @example
 * ```ts
 * import { sealManifest } from 'agentops-evidence';
 *
 * const body = { schema_version: 'subject-manifest.v1', declared_roots: ['.'], exclusions: [], entries: [] };
 * const { canonical_manifest_digest } = await sealManifest(body);
 * ```
 */
export const sealManifest = <Body extends object>(body: Body, hasher?: Hasher) => withSeal(body, SEAL, hasher);

interface PathField {
  paths: string[];
  pointer: (index: number) => string;
}

function pathLists(manifest: Manifest): PathField[] {
  return [
    { paths: manifest.declared_roots, pointer: (index) => `/declared_roots/${index}` },
    { paths: manifest.exclusions, pointer: (index) => `/exclusions/${index}` },
    { paths: pathsOf(manifest.entries), pointer: (index) => `/entries/${index}/path` },
  ];
}

function pathProblems({ paths, pointer }: PathField): Check[] {
  const seen = new Set<string>();
  return paths.flatMap((path, index) => {
    const fault = pathFault(path) ?? (seen.has(path) ? 'is listed twice' : undefined);
    seen.add(path);
    if (!fault) return [];
    const detail = { pointer: pointer(index), expected: 'a normal relative path, listed once', found: quote(path) };
    return failed('manifest.paths', `The path ${quote(path)} ${fault}.`, detail);
  });
}

/** One problem per list: after the first path out of place, more say nothing new. */
function orderProblems({ paths, pointer }: PathField): Check[] {
  const index = paths.findIndex((path, i) => i > 0 && compareCodePoints(paths[i - 1] ?? '', path) > 0);
  if (index < 0) return [];
  const [before, after] = [quote(paths[index - 1] ?? ''), quote(paths[index] ?? '')];
  const detail = { pointer: pointer(index), expected: `${after} before ${before}`, found: `${after} after ${before}` };
  return [failed('manifest.order', 'The list is not in code point order.', detail)];
}

function scopeProblems(manifest: Manifest): Check[] {
  const scope = scopeOf(manifest);
  const problems: Check[] = [];
  manifest.entries.forEach(({ path, kind }, index) => {
    const note = (message: string) =>
      problems.push(failed('manifest.scope', message, { pointer: `/entries/${index}` }));
    if (pathFault(path)) return;
    if (kind !== 'deletion') {
      if (!scope.covers(path)) note(`No walk from the roots reaches ${quote(path)}: it is outside them or excluded.`);
    } else if (!scope.coversDeletion(path)) {
      note(`The deletion of ${quote(path)} matches no root, or is excluded.`);
    } else if (!manifest.base_manifest_digest) {
      note(`${quote(path)} is recorded as deleted, but the manifest names no base that had it.`);
    }
  });
  return problems;
}

/** Zod's records pass over a key named `__proto__`. */
function skippedKeyProblems({ git_metadata: metadata }: JsonObject): Check[] {
  if (!isObject(metadata) || !Object.hasOwn(metadata, '__proto__')) return [];
  if (gitMetadataValue.safeParse(metadata['__proto__']).success) return [];
  const detail = { pointer: '/git_metadata/__proto__', expected: 'a string or null' };
  return [failed('manifest.shape', 'A value in git_metadata is neither a string nor null.', detail)];
}

export async function readManifest(value: JsonObject, hasher: Hasher, lossy?: boolean): Promise<ManifestReading> {
  const misshapen = [...shapeProblems('manifest.shape', manifestSchema, value), ...skippedKeyProblems(value)];
  const shape = problemsOrOk('manifest.shape', misshapen, 'The fields are those of subject-manifest.v1.');
  const seal = await checkSeal(value, SEAL, hasher, lossy);
  if (misshapen.length) return { kind: 'manifest', ...seal, checks: [...shape, ...seal.checks] };

  const manifest = value as Manifest;
  const lists = pathLists(manifest);
  if (lists.some(({ paths }) => paths.some(isTooDeep))) {
    const limit = unchecked('input.limit', `A path is deeper than the limit of ${count(LIMITS.pathDepth, 'level')}.`);
    return { kind: 'manifest', ...seal, checks: [...shape, limit, ...seal.checks] };
  }
  const badPaths = lists.flatMap(pathProblems);
  return {
    kind: 'manifest',
    ...seal,
    manifest: badPaths.length ? undefined : manifest,
    checks: [
      ...shape,
      ...problemsOrOk('manifest.paths', badPaths, 'Every path is normal and listed once.'),
      ...problemsOrOk('manifest.order', lists.flatMap(orderProblems), 'Roots, exclusions and entries are sorted.'),
      ...problemsOrOk('manifest.scope', scopeProblems(manifest), 'Every entry is in scope.'),
      ...seal.checks,
    ],
  };
}
