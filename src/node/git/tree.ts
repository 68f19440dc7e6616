// A commit's files, read one folder at a time, so that the cost follows what is asked for.
import { isAbsolute } from 'node:path';
import { remember } from '../../lib/collections.ts';
import { fileName, foldersAbove, joinPath, parentOf, pathsOf } from '../../lib/paths.ts';
import { isRegular, type Difference, type PathEntry } from '../../lib/policy/change.ts';
import { decodeName } from '../../lib/sources/archive/member.ts';
import type { Child, FolderInput } from '../../lib/sources/input.ts';
import { pathBytes } from '../disk/locate.ts';
import { gitFailure } from './command.ts';
import type { ObjectReader } from './objects.ts';
import type { WriteObject } from './write-objects.ts';

export const GIT_MODES = { file: '100644', executable: '100755', symlink: '120000', submodule: '160000' } as const;

export type TrackedFile = PathEntry & { path: string };

/** How many links in a row are followed, as on Linux. */
export const MOST_LINKS = 40;

/** Undefined for Git's mode of a folder, or of nothing. */
export function entryOf(octalMode: string, id: string): PathEntry | undefined {
  const bits = parseInt(octalMode, 8);
  const type = bits & 0o170000;
  if (type === 0 || type === 0o040000) return undefined;
  if (type === 0o100000) return { mode: bits & 0o100 ? 'executable' : 'file', id };
  return { mode: type === 0o120000 ? 'symlink' : 'submodule', id };
}

/** A folder with no `id` is in no commit yet. */
type Listing = Map<string, PathEntry | { mode: 'folder'; id?: string }>;

function parseTree(bytes: Uint8Array, treeId: string): Listing {
  const tree = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const listing: Listing = new Map();
  for (let at = 0; at < tree.length;) {
    const [space, nul] = [tree.indexOf(0x20, at), tree.indexOf(0, at)];
    const name = decodeName(tree.subarray(space + 1, nul));
    // Git can store a tree that it would check out differently from how it is read here.
    if (space < 0 || nul < space || listing.has(name) || /^\.{0,2}$|\//.test(name)) {
      throw gitFailure(['cat-file'], `the tree ${treeId} is malformed.`);
    }
    const end = nul + 1 + treeId.length / 2;
    const id = tree.toString('hex', nul + 1, end);
    listing.set(name, entryOf(tree.toString('latin1', at, space), id) ?? { mode: 'folder', id });
    at = end;
  }
  return listing;
}

export class GitTree {
  readonly #objects: ObjectReader;
  readonly #commit: string | undefined;
  readonly #differences = new Map<string, Difference[]>();
  /** For each folder, the folders in it beneath which a path is added. */
  readonly #filled = new Map<string, Set<string>>();
  readonly #listings = new Map<string, Promise<Listing>>();

  /** The files of a commit, given by its full id, with the differences applied. With no commit it starts empty. */
  constructor(objects: ObjectReader, commit: string | undefined, differences: readonly Difference[] = []) {
    this.#objects = objects;
    this.#commit = commit;
    for (const difference of differences) {
      const folder = parentOf(difference.path);
      remember(this.#differences, folder, () => []).push(difference);
      for (let place = folder; place && difference.after; place = parentOf(place)) {
        remember(this.#filled, parentOf(place), () => new Set()).add(fileName(place));
      }
    }
  }

  /** The id of a folder's tree in the commit, before any difference. */
  async treeId(folder = ''): Promise<string | undefined> {
    if (folder) {
      const entry = (await this.#list(parentOf(folder))).get(fileName(folder));
      return entry?.mode === 'folder' ? entry.id : undefined;
    }
    return this.#commit && /^tree (\w+)/.exec(await this.#objects.text(this.#commit))?.[1];
  }

  #list(folder: string): Promise<Listing> {
    return remember(this.#listings, folder, async () => {
      const id = await this.treeId(folder);
      const listing = id ? parseTree(await this.#objects.read(id), id) : (new Map() as Listing);
      for (const { path, after } of this.#differences.get(folder) ?? []) {
        if (after) listing.set(fileName(path), after);
        else listing.delete(fileName(path));
      }
      for (const name of this.#filled.get(folder) ?? []) {
        if (listing.get(name)?.mode !== 'folder') listing.set(name, { mode: 'folder' });
      }
      return listing;
    });
  }

  /** Undefined where there is nothing, or a folder. */
  async entry(path: string): Promise<PathEntry | undefined> {
    const entry = (await this.#list(parentOf(path))).get(fileName(path));
    return entry?.mode === 'folder' ? undefined : entry;
  }

  /** The entry at the path or, where a folder on the way is something else, that one.  */
  async entryOnWayTo(path: string): Promise<TrackedFile | undefined> {
    if (!path) return undefined;
    const entry = await this.entry(path);
    return entry ? { ...entry, path } : this.entryOnWayTo(parentOf(path));
  }

  /** What the path becomes once its link is followed, which may be absolute or have `..`. Undefined if it has none. */
  async followLink(path: string): Promise<string | undefined> {
    const link = await this.entryOnWayTo(path);
    if (link?.mode !== 'symlink') return undefined;
    const linked = await this.#objects.text(link.id);
    return (isAbsolute(linked) ? linked : joinPath(parentOf(link.path), linked)) + path.slice(link.path.length);
  }

  /** What lies directly in a folder, but for other folders, by its path from the top. */
  async entriesIn(folder: string): Promise<[string, PathEntry][]> {
    return [...(await this.#list(folder))].flatMap(([name, entry]): [string, PathEntry][] =>
      entry.mode === 'folder' ? [] : [[joinPath(folder, name), entry]],
    );
  }

  async isFolder(path: string): Promise<boolean> {
    return (await this.#list(parentOf(path))).get(fileName(path))?.mode === 'folder';
  }

  /** Stores the trees that the differences touch, and resolves to the id of the top one. */
  async write(writeObject: WriteObject): Promise<string> {
    const touched = foldersAbove(pathsOf([...this.#differences.values()].flat()));
    // Asked for together, the folders take one round trip to Git for each level.
    await Promise.all(Array.from(touched, (folder) => this.#list(folder)));
    const contentOf = async (folder: string): Promise<Buffer> => {
      const records: { key: Buffer; record: Buffer }[] = [];
      for (const [name, { mode, id: known }] of await this.#list(folder)) {
        const inner =
          mode === 'folder' && touched.has(joinPath(folder, name)) && (await contentOf(joinPath(folder, name)));
        // Git keeps no empty folder.
        const id = inner ? inner.length > 0 && writeObject('tree', inner) : known;
        if (!id) continue;
        const record = [
          Buffer.from(mode === 'folder' ? '40000 ' : `${GIT_MODES[mode]} `),
          pathBytes(`${name}\0`),
          Buffer.from(id, 'hex'),
        ];
        records.push({ key: pathBytes(mode === 'folder' ? `${name}/` : name), record: Buffer.concat(record) });
      }
      return Buffer.concat(records.sort((a, b) => Buffer.compare(a.key, b.key)).map(({ record }) => record));
    };
    return writeObject('tree', await contentOf(''));
  }

  /** A regular file's bytes. Undefined for anything else: a link is not followed. */
  async readFile(path: string) {
    const entry = await this.entry(path);
    return isRegular(entry) ? this.#objects.read(entry.id) : undefined;
  }

  /** For the engine. A submodule is an empty folder, as in a fresh clone. */
  asFolder(name: string): FolderInput {
    const kindOf = (mode: string): Child['kind'] =>
      mode === 'symlink' ? mode : mode === 'folder' || mode === 'submodule' ? 'folder' : 'file';
    return {
      type: 'folder',
      name,
      blind: [],
      list: async (folder) =>
        Array.from(await this.#list(folder), ([name, { mode }]) => ({ name, kind: kindOf(mode) })),
      open: async (path) => {
        const entry = await this.entry(path);
        if (!entry || entry.mode === 'submodule') throw new Error('There is no such file.');
        return { ...(await this.#objects.open(entry.id)), executable: entry.mode !== 'file' };
      },
    };
  }
}
