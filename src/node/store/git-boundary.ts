// Keeps a store out of Git, so that private evidence is not committed by accident. It never runs Git.
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { ArgumentNames } from '../../lib/create/options.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { withParents } from '../paths.ts';
import { given, reading } from '../system-errors.ts';

/** The names that mark a work tree, a bare repository, and a linked work tree's own folder in `.git`. */
const GIT_NAMES = [['.git'], ['objects', 'refs'], ['HEAD', 'commondir']];
const FOLDER_VARIABLES = ['GIT_DIR', 'GIT_COMMON_DIR', 'GIT_OBJECT_DIRECTORY', 'GIT_WORK_TREE'];

const hint = 'Keep evidence in a folder outside every repository, so that it is not committed by accident.';

/** `store` is how a message names the store. */
export function refuseGitFolder(folder: string, store: string) {
  const has = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false }) !== undefined;
  if (!GIT_NAMES.some((names) => names.every(has))) return;
  const message = `${store} would put evidence in the Git repository ${JSON.stringify(folder)}.`;
  throw new EvidenceError('store.location', message, { hint });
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
export function refuseInsideGit(root: string, real: string, excluded: readonly string[], names: ArgumentNames) {
  const store = given(names.store, root);
  for (const folder of new Set([...withParents(resolve(root)), ...withParents(real)])) refuseGitFolder(folder, store);
  for (const { source, folder } of declaredStorage(excluded, names.excludeGitRoots)) {
    const storage = reading(source, folder, () => realpathSync.native(folder));
    if (contains(storage, real) || contains(real, storage)) {
      const message = `${store} overlaps the Git storage of ${given(source, folder)}.`;
      throw new EvidenceError('store.location', message, { hint });
    }
  }
}
