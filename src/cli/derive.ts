// Derives a subject-manifest.v1 from a folder.
import { isLive, type Manifest, type ManifestEntry } from '../lib/contracts/manifest-schema.ts';
import { sealManifest } from '../lib/contracts/manifest.ts';
import { compareCodePoints } from '../lib/encoding/canonical.ts';
import { isAtOrUnder, parentOf, pathFault } from '../lib/paths.ts';
import { FolderTree } from '../lib/sources/folder.ts';
import { isUnreadable, type Child, type FolderInput } from '../lib/sources/input.ts';
import { walk, type Tree } from '../lib/sources/tree.ts';
import { deletionsFrom } from '../lib/contracts/changes.ts';
import { scopeOf, type ScopeDeclaration } from '../lib/contracts/scope.ts';
import { quote, someOf } from '../lib/wording.ts';
import { RunContext } from '../lib/run-context.ts';
import { Failure, given } from './failure.ts';
import { kindOfRoot } from './roots.ts';
import { warn, runOptions } from './terminal/streams.ts';

const MOST_NAMED = 20;

function faultOf(path: string, kind: Child['kind']): string | undefined {
  if (kind === 'other') return 'is a pipe, socket or device';
  return path.isWellFormed() ? pathFault(path) : 'has a name that is not UTF-8';
}

function refuseUnrepresentable(found: Map<string, Child['kind']>) {
  const faults: string[] = [];
  for (const [path, kind] of found) {
    const fault = faultOf(path, kind);
    if (fault) faults.push(`${quote(path)} ${fault}`);
  }
  if (faults.length === 0) return;
  const hint = 'Rename or remove it, or leave it out with --exclude, where `?` stands for any one character.';
  throw new Failure(`A manifest cannot hold every path in scope: ${someOf(faults, MOST_NAMED)}.`, hint);
}

function refuseUnread(failures: [path: string, reason: string][]) {
  if (failures.length === 0) return;
  const named = failures.map(([path, reason]) => `${quote(path || '.')} (${reason.replace(/\.$/, '')})`);
  const hint = 'Make it readable and stop whatever writes to it, or leave it out with --exclude.';
  throw new Failure(`Could not read ${someOf(named, MOST_NAMED)}.`, hint);
}

async function warnOfRoots(tree: Tree, roots: readonly string[], entries: readonly ManifestEntry[]) {
  const reached = new Set<string>(entries.length > 0 ? ['.'] : []);
  for (const { path } of entries) {
    for (let place = path; place && !reached.has(place); place = parentOf(place)) reached.add(place);
  }
  for (const root of roots) {
    const kind = await kindOfRoot(tree, root);
    if (kind === 'symlink' && reached.has(root)) {
      warn(`${given('--include', root)} is a link. The manifest holds its target text, not what it points to.`);
    }
    if (reached.has(root)) continue;
    const absent = /[*?[]/.test(root) ? 'an include is a literal path, not a pattern' : 'there is no such path';
    warn(`${given('--include', root)} matches nothing: ${kind ? 'it is empty or excluded' : absent}.`);
  }
}

export async function deriveManifest(
  folder: FolderInput,
  declared: ScopeDeclaration,
  base?: Manifest,
): Promise<Manifest> {
  const tree = new FolderTree(folder);
  const context = new RunContext(runOptions());
  const scope = scopeOf(declared);
  const filter = { enters: (path: string) => scope.enters(path), covers: (path: string) => scope.covers(path) };
  const { found, unreadable } = await walk({ tree, top: '' }, filter, context);
  refuseUnread(Array.from(unreadable, ([path, failure]) => [path, failure.unreadable]));
  refuseUnrepresentable(found);

  const entries: ManifestEntry[] = [];
  const failures: [string, string][] = [];
  for (const [path, fileHash] of await tree.hashFiles([...found.keys()], context)) {
    if (isUnreadable(fileHash)) {
      failures.push([path, fileHash.unreadable]);
      continue;
    }
    const kind = found.get(path) === 'symlink' ? 'symlink' : 'file';
    entries.push({ path, kind, executable: fileHash.executable ?? kind === 'symlink', digest: fileHash.digest });
  }
  refuseUnread(failures);
  const all = entries.concat(base ? deletionsFrom(base, declared, entries) : []);
  all.sort((a, b) => compareCodePoints(a.path, b.path));

  await warnOfRoots(tree, declared.declared_roots, all);
  const git = new Set(['.git']);
  if (all.some((entry) => entry.path.startsWith('.git') && isLive(entry) && isAtOrUnder(entry.path, git))) {
    warn('The manifest lists .git, which no other checkout will match. Add --exclude .git.');
  }
  if (folder.blind.includes('modes')) warn('Windows has no execute bits, so every file is recorded as not executable.');

  const body = {
    schema_version: 'subject-manifest.v1' as const,
    declared_roots: [...declared.declared_roots],
    exclusions: [...declared.exclusions],
    entries: all,
    ...(base && { base_manifest_digest: base.canonical_manifest_digest }),
  };
  return sealManifest(body, context.hasher);
}
