// The working tree as `git add -A` would stage it. Git's own shortcuts are not taken: `assume-unchanged`, a file
// system monitor or a kept modification time would each hide a change from `git status`.
import { existsSync, lstatSync, statSync, type Stats } from 'node:fs';
import { remember, rememberAsync } from '../../lib/collections.ts';
import { byPath, fileName, parentOf } from '../../lib/paths.ts';
import { isChanged, isSameEntry, type Difference, type PathEntry } from '../../lib/policy/change.ts';
import { locate } from '../disk/locate.ts';
import { askGit, withoutRepository } from './command.ts';
import type { Head } from './differences.ts';
import { isSameStamp, isSettled, listIndex, listTree, listUntracked, type IndexEntry, type Stamp } from './listings.ts';
import type { ScratchObjects } from './scratch.ts';
import { GitTree } from './tree.ts';

/** A file's times come from a clock that can lag the system's by a tick. */
const TICK_MS = 20;

function modeOf(stats: Stats): PathEntry['mode'] | undefined {
  if (stats.isFile()) return stats.mode & 0o100 ? 'executable' : 'file';
  return stats.isSymbolicLink() ? 'symlink' : undefined;
}

/** `lstat`, where a path beneath a link or a file is not there, as for Git. */
function statter(top: string): (path: string) => Stats | undefined {
  const folders = new Map([['', true]]);
  const isFolder = (path: string) => remember(folders, path, () => statOf(path)?.isDirectory() ?? false);
  const statOf = (path: string): Stats | undefined =>
    isFolder(parentOf(path)) ? lstatSync(locate(top, path), { throwIfNoEntry: false }) : undefined;
  return statOf;
}

interface Index {
  stamp?: Stamp;
  entries: Map<string, IndexEntry>;
  /** For each base, the paths at which the index differs from it, with what the base has there. */
  staged: Map<string, Map<string, PathEntry | undefined>>;
  /** Once every file has been looked at: those for which Git's own comparison could miss a later write. */
  doubtful?: string[];
}

/** Git cannot add a nested repository that has no commit. It gets an id of all `f`, so that it is still part of the change. */
export const hasNoCommit = ({ id }: Pick<PathEntry, 'id'>) => /^f+$/.test(id);

const isResized = ({ size }: Stats, known?: IndexEntry) =>
  !known || (known.stamp !== undefined && known.stamp.size !== size);

const secondOf = (milliseconds: number) => Math.floor(milliseconds / 1000);

/** `scratch` gets the content of every capture. */
export function workingTree(scratch: ScratchObjects) {
  const bases = new Map<string, Map<string, PathEntry>>();
  const hashedFiles = new Map<string, { entry: PathEntry; stamp: Stamp }>();
  let lastIndex: Index | undefined;
  const { repository } = scratch;

  async function readIndex(): Promise<Index> {
    const stamp = statSync(repository.indexFile, { throwIfNoEntry: false });
    if (!stamp || !lastIndex?.stamp || !isSameStamp(stamp, lastIndex.stamp)) {
      lastIndex = { stamp, entries: await listIndex(repository), staged: new Map() };
    }
    return lastIndex;
  }

  /** Every path of a commit. */
  function listBase(base: string): Promise<Map<string, PathEntry>> {
    return rememberAsync(bases, base, () => listTree(repository, base));
  }

  function stagedIn({ entries, staged }: Index, base: string) {
    return rememberAsync(staged, base, async () => {
      const was = await listBase(base);
      const differing = new Map<string, PathEntry | undefined>(was);
      for (const [path, { entry }] of entries) {
        if (isSameEntry(was.get(path), entry)) differing.delete(path);
        else differing.set(path, was.get(path));
      }
      return differing;
    });
  }

  /** A folder is a submodule if it is a repository, or if it is one in the index and has not been checked out. */
  async function submoduleAt(path: string, idLength: number, indexed?: PathEntry): Promise<PathEntry | undefined> {
    const [top, env] = [`${repository.top}/${path}`, withoutRepository(repository.env)];
    const unmoved = indexed?.mode === 'submodule' ? indexed : undefined;
    if (!existsSync(`${top}/.git`)) return unmoved;
    const id = await askGit({ top, env }, ['--git-dir=.git', 'rev-parse', '--verify', '-q', 'HEAD']);
    if (id) return { mode: 'submodule', id };
    return unmoved ?? { mode: 'submodule', id: 'f'.repeat(idLength) };
  }

  /**
   * The paths that may differ from the index, with what is there now. Git compares change times only to the second, so
   * the first scan looks at every file itself. After it Git can be asked, which is several times quicker.
   */
  async function scan(index: Index, base: string, willStore: boolean): Promise<Map<string, PathEntry | undefined>> {
    const startedAt = Date.now() - TICK_MS;
    const [untracked, touched] = await Promise.all([
      listUntracked(repository),
      index.doubtful ? scratch.listTouched() : index.entries.keys(),
    ]);
    const statOf = statter(repository.top);
    const found = new Map<string, PathEntry | undefined>();
    const unknown = new Map<string, Stats>();
    const indexed = new Map<string, PathEntry>();
    const doubtful: string[] = [];
    let isSparse = false;
    for (const path of [...touched, ...(index.doubtful ?? []), ...untracked]) {
      const [stats, known, hashed] = [statOf(path), index.entries.get(path), hashedFiles.get(path)];
      const isIndexed = stats && known?.stamp && isSameStamp(stats, known.stamp) && modeOf(stats) === known.entry.mode;
      if (known && (!isIndexed || known.isAssumed || secondOf(stats.ctimeMs) >= secondOf(startedAt)))
        doubtful.push(path);
      isSparse ||= known?.isSkipped ?? false;
      if (isIndexed) continue;
      if (!stats) {
        if (!known?.isSkipped) found.set(path, undefined);
        else if (fileName(path) === '.gitattributes') indexed.set(path, known.entry);
      } else if (stats.isDirectory()) {
        found.set(path, await submoduleAt(path, base.length, known?.entry));
      } else if (hashed && isSameStamp(stats, hashed.stamp)) {
        found.set(path, hashed.entry);
      } else {
        unknown.set(path, stats);
        if (known) indexed.set(path, known.entry);
      }
    }
    // Git would write objects for a sparse index, and saves nothing where most files are in doubt.
    if (!isSparse && doubtful.length <= index.entries.size / 2) index.doubtful ??= doubtful;
    // A file that is new or has another size will have to be stored, which can be done while Git hashes.
    const resized = [...unknown].filter(
      ([path, stats]) => willStore && stats.isFile() && isResized(stats, index.entries.get(path)),
    );
    const [identified] = await Promise.all([
      scratch.identify([...unknown.keys()], indexed),
      scratch.storeUnfiltered(
        resized.map(([path]) => path),
        base,
      ),
    ]);
    for (const [path, stamp] of unknown) {
      // Git passes over a name that it would never commit, such as `.GIT`.
      const entry = identified.get(path);
      found.set(path, entry);
      if (entry && isSettled(stamp, startedAt)) hashedFiles.set(path, { entry, stamp });
    }
    return found;
  }

  /** What differs from the commit now. Only the files that were written since the last `capture` are read again. */
  async function differences(base: string, willStore = false): Promise<Difference[]> {
    const index = await readIndex();
    const [staged, found] = await Promise.all([stagedIn(index, base), scan(index, base, willStore)]);
    return Array.from(new Set([...staged.keys(), ...found.keys()]), (path) => {
      const indexed = index.entries.get(path)?.entry;
      return {
        path,
        before: staged.has(path) ? staged.get(path) : indexed,
        after: found.has(path) ? found.get(path) : indexed,
      };
    })
      .filter(isChanged)
      .sort(byPath);
  }

  return {
    listBase,
    differences,

    /** The files as they are now. Their content is kept, so later edits do not reach the result. */
    async capture(base: string): Promise<Head> {
      // The attributes, and so the filters, may have changed.
      hashedFiles.clear();
      const found = await differences(base, true);
      const { entries: index } = await readIndex();
      const unstored = new Map<string, PathEntry>();
      for (const { path, after } of found) {
        if (!after || after.mode === 'submodule') continue;
        // The repository has whatever the index names.
        if (index.get(path)?.entry.id !== after.id) unstored.set(path, after);
      }
      await scratch.store(unstored, base);
      return { differences: found, tree: new GitTree(scratch.objects, base, found) };
    },
  };
}
