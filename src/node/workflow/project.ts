// Finds the project that a command is about, its settings and its store.
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { readSettings, SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { sha256 } from '../disk/hasher.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { resolveTarget, type Target } from '../git/revisions.ts';
import { settingsAt } from '../git/settings.ts';
import { pathWithin } from '../paths.ts';
import { Store } from '../store/store.ts';
import { cannotRead, cannotWrite, given } from '../system-errors.ts';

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

const idOf = (path: string) => sha256(utf8(path)).slice(0, 16);

function folderWithSettings(folder: string): string | undefined {
  if (existsSync(join(folder, SETTINGS_FILE))) return folder;
  return dirname(folder) === folder ? undefined : folderWithSettings(dirname(folder));
}

/** Calls `use` with the project: a Git working tree, or else the nearest folder that has settings. */
export async function withProject<Result>(request: ProjectRequest, use: (project: Project) => Promise<Result>) {
  const [cwd, env] = [realpathSync.native(request.cwd ?? '.'), request.env ?? process.env];
  const repository = await findRepository(cwd, env);
  if (repository && !repository.hasWorkTree) {
    throw new EvidenceError('git.failed', 'This folder has no working tree.', { hint: 'Run it in a checkout.' });
  }
  if (!repository && request.base !== undefined) {
    const hint = 'Leave out --base, or run it in the project’s repository.';
    throw new EvidenceError('request.invalid', '--base names a branch, and this folder is not in Git.', { hint });
  }
  const top = repository?.top ?? folderWithSettings(cwd) ?? cwd;
  try {
    return await use({ top, cwd, env, repository, id: idOf(repository?.commonFolder ?? top), treeId: idOf(top) });
  } finally {
    await repository?.objects.close();
  }
}

/** The path from the project's top, or undefined for one outside it. */
export const pathInProject = ({ top }: Project, path: string) => pathWithin(top, path);

/** Where a path in the settings leads. */
export function settingPath({ top, env }: Project, path: string): string {
  return resolve(
    top,
    path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir()),
  );
}

export function workingSettings({ top }: Project): Settings {
  const file = join(top, SETTINGS_FILE);
  if (!existsSync(file)) {
    const hint = 'Write one with `ao-evidence init`.';
    throw new EvidenceError('settings.invalid', `There is no ${SETTINGS_FILE} in ${JSON.stringify(top)}.`, { hint });
  }
  try {
    return readSettings(readFileSync(file));
  } catch (error) {
    throw cannotRead('', file, error);
  }
}

export interface Rules {
  settings: Settings;
  /** Undefined in a plain folder. */
  target?: Target;
  /** Whether the settings are the target's, and not the working copy's. */
  isFromTarget: boolean;
}

/** The target's settings, so that a change cannot weaken its own. Where it has none, the working copy's. */
export async function rulesFor(project: Project, base?: string): Promise<Rules> {
  const { repository } = project;
  const target = repository && (await resolveTarget(repository, base));
  const settings = target && (await settingsAt(repository, target));
  return { settings: settings ?? workingSettings(project), target, isFromTarget: settings !== undefined };
}

function stateFolder({ XDG_STATE_HOME: state, LOCALAPPDATA: local, HOME: home }: NodeJS.ProcessEnv): string {
  if (state && isAbsolute(state)) return state;
  return process.platform === 'win32' && local ? local : join(home || homedir(), '.local', 'state');
}

export function storeFolder({ id, cwd, env, top, repository }: Project, evidenceRoot?: string): string {
  const chosen = evidenceRoot ?? env.AO_EVIDENCE_ROOT;
  const name = basename((repository?.commonFolder ?? top).replace(/[/\\]\.git$/, '')).replace(/[^\w.-]+/g, '_');
  return chosen ? resolve(cwd, chosen) : join(stateFolder(env), 'ao-evidence', `${name.slice(0, 40)}-${id}`);
}

/** Makes the store if it is not there yet. */
export function openStore(project: Project, evidenceRoot?: string): Store {
  const folder = storeFolder(project, evidenceRoot);
  const hint = 'Name a folder outside the project and any Git repository, with --evidence-root or AO_EVIDENCE_ROOT.';
  const refuseInside = (path: string) => {
    if (pathInProject(project, path) === undefined) return;
    throw new EvidenceError('store.location', `${given('The store', folder)} is inside the project.`, { hint });
  };
  refuseInside(folder);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const { message } = cannotWrite(folder, cause, given('the store', folder));
    throw new EvidenceError('file.unwritable', message, { hint, cause });
  }
  refuseInside(realpathSync.native(folder));
  try {
    return new Store(folder, { names: { store: 'the store' } });
  } catch (cause) {
    // The default lies in a repository too where the home folder is one.
    if (!(cause instanceof EvidenceError) || cause.code !== 'store.location') throw cause;
    throw new EvidenceError(cause.code, cause.message.replace(/^the/, 'The'), { hint, cause });
  }
}
