import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EvidenceError } from '../../lib/errors.ts';
import { isUnderGit } from '../paths.ts';
import { gitFailure, tryGit, withoutRepository, type GitPlace } from './command.ts';
import { ObjectReader } from './objects.ts';

export interface Repository extends GitPlace {
  /** The working tree's top, or the repository's own folder if there is no working tree. */
  top: string;
  hasWorkTree: boolean;
  gitFolder: string;
  /** The same for every working tree of one repository. */
  commonFolder: string;
  objectFolder: string;
  indexFile: string;
  /** Call its `close` when done, or its process keeps this one alive. */
  objects: ObjectReader;
}

const LOCATE = 'rev-parse --is-inside-work-tree --absolute-git-dir --git-common-dir --show-cdup'.split(' ');

async function locate(cwd: string, env: NodeJS.ProcessEnv) {
  const result = await tryGit({ top: cwd, env }, LOCATE).catch((error: unknown) => {
    // A plain folder needs no Git, but a repository must never be taken for one.
    if (isUnderGit(cwd)) throw error;
  });
  if (!result || /not a git repository \(or any/.test(result.stderr)) return undefined;
  if (result.code !== 0) throw gitFailure(LOCATE, result.stderr);
  const [inside, given = '', common = '', up = ''] = result.stdout.toString().split('\n');
  // On Windows Git writes `C:/…`, and Node `C:\…`.
  const gitFolder = resolve(cwd, given);
  const hasWorkTree = inside === 'true' || up !== '';
  return {
    top: hasWorkTree ? resolve(cwd, up) : gitFolder,
    hasWorkTree,
    gitFolder,
    commonFolder: resolve(cwd, common),
  };
}

/**
 * The repository that `cwd` is in, or undefined in a plain folder. What Git tells a hook, such as the index that is
 * about to be committed, counts only if it is about that same repository.
 */
export async function findRepository(cwd = process.cwd(), env = process.env): Promise<Repository | undefined> {
  const folder = realpathSync.native(cwd);
  const plain = withoutRepository(env);
  // With GIT_DIR alone Git takes the current folder for the top, which is wrong once a hook has changed folder.
  const around = env.GIT_WORK_TREE ? undefined : await locate(folder, plain);
  const found = around ?? (env.GIT_DIR || env.GIT_WORK_TREE ? await locate(folder, env) : undefined);
  if (!found) return undefined;

  const { top, gitFolder, commonFolder } = found;
  const named = resolve(top, env.GIT_DIR ?? gitFolder);
  const isSame = existsSync(named) && realpathSync.native(named) === realpathSync.native(gitFolder);
  const told = !around || isSame ? env : plain;
  const indexFile = resolve(top, told.GIT_INDEX_FILE ?? join(gitFolder, 'index'));
  const objectFolder = resolve(top, told.GIT_OBJECT_DIRECTORY ?? join(commonFolder, 'objects'));
  const own = { GIT_DIR: gitFolder, GIT_INDEX_FILE: indexFile, ...(found.hasWorkTree && { GIT_WORK_TREE: top }) };
  const place = { top, env: { ...told, ...own } };
  return { ...found, ...place, indexFile, objectFolder, objects: new ObjectReader(place) };
}

/** Calls `use` with the repository that `cwd` is in, and ends its reader afterwards. It throws in a plain folder. */
export async function withRepository<Result>(cwd: string, use: (repository: Repository) => Promise<Result>) {
  const repository = await findRepository(cwd);
  if (!repository) {
    const hint = 'Run the command inside the project’s repository.';
    throw new EvidenceError('git.failed', 'This folder is not in a Git repository.', { hint });
  }
  try {
    return await use(repository);
  } finally {
    await repository.objects.close();
  }
}
