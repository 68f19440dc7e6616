// Keeps V8's compiled form of the command between runs. Node's own cache needs version 22, and checks no owner.
// The cache only saves time, so nothing that goes wrong with it is an error.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../lib/errors.ts';
import { isUnderGit, pathWithin, userFolder, withParents } from '../node/paths.ts';

const DIGEST_BYTES = 32;
const KEPT_MS = 30 * 24 * 3600 * 1000;

const sha256 = (text: string, bytes: Uint8Array = new Uint8Array()) =>
  createHash('sha256').update(text).update(bytes).digest();

/** Windows has no such owner, and the user's folders there are private already. */
const isMine = ({ uid }: fs.Stats) => !process.getuid || uid === process.getuid();
const isOnlyMine = (stats: fs.Stats) => isMine(stats) && (!process.getuid || (stats.mode & 0o022) === 0);

/** Undefined where a commit could bring files into the folder, or where a new file would alter what is judged. */
function usableFolder(): string | undefined {
  const folder = join(userFolder(process, 'cache'), 'code');
  return isUnderGit(folder) || pathWithin(process.cwd(), folder) !== undefined ? undefined : folder;
}

function readEntry(file: string, stamp: string): Buffer | undefined {
  if (!isOnlyMine(fs.lstatSync(dirname(file)))) return undefined;
  const descriptor = fs.openSync(file, 'r');
  try {
    if (!isOnlyMine(fs.fstatSync(descriptor))) return undefined;
    const entry = fs.readFileSync(descriptor);
    const data = entry.subarray(DIGEST_BYTES);
    // V8 compares only the source's length, and would run damaged data.
    return sha256(stamp, data).equals(entry.subarray(0, DIGEST_BYTES)) ? data : undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}

function removeOld(folder: string) {
  const files = fs.readdirSync(folder).map((name) => join(folder, name));
  for (const file of files) if (Date.now() - fs.lstatSync(file).mtimeMs > KEPT_MS) fs.unlinkSync(file);
}

function writeEntry(file: string, stamp: string, compiled: () => Buffer) {
  const folder = dirname(file);
  // Under sudo, folders made in the user's home would be root's, and would lock the user out.
  if (!isMine(fs.statSync(withParents(folder).find(fs.existsSync) ?? folder))) return;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!isOnlyMine(fs.lstatSync(folder))) return;
  const temporary = `${file}.${process.pid}`;
  const data = compiled();
  try {
    fs.writeFileSync(temporary, Buffer.concat([sha256(stamp, data), data]), { flag: 'wx', mode: 0o600 });
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
  removeOld(folder);
}

/** The entry for one file of the build, as one command uses it. `stats` are those of the file as it was read. */
export function cacheEntry(command: string, path: string, stats: fs.Stats) {
  const folder = attempt(usableFolder);
  if (!folder) return undefined;
  const key = JSON.stringify([command, path, process.version, process.arch]);
  const file = join(folder, sha256(key).toString('hex', 0, 16));
  // npm gives every version's files one modification time, but nothing can set the time of the last change.
  const stamp = JSON.stringify([key, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs]);
  return {
    read: () => attempt(() => readEntry(file, stamp)),
    write: (compiled: () => Buffer) => attempt(() => writeEntry(file, stamp, compiled)),
  };
}
