// Paths inside a tree use `/`, and the empty path is the tree's top.
import { compareCodePoints } from './encoding/canonical.ts';
import { LIMITS } from './limits.ts';

export const joinPath = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);
export const fileName = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const byPath = (a: { path: string }, b: { path: string }) => compareCodePoints(a.path, b.path);
export const pathsOf = (items: readonly { path: string }[]) => items.map(({ path }) => path);

/** The parts of a path as a person wrote it, where a backslash may be Windows's separator. */
export const segmentsOf = (written: string) =>
  written.split(/[/\\]/).filter((segment) => segment !== '' && segment !== '.');

export const isTooDeep = (path: string) =>
  path.length >= LIMITS.pathDepth && path.split('/', LIMITS.pathDepth + 1).length > LIMITS.pathDepth;

/** Whether the path or one of the folders above it is in the set. */
export function isAtOrUnder(path: string, places: ReadonlySet<string>): boolean {
  if (places.size === 0) return false;
  for (let place = path; place; place = parentOf(place)) if (places.has(place)) return true;
  return places.has('');
}

/** Every folder that holds one of the paths, at any depth, apart from the top. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = parentOf(path); folder && !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

/** Why a manifest cannot hold the path, as words that follow it, or undefined if it can. */
export function pathFault(path: string): string | undefined {
  if (path === '.') return undefined;
  if (path === '') return 'is empty';
  if (path.includes('\\')) return 'has a backslash';
  if (path.includes('\0')) return 'has a NUL character';
  if (path.startsWith('/')) return 'is absolute';
  if (path.endsWith('/')) return 'ends in a slash';
  if (path.includes('//')) return 'has two slashes in a row';
  const dots = /(?:^|\/)(\.\.?)(?:\/|$)/.exec(path)?.[1];
  return dots && `has a "${dots}" segment`;
}

/** As `pathFault`, for a path that was read from a folder or from Git, whose bytes may not be UTF-8. */
export const foundPathFault = (path: string) =>
  path.isWellFormed() ? pathFault(path) : 'has a name that is not UTF-8';

/** The digest in a file name of the form `<64 hex>.<extension>`. */
export function addressIn(name: string, extension: 'json' | 'intent'): string | undefined {
  const lower = name.toLowerCase();
  return lower.slice(64) === `.${extension}` && /^[0-9a-f]{64}/.test(lower) ? lower.slice(0, 64) : undefined;
}

/** The word by which another file would load this one. */
export function moduleNameOf(path: string): string {
  const [stem = ''] = fileName(path).split('.');
  return ['index', '__init__', 'mod'].includes(stem) ? fileName(parentOf(path)) : stem;
}
