// Writes to a store, which is kept out of Git so that private evidence is not committed by accident. It never runs Git.
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { readEvidence } from '../../lib/contracts/reading.ts';
import { scopeOf, type ScopeDeclaration } from '../../lib/contracts/scope.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { namesOf, type ArgumentNames, type CreateOptions } from '../../lib/create/options.ts';
import type { StoredFile } from '../../lib/create/stored-files.ts';
import { errorMaker, invalidRequest } from '../../lib/errors.ts';
import { addressIn, fileName, pathFault } from '../../lib/paths.ts';
import { isOk } from '../../lib/rules/check.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { pathWithin, withParents } from '../paths.ts';
import { cannotRead, cannotWrite, codeOf, given, reading, writing } from '../system-errors.ts';
import { isPublished, makeFolder, publish, tryWriting, type IsEquivalent } from './publish.ts';
import { StoreReader } from './reader.ts';

/** The names that mark a work tree, a bare repository, and a linked work tree's own folder in `.git`. */
const GIT_NAMES = [['.git'], ['objects', 'refs'], ['HEAD', 'commondir']];
const FOLDER_VARIABLES = ['GIT_DIR', 'GIT_COMMON_DIR', 'GIT_OBJECT_DIRECTORY', 'GIT_WORK_TREE'];

const badLocation = errorMaker('store.location');
const OUTSIDE_GIT = 'Keep evidence in a folder outside every repository, so that it is not committed by accident.';

/** `store` is how a message names the store. */
function refuseGitFolder(folder: string, store: string) {
  const has = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false }) !== undefined;
  if (!GIT_NAMES.some((names) => names.every(has))) return;
  const message = `${store} would put evidence in the Git repository ${JSON.stringify(folder)}.`;
  throw badLocation(message, OUTSIDE_GIT);
}

/** Folders that Git uses although nothing in them shows it, each with the argument or variable that names it. */
function declaredStorage(excluded: readonly string[], label: string) {
  const { GIT_DIR: gitDir, GIT_INDEX_FILE: index, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates } = process.env;
  const pointer = gitDir && join(gitDir, 'commondir');
  const sources: Record<string, readonly (string | undefined)[]> = {
    [label]: excluded,
    ...Object.fromEntries(FOLDER_VARIABLES.map((name) => [name, [process.env[name]]])),
    GIT_INDEX_FILE: [index && dirname(index)],
    GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates?.split(delimiter) ?? [],
    'the commondir of GIT_DIR':
      pointer && existsSync(pointer) ? [resolve(gitDir, readFileSync(pointer, 'utf8').trimEnd())] : [],
  };
  return Object.entries(sources).flatMap(([source, folders]) =>
    folders.flatMap((folder) => (folder ? { source, folder } : [])),
  );
}

/** By identity, since one folder has several spellings where letter case is ignored. */
function contains(outer: string, inner: string): boolean {
  const identity = (folder: string) => {
    const { dev, ino } = statSync(folder, { bigint: true });
    return `${dev}:${ino}`;
  };
  return withParents(inner).map(identity).includes(identity(outer));
}

/** `root` is as the user gave it, and `real` has its links resolved. Either could be committed. */
function refuseInsideGit(root: string, real: string, excluded: readonly string[], names: ArgumentNames) {
  const store = given(names.store, root);
  for (const folder of new Set([...withParents(resolve(root)), ...withParents(real)])) refuseGitFolder(folder, store);
  for (const { source, folder } of declaredStorage(excluded, names.excludeGitRoots)) {
    const storage = reading(source, folder, () => realpathSync.native(folder));
    if (contains(storage, real) || contains(real, storage)) {
      const message = `${store} overlaps the Git storage of ${given(source, folder)}.`;
      throw badLocation(message, OUTSIDE_GIT);
    }
  }
}

export function realFolder(root: string, label: string): string {
  try {
    if (statSync(root).isDirectory()) return realpathSync.native(root);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw cannotRead(label, root, error);
    const command = process.platform === 'win32' ? 'mkdir DIR' : 'mkdir -m 700 DIR';
    const hint = `Create it first, outside any Git repository: \`${command}\`.`;
    throw badLocation(`${given(label, root)} does not exist.`, hint);
  }
  throw badLocation(`${given(label, root)} is not a folder.`, 'Name a folder.');
}

/** `git_metadata` is outside a manifest's digest, so one manifest can arrive with different notes. The first stays. */
function equivalenceAt(path: string): IsEquivalent | undefined {
  const digest = addressIn(fileName(path), 'json');
  if (!digest || path !== storePath('manifest', digest)) return undefined;
  return async (existing) => {
    const read = await readEvidence(existing, nodeHasher);
    return read.kind === 'manifest' && read.digest === digest && read.checks.every(isOk);
  };
}

export interface StoreOptions extends Pick<CreateOptions, 'names'> {
  /** Folders that hold Git's data, which the store must not overlap. */
  excludeGitRoots?: readonly string[];
}

/**
 * A folder that evidence is written to. It must exist, outside any Git repository. A file in it appears whole or not at
 * all, is private to the user, and is never replaced.
 *
 * @example
 * ```ts
 * import { Store } from 'agentops-evidence/node';
 *
 * const store = new Store('../evidence');
 * await store.put({ path: 'notes/first.txt', content: new TextEncoder().encode('Hello\n') });
 * ```
 */
export class Store {
  /** The folder's real path. */
  readonly root: string;
  readonly #names: ArgumentNames;
  /** How a message names the store. */
  readonly #label: string;

  constructor(root: string, options: StoreOptions = {}) {
    this.#names = namesOf(options);
    this.#label = given(this.#names.store, root);
    this.root = realFolder(root, this.#names.store);
    refuseInsideGit(root, this.root, options.excludeGitRoots ?? [], this.#names);
  }

  /** Where a path from the store's top is on the disk. */
  locate(path: string): string {
    return join(this.root, path);
  }

  #foldersAbove(path: string): string[] {
    const names = path.split('/').slice(0, -1);
    return names.map((_, index) => join(this.root, ...names.slice(0, index + 1)));
  }

  /** Throws unless the way to the path leads only through the store's own folders. */
  #checkWayTo(path: string) {
    const fault = path === '.' ? 'is the store itself' : pathFault(path);
    if (fault) throw invalidRequest(`The path ${JSON.stringify(path)} ${fault}.`);
    for (const folder of this.#foldersAbove(path)) {
      const stats = lstatSync(folder, { throwIfNoEntry: false });
      if (!stats) return;
      if (!stats.isDirectory()) {
        const message = `${JSON.stringify(folder)} is ${stats.isSymbolicLink() ? 'a link' : 'a file'}, where the store needs a folder.`;
        throw badLocation(message, 'Move it away, or choose another store.');
      }
      refuseGitFolder(folder, this.#label);
    }
  }

  /** Throws unless a file can be written at the path. Call it before work whose result would be lost. */
  checkWritable(path: string) {
    const trial = () => {
      this.#checkWayTo(path);
      tryWriting(this.#foldersAbove(path).findLast((folder) => existsSync(folder)) ?? this.root);
    };
    writing(this.root, trial, `to ${this.#label}`);
  }

  /** Throws if a file at the path would be in a manifest's scope, since writing it would change the subject. */
  refuseInScope(path: string, subjectRoot: string, scope: ScopeDeclaration) {
    const inSubject = pathWithin(realpathSync.native(subjectRoot), this.locate(path));
    if (inSubject === undefined || !scopeOf(scope).covers(inSubject)) return;
    const message = `${this.#label} is in the manifest’s scope, so writing there would change the subject.`;
    const hint = `Move the store out of ${this.#names.root}, or leave it out of the manifest with ${this.#names.exclude}.`;
    throw badLocation(message, hint);
  }

  /** Whether the file is there already. It rejects with `file.conflict` if something else is. */
  async has({ path, content }: StoredFile): Promise<boolean> {
    try {
      this.#checkWayTo(path);
      return await isPublished(this.locate(path), content, equivalenceAt(path));
    } catch (error) {
      throw cannotWrite(this.locate(path), error);
    }
  }

  /** Resolves to whether the file was there already. */
  async put({ path, content }: StoredFile): Promise<boolean> {
    writing(this.locate(path), () => {
      this.#checkWayTo(path);
      this.#foldersAbove(path).forEach(makeFolder);
    });
    return publish(this.locate(path), content, equivalenceAt(path));
  }

  /** The regular file at the path, if there is one that can be read. */
  read(path: string): Uint8Array | undefined {
    reading('', this.locate(path), () => this.#checkWayTo(path));
    return new StoreReader(this.root).read(path, Infinity);
  }
}
