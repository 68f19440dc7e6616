import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { attempt } from '../lib/errors.ts';

/** The path of `inner` from `folder`, with `/`. Undefined if it lies outside. */
export function pathWithin(folder: string, inner: string): string | undefined {
  const path = relative(folder, inner).replaceAll(sep, '/');
  return isAbsolute(path) || path === '..' || path.startsWith('../') ? undefined : path;
}

/** The path and each folder above it, the nearest first. */
export const withParents = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];

export const isFile = (path: string) => attempt(() => statSync(path).isFile()) ?? false;

export const isUnderGit = (folder: string) => withParents(folder).some((each) => existsSync(join(each, '.git')));

interface WithVariables {
  env: NodeJS.ProcessEnv;
}

export const homeOf = ({ env }: WithVariables) => env.HOME || homedir();

const USER_FOLDERS = {
  state: { variable: 'XDG_STATE_HOME', inHome: '.local/state' },
  cache: { variable: 'XDG_CACHE_HOME', inHome: '.cache' },
};

/** Where the user's programs keep what must last (`state`), or what can be made again (`cache`). */
export function userFolder({ env }: WithVariables, kind: keyof typeof USER_FOLDERS): string {
  const { variable, inHome } = USER_FOLDERS[kind];
  const { [variable]: chosen, LOCALAPPDATA: local } = env;
  if (chosen && isAbsolute(chosen)) return join(chosen, 'ao-evidence');
  return join(process.platform === 'win32' && local ? local : join(homeOf({ env }), inHome), 'ao-evidence');
}
