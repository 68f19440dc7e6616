// The only writes to a memory folder.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isPageName, reviewPath, REVIEWS_FOLDER } from '../../lib/contracts/memory-layout.ts';
import { EvidenceError, fileConflict, invalidRequest } from '../../lib/errors.ts';
import { checkPage, retiredPage } from '../../lib/runtime/memory/profile.ts';
import { sha256 } from '../disk/hasher.ts';
import { updateFile } from '../disk/lock.ts';
import { pathWithin } from '../paths.ts';
import { cannotRead, codeOf, given, reasonOf, writing } from '../system-errors.ts';
import { readRegular, type PageFile } from './folder.ts';
import { reviewOf } from './recall.ts';

/** The folder's real path. It is never created. */
export function requireMemory(folder: string | undefined): string {
  const hint = 'Create a folder, and name it with --memory or as "memory" in ao-evidence.json.';
  if (!folder) throw new EvidenceError('memory.unavailable', 'No memory folder is set.', { hint });
  try {
    if (statSync(folder).isDirectory()) return realpathSync.native(folder);
    throw new Error('it is not a folder.');
  } catch (cause) {
    throw new EvidenceError(
      'memory.unavailable',
      `Cannot use ${given('the memory folder', folder)}: ${reasonOf(cause)}`,
      { hint, cause },
    );
  }
}

/** As `pathWithin`, for a file that need not exist, through any links above it. */
export function pathOfFileIn(folder: string, file: string): string | undefined {
  return existsSync(dirname(file))
    ? pathWithin(folder, join(realpathSync.native(dirname(file)), basename(file)))
    : undefined;
}

/** A page's path from the folder's top. It may be given from there, or as the path of a file in the folder. */
export function pagePathIn(folder: string, name: string): string {
  const path = pathOfFileIn(folder, resolve(name)) ?? pathOfFileIn(folder, resolve(folder, name)) ?? '';
  if (isPageName(basename(path)) && !/(^|\/)\./.test(path) && !path.startsWith(`${REVIEWS_FOLDER}/`)) return path;
  throw invalidRequest(
    `${JSON.stringify(name)} cannot be a page of the memory folder.`,
    'Give a name such as rounding.md, in the folder itself or in a subfolder that exists.',
  );
}

/** Undefined if there is no such file. */
export function readIfThere(file: string): Buffer | undefined {
  try {
    return readRegular(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw cannotRead('the page', file, error);
  }
}

/** Puts a file in place whole or not at all. `confirm` is called at the last moment, and may throw to prevent it. */
async function put(file: string, content: Uint8Array, confirm?: () => void) {
  writing(file, () => mkdirSync(dirname(file), { recursive: true }));
  await updateFile(file, () => {
    confirm?.();
    // Writing through a link could reach a file outside the folder.
    if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(file);
    return content;
  });
}

function requireUnchanged(file: string, before: Buffer | undefined, hint: string) {
  const now = readIfThere(file);
  if (now && before ? now.equals(before) : now === before) return;
  throw fileConflict(`${file} was changed meanwhile, and is left as it is.`, hint);
}

/** The review goes in first, so the page is never there without it. `current` is the page that the draft began from. */
export async function applyPage(
  folder: string,
  { path, bytes }: PageFile,
  { bundle, current, draft }: { bundle: Uint8Array; current?: Buffer; draft: string },
) {
  const file = join(folder, path);
  const hint = `The draft is kept at ${draft}. Merge the two, and run \`ao-evidence memory curate --draft FILE\`.`;
  requireUnchanged(file, current, hint);
  await put(join(folder, reviewPath(basename(path), sha256(bytes))), bundle);
  await put(file, bytes, () => requireUnchanged(file, current, hint));
  requireUnchanged(file, bytes, hint);
  if (await reviewOf(folder, { path, bytes })) return;
  throw new EvidenceError(
    'file.unwritable',
    `The review of ${file} did not read back whole, so the page is not recalled.`,
    {
      hint: 'Check the disk, and run `ao-evidence memory curate --draft FILE` on the page.',
    },
  );
}

/**
 * Marks a page as `deprecated`, with the time and the reason, so that it is no longer recalled. Nothing is deleted, and no
 * review is needed. `changed` is false for a page that was retired already, whose first reason stays.
 *
 * @example
 * ```ts
 * import { retirePage } from 'agentops-evidence/node';
 *
 * await retirePage('../memory', 'rounding.md', 'The money library now rounds for us.');
 * ```
 */
export async function retirePage(
  folder: string | undefined,
  name: string,
  reason: string,
): Promise<{ page: string; changed: boolean }> {
  if (!reason.trim())
    throw invalidRequest(
      'The reason is blank.',
      'Say what has made the lesson wrong or useless. Its age is not enough.',
    );
  const top = requireMemory(folder);
  const path = pagePathIn(top, name);
  const file = join(top, path);
  const before = readIfThere(file);
  if (!before) throw invalidRequest(`The memory folder has no page ${path}.`, 'Give its file name.');
  const { page } = checkPage(before);
  if (!page)
    throw invalidRequest(
      `${path} is no valid topic page, and so is never recalled.`,
      '`ao-evidence memory check` says why.',
    );
  if (page.status === 'deprecated') return { page: path, changed: false };
  const after = retiredPage(before, { at: new Date().toISOString().replace(/\.\d+/, ''), reason: reason.trim() });
  const [issue] = checkPage(after).issues;
  if (issue)
    throw invalidRequest(`With that reason the page would not be valid. ${issue.message}`, 'Give a shorter one.');
  await put(file, after, () => requireUnchanged(file, before, 'Run the command again.'));
  return { page: path, changed: true };
}
