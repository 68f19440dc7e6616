// Writes a file so that it appears whole or not at all, and never in place of another.
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, Failure, reasonOf } from '../failure.ts';
import type { Item } from './layout.ts';

type Content = Omit<Item, 'path'>;

/** Something else is at the address. */
export class Clash extends Failure {
  constructor(target: string) {
    const hint = 'A file is never replaced. Choose another name or, if that file is damaged, move it away.';
    super(`${JSON.stringify(target)} already exists with other content.`, hint);
  }
}

const WRITE_FIXES: Partial<Record<string, string>> = {
  ENOSPC: 'Free some space, then run the command again.',
  EDQUOT: 'Free some of your quota, then run the command again.',
  EFBIG: 'Raise the limit on file size (`ulimit -f`), then run the command again.',
  ENOENT: 'Create the folder first.',
  EPERM: 'Choose a folder that you can write to, on a file system with hard links.',
  ENOTSUP: 'Choose a folder on a file system with hard links.',
};

export function cannotWrite(target: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const hint = WRITE_FIXES[codeOf(error) ?? ''] ?? 'Choose a folder that you can write to.';
  return new Failure(`Cannot write ${JSON.stringify(target)}: ${reasonOf(error)}`, hint);
}

/** Whether the content is at the target already. It throws if something else is. */
export async function isPublished(target: string, { content, isEquivalent }: Content): Promise<boolean> {
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (!stats) return false;
  const existing = stats.isFile() && (stats.size === content.length || isEquivalent) && readFileSync(target);
  if (existing && (existing.equals(content) || (await isEquivalent?.(existing)))) return true;
  throw new Clash(target);
}

function synced(path: string, flags: string, write?: (descriptor: number) => void) {
  const descriptor = openSync(path, flags, 0o600);
  try {
    write?.(descriptor);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes a new name in the folder durable. Windows cannot open a folder, and needs no such step. */
function syncFolder(folder: string) {
  if (process.platform !== 'win32') synced(folder, 'r');
}

export function makeFolder(folder: string) {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined) syncFolder(dirname(folder));
}

/** Resolves to whether the content was there already. */
export async function publish(target: string, item: Content): Promise<boolean> {
  const temporary = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    if (await isPublished(target, item)) return true;
    try {
      synced(temporary, 'wx', (descriptor) => writeFileSync(descriptor, item.content));
      // Unlike a rename, a link fails if the name is taken.
      linkSync(temporary, target);
    } finally {
      rmSync(temporary, { force: true });
    }
    syncFolder(dirname(target));
    return false;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && (await isPublished(target, item))) return true;
    throw cannotWrite(target, error);
  }
}
