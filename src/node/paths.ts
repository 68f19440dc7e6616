import { existsSync, statSync } from 'node:fs';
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
