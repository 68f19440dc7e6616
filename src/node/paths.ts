import { statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { attempt } from '../lib/errors.ts';

/** The path of `inner` from `folder`, with `/`. Undefined if it lies outside. */
export function pathWithin(folder: string, inner: string): string | undefined {
  const path = relative(folder, inner).replaceAll(sep, '/');
  return isAbsolute(path) || path === '..' || path.startsWith('../') ? undefined : path;
}

export const isFile = (path: string) => attempt(() => statSync(path).isFile()) ?? false;
