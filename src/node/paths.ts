import { statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

/** The path of `inner` from `folder`, with `/`. Undefined if it lies outside. */
export function pathWithin(folder: string, inner: string): string | undefined {
  const path = relative(folder, inner).replaceAll(sep, '/');
  return isAbsolute(path) || path === '..' || path.startsWith('../') ? undefined : path;
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
