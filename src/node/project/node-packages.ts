// What a project's files say of its JavaScript packages: their scripts, their workspaces and their package manager.
import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import * as z from 'zod';
import { normalPattern, patternFault } from '../../lib/contracts/glob.ts';
import { pathMatcher } from '../../lib/contracts/pattern.ts';
import { attempt } from '../../lib/errors.ts';
import { withParents } from '../paths.ts';
import type { ProjectFiles } from './project-files.ts';

const patterns = z.array(z.string());
const holdsPatterns = z.object({ packages: patterns }).transform(({ packages }) => packages);

const packageSchema = z.object({
  scripts: z.record(z.string(), z.string().catch('')).catch({}),
  packageManager: z.string().catch(''),
  workspaces: z.union([patterns, holdsPatterns]).catch([]),
});

/** Undefined unless the folder's package.json is a JSON object. */
export const readPackage = (files: ProjectFiles, folder: string) => parsePackage(files.text(folder, 'package.json'));

export const parsePackage = (text: string) => attempt(() => packageSchema.parse(JSON.parse(text)));

/** The scripts that an install runs, with those that they name. */
export function installScriptsOf(scripts: Record<string, string> = {}): string[] {
  const names = new Set(
    Object.keys(scripts).filter((name) => /^(pre|post)?(install|prepare)$|^prepublish$/.test(name)),
  );
  for (const name of names) {
    for (const word of scripts[name]?.split(/[\s"';&|]+/) ?? []) if (Object.hasOwn(scripts, word)) names.add(word);
  }
  return Array.from(names, (name) => scripts[name] ?? '');
}

/** A package manager's own file comes before npm's, which one `npm install` by mistake leaves behind. */
const LOCK_FILES = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
export type Manager = keyof typeof LOCK_FILES;
const MANAGERS = Object.keys(LOCK_FILES) as Manager[];

const SETTINGS_FILES: Partial<Record<Manager, string>> = {
  pnpm: 'pnpm-workspace.yaml',
  yarn: '.yarnrc.yml',
  bun: 'bunfig.toml',
};

export const hasLock = (files: ProjectFiles, folder: string, manager: Manager) =>
  LOCK_FILES[manager].some((name) => files.isListed(folder, name));

function memberPatterns(files: ProjectFiles, folder: string): string[] {
  const pnpm = files.text(folder, 'pnpm-workspace.yaml');
  if (!pnpm) return readPackage(files, folder)?.workspaces ?? [];
  return holdsPatterns.catch([]).parse(parseDocument(pnpm).toJS());
}

function isMember(files: ProjectFiles, workspace: string, folder: string): boolean {
  const all = memberPatterns(files, workspace);
  const matches = (some: string[]) => {
    const usable = some.map(normalPattern).filter((pattern) => pattern !== '.' && !patternFault(pattern));
    return pathMatcher(usable)(posix.relative(workspace, folder));
  };
  const excluded = all.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return matches(all.filter((pattern) => !pattern.startsWith('!'))) && !matches(excluded);
}

/** Where a package is installed from: the workspace that lists it, unless it has a lock file of its own. */
export function installFolderOf(files: ProjectFiles, folder: string): string {
  if (MANAGERS.some((manager) => hasLock(files, folder, manager))) return folder;
  const above = withParents(folder).slice(1);
  return above.find((workspace) => isMember(files, workspace, folder)) ?? folder;
}

/** `folder` is one that packages are installed from. */
export function managerOf(files: ProjectFiles, folder: string): Manager {
  const declared = readPackage(files, folder)?.packageManager ?? '';
  const signs: ((manager: Manager) => boolean)[] = [
    (manager) => declared.startsWith(`${manager}@`),
    (manager) => hasLock(files, folder, manager),
    (manager) => LOCK_FILES[manager].some((name) => files.exists(folder, name)),
    (manager) => manager in SETTINGS_FILES && files.exists(folder, SETTINGS_FILES[manager] ?? ''),
  ];
  return signs.map((sign) => MANAGERS.find(sign)).find(Boolean) ?? 'npm';
}

/** Yarn 2 and later, which have other flags than Yarn 1. */
export function isYarnBerry(files: ProjectFiles, folder: string): boolean {
  const major = /^yarn@(\d+)/.exec(readPackage(files, folder)?.packageManager ?? '')?.[1];
  if (major) return Number(major) > 1;
  const lock = files.text(folder, 'yarn.lock');
  return lock ? /^__metadata:/m.test(lock) : files.exists(folder, '.yarnrc.yml');
}
