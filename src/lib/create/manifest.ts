import { deletionsFrom } from '../contracts/changes.ts';
import { isLive, type LiveEntry, type Manifest } from '../contracts/manifest-schema.ts';
import { readManifest, sealManifest } from '../contracts/manifest.ts';
import type { ScopeDeclaration } from '../contracts/scope.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { webHasher } from '../encoding/sha256.ts';
import { EvidenceError, invalidRequest, unsupportedSubject } from '../errors.ts';
import { byPath, fileName, parentOf, pathFault, segmentsOf } from '../paths.ts';
import { problemsAmong } from '../rules/check.ts';
import type { Child } from '../sources/input.ts';
import type { Tree } from '../sources/tree.ts';
import { quote, someQuoted } from '../wording.ts';
import { namesOf, type CreateOptions, type Warned } from './options.ts';

/** Paths and patterns as a manifest holds them: normal, unique and sorted. A backslash is Windows's separator. */
export function normalPaths(label: string, values: readonly string[] = []): string[] {
  const paths = values.map((value) => {
    const slashed = value.replaceAll('\\', '/');

    const path = slashed === '' || slashed.startsWith('/') ? slashed : segmentsOf(value).join('/') || '.';
    const fault = pathFault(path);
    if (!fault) return path;
    const hint = 'Give a path from the top of the subject, or "." for all of it.';
    throw invalidRequest(`${label} ${quote(value)} ${fault}.`, hint);
  });
  return [...new Set(paths)].sort(compareCodePoints);
}

/** What is at a declared root. It throws if the way there leads through a link, as upstream does. */
export async function kindOfRoot(tree: Tree, root: string, path = root): Promise<Child['kind'] | undefined> {
  if (path === '' || path === '.') return 'folder';
  const parent = parentOf(path);
  const above = await kindOfRoot(tree, root, parent);
  if (above === 'symlink') {
    const message = `The root ${quote(root)} leads through the link ${quote(parent)}, and links are never followed.`;
    const hint = 'Include the link itself, or the path that it points to.';
    throw unsupportedSubject(message, hint);
  }
  if (above !== 'folder') return undefined;
  return (await tree.list(parent)).find((child) => child.name === fileName(path))?.kind;
}

export interface ManifestRequest {
  /** The files and folders to cover, taken literally. `.` is the whole tree. */
  include: readonly string[];
  /** Paths and patterns to skip. */
  exclude?: readonly string[];
  /** The manifest from before the change. What it lists and is now gone is recorded as deleted. */
  base?: Manifest;
  /** Notes such as commit ids, which stay outside the digest. */
  gitMetadata?: Manifest['git_metadata'];
}

export interface ManifestResult extends Warned {
  manifest: Manifest;
}

export function scopeFor({ include, exclude }: ManifestRequest, options: CreateOptions) {
  const names = namesOf(options);
  if (include.length === 0) {
    throw invalidRequest(`${names.include} names no path.`, 'Give "." for all files.');
  }
  return { declared_roots: normalPaths(names.include, include), exclusions: normalPaths(names.exclude, exclude) };
}

/** A repository's `.git` folder, and the `.git` file of a submodule or a work tree, differ between checkouts. */
function gitWarnings(entries: readonly LiveEntry[], options: CreateOptions): string[] {
  const places = new Set(entries.flatMap(({ path }) => /^(?:[^]*?\/)??\.git(?=\/|$)/.exec(path) ?? []));
  if (places.size === 0) return [];
  const patterns = new Set(Array.from(places, (place) => (place === '.git' ? '.git' : "'*/.git'")));
  const fix = Array.from(patterns, (pattern) => `${namesOf(options).exclude} ${pattern}`).join(' ');
  return [`The manifest lists ${someQuoted([...places])}, which no other checkout will match. Add ${fix}.`];
}

/** For entries that are known to be well formed and in scope. */
export async function assembleManifest(
  scope: ScopeDeclaration,
  entries: readonly LiveEntry[],
  { base, gitMetadata }: ManifestRequest,
  options: CreateOptions,
): Promise<ManifestResult> {
  const all = [...entries, ...(base ? deletionsFrom(base, scope, entries) : [])];
  const body = {
    schema_version: 'subject-manifest.v1' as const,
    declared_roots: [...scope.declared_roots],
    exclusions: [...scope.exclusions],
    entries: all.sort(byPath),
    ...(base && { base_manifest_digest: base.canonical_manifest_digest }),
  };
  const notes = gitMetadata && Object.keys(gitMetadata).length > 0 ? { git_metadata: gitMetadata } : {};
  const manifest = { ...(await sealManifest(body, options.hasher)), ...notes };
  return { manifest, warnings: gitWarnings(entries, options) };
}

/** Throws unless the value passes every rule that a manifest has on its own. */
export async function requireIntact(manifest: Manifest, label: string, { hasher = webHasher }: CreateOptions) {
  const checks = problemsAmong((await readManifest(manifest, hasher)).checks);
  if (checks.length === 0) return;
  const hint = 'Make the manifest again, and do not edit it.';
  throw new EvidenceError('manifest.invalid', `${label} is not an intact subject-manifest.v1.`, { hint, checks });
}

/**
 * Makes a manifest from files and links whose digests are known, in any order. Deletions follow from `base`.
 *
 * @example
 * ```ts
 * import { createManifest, webHasher } from 'agentops-evidence';
 *
 * const digest = await webHasher.digest(new TextEncoder().encode('Hello\n'));
 * const { manifest } = await createManifest({
 *   include: ['src'],
 *   entries: [{ path: 'src/greeting.txt', kind: 'file', executable: false, digest }],
 * });
 * ```
 */
export async function createManifest(
  request: ManifestRequest & { entries: readonly LiveEntry[] },
  options: CreateOptions = {},
): Promise<ManifestResult> {
  const entries = request.entries
    .filter(isLive)
    .map(({ path, kind, executable, digest }) => ({ path, kind, executable, digest }));
  const result = await assembleManifest(scopeFor(request, options), entries, request, options);
  await requireIntact(result.manifest, 'What these entries make', options);
  return result;
}
