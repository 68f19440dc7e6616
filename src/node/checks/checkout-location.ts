// Where a working tree's clean checkout is kept between runs.
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { remember } from '../../lib/collections.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { homeOf, pathWithin, userFolder } from '../paths.ts';
import type { CommandContext } from '../project/context.ts';
import { folderNameOf, workingTreesOf, type Project } from '../project/project.ts';
import { cannotWrite } from '../system-errors.ts';
import { removeAll } from './remove.ts';

export interface CheckoutLocation {
  /** Holds `top`, and what we keep about it. */
  folder: string;
  top: string;
  indexFolder: string;
  /** Every working tree of the project. One that lies inside another comes first. */
  workingTrees: string[];
}

/** Holds the path of the working tree that a checkout is for. */
const OWNER_FILE = 'working-tree';

const inCache = (project: Project) => join(userFolder(project, 'cache'), 'checkouts');

/**
 * Some tools refuse or skip a path with a hidden folder in it, so `~/.cache` will not do. Nor will a temporary folder,
 * where any user could leave packages or settings that tools would find above the checkout.
 */
function checkoutsFolder(project: Project) {
  const { XDG_CACHE_HOME: chosen = '', LOCALAPPDATA: local } = project.env;
  if (isAbsolute(chosen) || (process.platform === 'win32' && local)) return inCache(project);
  return join(homeOf(project), process.platform === 'darwin' ? 'Library/Caches' : '', 'ao-evidence-checkouts');
}

const nameFor = (project: Project) => `${folderNameOf(project)}-${project.treeId}`;

/** The files keep the name of the project's own top, which some tools read. */
const topIn = (folder: string, { top }: Project) => join(folder, 'files', basename(top));

export const checkoutTopOf = (project: Project) => topIn(join(checkoutsFolder(project), nameFor(project)), project);

function removeOrphans(parent: string) {
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    const file = join(parent, name, OWNER_FILE);
    const owner = existsSync(file) && readFileSync(file, 'utf8');
    if (owner && !existsSync(owner)) removeAll(join(parent, name));
  }
}

function refuse(reason: string): never {
  const hint = 'Set XDG_CACHE_HOME to a folder of your own outside the project.';
  throw new EvidenceError('store.location', `The clean checkout would lie ${reason}.`, { hint });
}

async function open({ project, warn }: CommandContext): Promise<CheckoutLocation> {
  const workingTrees = (await workingTreesOf(project)).sort((a, b) => b.length - a.length);
  const [parent, cache] = [checkoutsFolder(project), inCache(project)];
  if (workingTrees.some((tree) => pathWithin(tree, parent) !== undefined)) refuse(`inside the project, in ${parent}`);
  try {
    const given = join(parent, nameFor(project));
    mkdirSync(join(given, 'files'), { recursive: true, mode: 0o700 });
    for (const each of [given, parent, ...(parent === cache ? [dirname(parent)] : [])]) {
      if (process.getuid && lstatSync(each).uid !== process.getuid()) refuse(`in ${each}, which another user owns`);
      chmodSync(each, 0o700);
    }
    writeFileSync(join(given, OWNER_FILE), project.top);
    // Version 0.3 kept every checkout in the cache. That of another working tree may be in use, so it stays for now.
    if (parent !== cache) removeAll(join(cache, nameFor(project)));
    new Set([parent, cache]).forEach(removeOrphans);
    const folder = realpathSync.native(given);
    for (let above = folder; above !== dirname(above); above = dirname(above)) {
      const packages = join(dirname(above), 'node_modules');
      if (existsSync(packages))
        warn(
          `Checks can load packages from ${packages}, which lies above the clean checkout. Remove it, or set XDG_CACHE_HOME to a folder elsewhere.`,
        );
    }
    return { folder, top: topIn(folder, project), indexFolder: join(folder, 'index'), workingTrees };
  } catch (error) {
    throw cannotWrite(parent, error, `the clean checkout in ${JSON.stringify(parent)}`);
  }
}

const opened = new WeakMap<Project, Promise<CheckoutLocation>>();

/** Makes the folder if need be, once for each command. */
export const openCheckoutFolder = (context: CommandContext) => remember(opened, context.project, () => open(context));
