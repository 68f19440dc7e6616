// The files at one moment, compared with a base: through Git, or by manifests in a plain folder.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isLive, type Manifest } from '../../lib/contracts/manifest-schema.ts';
import { pathMatcher } from '../../lib/contracts/pattern.ts';
import { scopeOf } from '../../lib/contracts/scope.ts';
import { isBundlePath } from '../../lib/contracts/store-layout.ts';
import { deriveManifest } from '../../lib/create/derive-manifest.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { byPath, isSameEntry, type Difference, type PathEntry, type ReadEntry } from '../../lib/policy/change.ts';
import type { FolderInput } from '../../lib/sources/input.ts';
import { hashContent } from '../../lib/sources/tree.ts';
import { quote, someOf, visibleLine } from '../../lib/wording.ts';
import { openFolder } from '../create/folder.ts';
import { nodeHasher } from '../disk/hasher.ts';
import type { Repository } from '../git/repository.ts';
import { mergeBase, nextParents, type Target } from '../git/revisions.ts';
import { WorkingTree } from '../git/working-tree.ts';
import type { Project, Rules } from './project.ts';

export interface Snapshot {
  /** Undefined in a plain folder. */
  baseCommit?: string;
  differences: Difference[];
  /** The files, for the engine. */
  folder: FolderInput;
  entry(path: string): Promise<PathEntry | undefined>;
  read: ReadEntry;
  /** The SHA-256 of an entry's content. */
  digestOf(entry: PathEntry): Promise<string>;
  writeDiff(differences: readonly Difference[], file: string): Promise<void>;
  /** What differs from the same base now. */
  rescan(): Promise<Difference[]>;
}

export interface Source {
  capture(): Promise<Snapshot>;
  close(): Promise<void>;
}

const FOLDER_NAME = 'the working tree';

/** The target stays the commit that it was at the start, whatever an agent does to the branches. */
function gitSource(repository: Repository, target: Target, scratch: string): Source {
  const files = new WorkingTree(repository, join(scratch, 'git'));
  const hashing = { hasher: nodeHasher, advance: () => undefined };
  let lastBase: string | undefined;
  const findBase = async () => mergeBase(repository, target, await nextParents(repository));
  return {
    close: () => files.close(),
    async capture() {
      // An agent may merge or rebase. If it leaves HEAD with no base at all, the files still have the last one.
      const base = await findBase().catch((error: unknown) => {
        if (lastBase === undefined) throw error;
        return lastBase;
      });
      lastBase = base;
      const { differences, tree } = await files.capture(base);
      return {
        baseCommit: base,
        differences,
        folder: tree.asFolder(FOLDER_NAME),
        entry: (path) => tree.entry(path),
        read: ({ id }) => files.objects.read(id),
        digestOf: async ({ id }) => (await hashContent(await files.objects.open(id), hashing)).digest,
        writeDiff: (some, file) => files.writeDiff(some, file),
        rescan: () => files.differences(base),
      };
    },
  };
}

/** Every file of a plain folder. In the settings a pattern also matches the path that it spells. */
export async function folderManifest(top: string, exclude: readonly string[]): Promise<Manifest> {
  const spelled = exclude.map((pattern) => pattern.replaceAll('[', '[[]'));
  const request = { root: openFolder(top, 'the project'), include: ['.'], exclude: ['.git', ...exclude, ...spelled] };
  const names = { exclude: '"exclude" in the settings' };
  return (await deriveManifest(request, { hasher: nodeHasher, names })).manifest;
}

function entriesOf({ entries }: Manifest): Map<string, PathEntry> {
  return new Map(
    entries.filter(isLive).map(({ path, kind, executable, digest }) => {
      return [path, { mode: kind === 'symlink' ? kind : executable ? 'executable' : 'file', id: digest }];
    }),
  );
}

function refuseUncovered(base: Manifest, paths: Iterable<string>) {
  const scope = scopeOf(base);
  const unknown = [...paths].filter((path) => !scope.covers(path) && !isBundlePath(path));
  if (unknown.length === 0) return;
  const message = `The base manifest does not cover ${someOf(unknown.map(quote))}, so a change there could not be seen.`;
  const hint = 'Derive it with `--include .`, or list those paths under "exclude" in the settings.';
  throw new EvidenceError('manifest.base', message, { hint });
}

function listChanges(differences: readonly Difference[], file: string): Promise<void> {
  const line = ({ path, before, after }: Difference) =>
    `${before ? (after ? 'modified' : 'deleted') : 'added'} ${visibleLine(path)}\n`;
  writeFileSync(
    file,
    `Without Git the earlier content is not kept. These paths changed:\n\n${differences.map(line).join('')}`,
  );
  return Promise.resolve();
}

function folderSource(top: string, base: Manifest, exclude: readonly string[]): Source {
  const isExcluded = pathMatcher(exclude);
  const scope = scopeOf({ declared_roots: ['.'], exclusions: ['.git', ...exclude] });
  const was = new Map([...entriesOf(base)].filter(([path]) => scope.covers(path) && !isExcluded(path)));
  async function scan() {
    const now = entriesOf(await folderManifest(top, [...exclude, ...base.exclusions]));
    refuseUncovered(base, now.keys());
    const differences = Array.from(new Set([...was.keys(), ...now.keys()]), (path) => ({
      path,
      before: was.get(path),
      after: now.get(path),
    }))
      // A removed bundle can no longer be read, so its name has to do.
      .filter(({ path, before, after }) => !isSameEntry(before, after) && (after ?? !isBundlePath(path)));
    return { now, differences: differences.sort(byPath) };
  }
  return {
    close: () => Promise.resolve(),
    async capture() {
      const { now, differences } = await scan();
      const folder = { ...openFolder(top, 'the project'), name: FOLDER_NAME };
      return {
        differences,
        folder,
        entry: (path) => Promise.resolve(now.get(path)),
        read: async (_, path) => (await folder.open(path)).read(),
        digestOf: ({ id }) => Promise.resolve(id),
        writeDiff: listChanges,
        rescan: async () => (await scan()).differences,
      };
    },
  };
}

/** Git where there is a repository, or else the folder against `base`. Undefined for a plain folder with no base. */
export function sourceFor({ repository, top }: Project, rules: Rules, scratch: string, base?: Manifest) {
  if (repository && rules.target) return gitSource(repository, rules.target, scratch);
  return base && folderSource(top, base, rules.settings.exclude);
}
