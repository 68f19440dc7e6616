// Has Git hash, store and compare files in a folder of our own. Writing an object that the repository already has
// would update that object's time, so whatever writes is not told where the repository's objects are.
import { mkdirSync, readSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { remember } from '../../lib/collections.ts';
import { attempt, EvidenceError } from '../../lib/errors.ts';
import { isRegular, type Difference, type PathEntry } from '../../lib/policy/change.ts';
import type { FileHash } from '../../lib/sources/input.ts';
import { hashContent } from '../../lib/sources/tree.ts';
import { quote } from '../../lib/wording.ts';
import { READ_FLAGS, withFile } from '../disk/file.ts';
import { nodeHasher, sha256 } from '../disk/hasher.ts';
import { pathBytes, locate } from '../disk/locate.ts';
import { asOptions, fieldsOf, git, linesOf, nulTerminated, type GitPlace } from './command.ts';
import { listIndex } from './listings.ts';
import { ObjectReader } from './objects.ts';
import type { Repository } from './repository.ts';
import { GIT_MODES, GitTree } from './tree.ts';
import { writeObjects, type WriteObject } from './write-objects.ts';

type Entries = ReadonlyMap<string, PathEntry>;

/** In the C style that Git reads where it takes no NUL-separated list. */
const quoted = (path: string) =>
  `"${Array.from(pathBytes(path), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')}"`;

/** New memory for each file would cost more than reading it. A larger file is left to Git, which does not hold it whole. */
const buffer = Buffer.allocUnsafe(2 ** 24);

const FILES_PER_TURN = 16;

/** The next call overwrites the result. Undefined for a file that is too large or has gone, which Git then reads or reports. */
function readSmall(file: string | Buffer) {
  const size = attempt(() => withFile(file, READ_FLAGS, (descriptor) => readSync(descriptor, buffer))) ?? Infinity;
  return size < buffer.length ? buffer.subarray(0, size) : undefined;
}

export type ScratchObjects = ReturnType<typeof scratchObjects>;

/** `folder` is the caller's to remove, once it has closed `objects`. */
export function scratchObjects(repository: Repository, folder: string) {
  const stored = new Set<string>();
  const hashes = new Map<string, Promise<FileHash>>();
  const { GIT_ALTERNATE_OBJECT_DIRECTORIES: further, ...inherited } = repository.env;
  const env = { ...inherited, GIT_OBJECT_DIRECTORY: join(folder, 'objects'), GIT_INDEX_FILE: join(folder, 'index') };
  const alternates = [quoted(repository.objectFolder), further].filter(Boolean).join(delimiter);
  mkdirSync(join(folder, 'objects', 'pack'), { recursive: true });
  const writing = { top: repository.top, env };
  const reading = { top: repository.top, env: { ...env, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates } };
  /** Reads the repository's objects and those stored here. */
  const objects = new ObjectReader(reading);
  const options = asOptions(
    ...['splitIndex', 'sparseCheckout', 'untrackedCache', 'ignoreStat', 'safecrlf'].map((key) => `core.${key}=false`),
    'index.sparse=false',
    'core.looseCompression=0',
    'core.fsync=none',
    // Above this size Git would start a pack for each file.
    'core.bigFileThreshold=2g',
    `lfs.storage=${join(folder, 'lfs')}`,
  );

  function gitAt(place: GitPlace, args: string[], input?: Uint8Array | string) {
    return git(place, [...options, ...args], input);
  }

  async function startIndex(entries: Entries) {
    rmSync(join(folder, 'index'), { force: true });
    if (entries.size === 0) return;
    const records = Array.from(entries, ([path, { mode, id }]) => `${GIT_MODES[mode]} ${id}\t${path}`);
    await gitAt(writing, ['update-index', '-z', '--index-info'], nulTerminated(records));
  }

  async function add(place: GitPlace, paths: readonly string[], ...flags: string[]): Promise<Entries> {
    await gitAt(place, ['update-index', '--add', '--replace', ...flags, '-z', '--stdin'], nulTerminated(paths));
    const index = await listIndex({ ...repository, ...place, indexFile: join(folder, 'index') });
    return new Map(Array.from(index, ([path, { entry }]) => [path, entry]));
  }

  /** Stores each file's bytes as they are on the disk, which is what Git records unless a filter changes them. */
  function storeUnfiltered(paths: readonly string[], sampleId: string) {
    return write(sampleId, async (writeObject) => {
      for (const [at, path] of paths.entries()) {
        // Git may be hashing meanwhile, and gets its input only while this thread waits.
        if (at % FILES_PER_TURN === 0) await setImmediate();
        const bytes = readSmall(locate(repository.top, path));
        if (!bytes) continue;
        const id = writeObject('blob', bytes);
        stored.add(id);
        hashes.set(id, Promise.resolve({ size: bytes.length, firstByte: bytes[0], digest: sha256(bytes) }));
      }
    });
  }

  /** Calls `use` with a writer of objects. `sampleId` is any id of the repository. */
  function write<Result>(
    sampleId: string,
    use: (writeObject: WriteObject) => Result | Promise<Result>,
  ): Promise<Result> {
    return writeObjects(join(folder, 'objects'), sampleId, use);
  }

  return {
    objects,
    repository,
    folder,
    write,
    storeUnfiltered,

    /** The tracked files whose times, size or inode are not those in the real index. */
    async listTouched(): Promise<string[]> {
      const strictly = asOptions('core.trustctime=true', 'core.checkStat=default');
      const args = [...strictly, 'diff-files', '--name-only', '-z', '--no-renames', '--ignore-submodules=all'];
      return fieldsOf(await gitAt(repository, args));
    },

    /**
     * What `git add` would record for these files and links. `indexed` is what the real index has for them, which decides
     * line endings and modes, and for the `.gitattributes` files that a sparse checkout leaves out.
     */
    async identify(paths: readonly string[], indexed: Entries): Promise<Entries> {
      if (paths.length === 0) return new Map();
      await startIndex(indexed);
      return add(reading, paths, '--info-only');
    },

    /** Stores the content that `identify` found for these files. */
    async store(all: Entries, sampleId: string) {
      const lacking = () => [...all].filter(([, { id }]) => !stored.has(id));
      await storeUnfiltered(
        lacking().flatMap(([path, entry]) => (isRegular(entry) ? path : [])),
        sampleId,
      );
      const files = new Map(lacking());
      if (files.size === 0) return;
      await startIndex(new Map());
      const added = await add(writing, [...files.keys()]);
      // A file that was committed with CRLF keeps it, which Git can only tell from the old object.
      const kept = [...files].filter(([path, { id }]) => added.get(path)?.id !== id);
      if (kept.length === 0) return;
      const list = kept.map(([path]) => `${quoted(path)}\n`).join('');
      const ids = linesOf(await gitAt(writing, ['hash-object', '-w', '--no-filters', '--stdin-paths'], list));
      const [moved] = kept.find(([, { id }], index) => ids[index] !== id) ?? [];
      if (moved === undefined) return;
      throw new EvidenceError('subject.changed', `${quote(moved)} changed while it was being read.`, {
        hint: 'Stop whatever writes to it, or add it to .gitignore.',
      });
    },

    /** Runs Git with the repository's settings and objects, on another working tree and index. */
    gitIn({ top, indexFile }: { top: string; indexFile: string }, args: string[]): Promise<Buffer> {
      return gitAt({ top, env: { ...reading.env, GIT_WORK_TREE: top, GIT_INDEX_FILE: indexFile } }, args);
    },

    /** An object's SHA-256. Each is read once. */
    hashOf(id: string): Promise<FileHash> {
      const hashing = { hasher: nodeHasher, advance: () => undefined };
      return remember(hashes, id, async () => hashContent(await objects.open(id), hashing));
    },

    /** Stores the tree of a commit with the differences applied, and resolves to its id. */
    writeTree(base: string, differences: readonly Difference[]): Promise<string> {
      return write(base, (writeObject) => new GitTree(objects, base, differences).write(writeObject));
    },
  };
}
