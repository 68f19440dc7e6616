import { existsSync, lstatSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fileConflict } from '../../lib/errors.ts';
import { writing } from '../system-errors.ts';

/**
 * Gives a file its content in one step, so that a failure leaves any old content whole. A file that exists keeps its mode
 * and, where that is allowed, its owner. A link is followed.
 */
export function replaceFile(path: string, content: string | Uint8Array) {
  // The library writes once and ignores a short write, so on a full disk it would put half a file in place.
  writing(path, () =>
    writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, content) }),
  );
}

/** Undefined if nothing is there, also where a folder on the way is a file. */
export const statOf = (file: string) =>
  existsSync(dirname(file) + '/.') ? lstatSync(file, { throwIfNoEntry: false }) : undefined;

/** No output flag replaces a file that is not of the kind that it writes. An empty file, as `mktemp` makes, is of any kind. */
export async function requireReplaceable(file: string, kind: string, isOfKind: () => boolean | Promise<boolean>) {
  const stats = statOf(file);
  if (!stats || (stats.isFile() && (stats.size === 0 || (await isOfKind())))) return;
  throw fileConflict(
    `${JSON.stringify(file)} is there already, and is not ${kind}.`,
    'Name another file, or move that one away.',
  );
}
