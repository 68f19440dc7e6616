// Reads a memory folder. Nothing here writes.
import { fstatSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isPageName, REVIEWS_FOLDER } from '../../lib/contracts/memory-layout.ts';
import { checkPage, MAX_PAGE_BYTES, pageIssue, type PageCheck } from '../../lib/runtime/memory/profile.ts';
import { READ_FLAGS, withFile } from '../disk/file.ts';
import { sha256 } from '../disk/hasher.ts';
import { codeOf, reasonOf } from '../system-errors.ts';

export const isDenied = (error: unknown) => codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM';

/** A regular file's bytes. It follows no link, waits on no pipe, and reads nothing larger than `most`. */
export function readRegular(path: string, most = MAX_PAGE_BYTES): Buffer {
  return withFile(path, READ_FLAGS, (file) => {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file.');
    if (stats.size > most) throw new RangeError(`it is larger than ${most / 2 ** 20} MiB.`);
    return readFileSync(file);
  });
}

export interface PageFile {
  /** From the folder's top, with `/`. */
  path: string;
  bytes: Buffer;
}

/** The pages in a folder and beneath it, by path. Throws only if the folder itself cannot be listed. */
export function readPages(folder: string) {
  const pages: (PageFile & { text: string })[] = [];
  const unread: { path: string; error: unknown }[] = [];
  function walk(prefix: string) {
    const children = readdirSync(join(folder, prefix), { withFileTypes: true });
    for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = prefix + child.name;
      try {
        if (child.isDirectory()) {
          if (!child.name.startsWith('.') && path !== REVIEWS_FOLDER) walk(`${path}/`);
        } else if (isPageName(child.name)) {
          if (child.isSymbolicLink()) throw new Error('it is a symbolic link.');
          const bytes = readRegular(join(folder, path));
          pages.push({ path, bytes, text: bytes.toString() });
        }
      } catch (error) {
        unread.push({ path, error });
      }
    }
  }
  walk('');
  return { pages, unread };
}

/**
 * As `checkPage`, for a file, which must also have a page's name and be no symbolic link. It never throws.
 *
 * @example
 * ```ts
 * import { checkPageFile } from 'agentops-evidence/node';
 *
 * const { issues, digest } = checkPageFile('../memory/rounding.md');
 * ```
 */
export function checkPageFile(path: string): PageCheck & { digest?: string } {
  try {
    if (lstatSync(path).isSymbolicLink()) return pageIssue('symlink', 'A page may not be a symbolic link.');
    const bytes = readRegular(path);
    if (isPageName(basename(path))) return { ...checkPage(bytes), digest: sha256(bytes) };
    return pageIssue(
      'not_a_page_name',
      'A page’s name ends in .md, starts with no dot, and is not index.md or log.md.',
    );
  } catch (error) {
    return pageIssue(
      error instanceof RangeError ? 'exceeds_1_mib' : 'unreadable',
      `Cannot read the page: ${reasonOf(error)}`,
    );
  }
}
