// Finds the project that a command is about.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { SETTINGS_FILE } from '../../lib/contracts/settings.ts';
import { EvidenceError, invalidRequest } from '../../lib/errors.ts';
import { sha256 } from '../disk/hasher.ts';
import { git, linesOf } from '../git/command.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { homeOf, pathWithin, withParents } from '../paths.ts';

export interface ProjectRequest {
  /** A folder in the project. The current one unless given. */
  cwd?: string;
  /** This process's unless given. */
  env?: NodeJS.ProcessEnv;
  /** The target branch. */
  base?: string;
  /** The store. Unless given, `AO_EVIDENCE_ROOT`, or else a folder for the project in the user's state directory. */
  evidenceRoot?: string;
}

export interface Project {
  top: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Undefined in a plain folder. */
  repository?: Repository;
  /** Names the project, and is the same in each of its working trees. */
  id: string;
  treeId: string;
}

const idOf = (path: string) => sha256(path).slice(0, 16);

/** A Git repository, or else the nearest folder that has settings. Whoever reads its objects must close their reader. */
export async function findProject(request: ProjectRequest = {}): Promise<Project> {
  const [cwd, env] = [realpathSync.native(request.cwd ?? '.'), request.env ?? process.env];
  const repository = await findRepository(cwd, env);
  const top = repository?.top ?? withParents(cwd).find((folder) => existsSync(join(folder, SETTINGS_FILE))) ?? cwd;
  return { top, cwd, env, repository, id: idOf(repository?.commonFolder ?? top), treeId: idOf(top) };
}

/** Calls `use` with the project, which must have a working tree. */
export async function withProject<Result>(request: ProjectRequest, use: (project: Project) => Promise<Result>) {
  const project = await findProject(request);
  const { repository } = project;
  if (repository && !repository.hasWorkTree) {
    throw new EvidenceError('git.failed', 'This folder has no working tree.', { hint: 'Run it in a checkout.' });
  }
  if (!repository && request.base !== undefined) {
    const hint = 'Leave out --base, or run it in the project’s repository.';
    throw invalidRequest('--base names a branch, and this folder is not in Git.', hint);
  }
  try {
    return await use(project);
  } finally {
    await repository?.objects.close();
  }
}

/** The path from the project's top, or undefined for one outside it. */
export const pathInProject = ({ top }: Project, path: string) => pathWithin(top, path);

/** Where a path in the settings leads. */
export function settingPath(project: Project, path: string): string {
  const expanded = path.replace(/^~(?=\/|$)/, () => homeOf(project));
  return resolve(project.top, expanded);
}

/** A name by which a person knows a folder of ours for the project. */
export function folderNameOf({ repository, top }: Project): string {
  const name = basename((repository?.commonFolder ?? top).replace(/[/\\]\.git$/, ''));
  return name.replace(/[^\w.-]+/g, '_').slice(0, 40);
}

/** The tops of the project's own working tree and of each other one that its repository has. */
export async function workingTreesOf({ repository, top }: Project): Promise<string[]> {
  const listed = repository ? linesOf(await git(repository, ['worktree', 'list', '--porcelain'])) : [];
  return [top, ...listed.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? []).map((path) => resolve(path))];
}
