// Writes a file so that it appears whole or not at all, and never in place of another.
import { randomUUID } from 'node:crypto';
import { fsyncSync, linkSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileConflict } from '../../lib/errors.ts';
import { withFile } from '../disk/file.ts';
import { replaceFile } from '../disk/replace.ts';
import { cannotWrite, codeOf } from '../system-errors.ts';

/** Whether other bytes that are already at the path will do. */
export type IsEquivalent = (existing: Uint8Array) => Promise<boolean>;

/** Whether the content is at the target already. It throws `file.conflict` if something else is. */
export async function isPublished(target: string, content: Uint8Array, isEquivalent?: IsEquivalent): Promise<boolean> {
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (!stats) return false;
  const existing = stats.isFile() && (stats.size === content.length || isEquivalent) && readFileSync(target);
  if (existing && (existing.equals(content) || (await isEquivalent?.(existing)))) return true;
  const hint = 'A file is never replaced. Choose another name or, if that file is damaged, move it away.';
  throw fileConflict(`${JSON.stringify(target)} already exists with other content.`, hint);
}

function synced(path: string, flags: string, write?: (descriptor: number) => void) {
  withFile(path, flags, (descriptor) => {
    write?.(descriptor);
    fsyncSync(descriptor);
  });
}

/** Makes a new name in the folder durable. Windows cannot open a folder, and needs no such step. */
function syncFolder(folder: string) {
  if (process.platform !== 'win32') synced(folder, 'r');
}

export function makeFolder(folder: string) {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined) syncFolder(dirname(folder));
}

const temporaryIn = (folder: string) => join(folder, `.${randomUUID()}.tmp`);

/** Takes the steps of `publish` with a small file, and removes it. Permissions alone show no full or read-only disk. */
export function tryWriting(folder: string) {
  const [first, second] = [temporaryIn(folder), temporaryIn(folder)];
  try {
    writeFileSync(first, new Uint8Array(1024), { flag: 'wx', mode: 0o600 });
    try {
      linkSync(first, second);
    } finally {
      rmSync(second, { force: true });
    }
  } finally {
    rmSync(first, { force: true });
  }
}

/** Resolves to whether the content was there already. */
export async function publish(target: string, content: Uint8Array, isEquivalent?: IsEquivalent): Promise<boolean> {
  const temporary = temporaryIn(dirname(target));
  try {
    if (await isPublished(target, content, isEquivalent)) return true;
    try {
      synced(temporary, 'wx', (descriptor) => writeFileSync(descriptor, content));
      // Unlike a rename, a link fails if the name is taken.
      linkSync(temporary, target);
    } finally {
      rmSync(temporary, { force: true });
    }
    syncFolder(dirname(target));
    return false;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && (await isPublished(target, content, isEquivalent))) return true;
    throw cannotWrite(target, error);
  }
}

/** For what the commands keep for themselves in a store. Unlike evidence, it is replaced. */
export function writeRecord(file: string, value: unknown) {
  makeFolder(dirname(file));
  replaceFile(file, JSON.stringify(value));
}
