// One writer at a time. A writer locks a file by creating an entry in a folder beside it, and holds the lock if it then
// sees no other entry. The ledger, which may be too large for memory, streams its next version into the entry. One
// rename then both publishes that and ends the lock, and a writer whose entry was cleared away cannot publish at all.
//
// Lock libraries clear a stale lock by a name that all writers share, which lets two of them take it at once.
import { randomBytes, randomInt } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm, rmdir, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, EvidenceError } from '../../lib/errors.ts';
import { cannotWrite, codeOf, ifMissing } from '../system-errors.ts';
import { sha256 } from './hasher.ts';
import { replaceFile } from './replace.ts';

/** Writing keeps an entry fresh. One that has lain this long is abandoned, even if its process cannot be asked about. */
const ABANDONED_MS = 20_000;
const PATIENCE_MS = 300_000;

/** Names the set of processes whose ids mean the same as ours. Containers may share a host name and not their ids. */
function machineId(): string {
  // Only Linux has these.
  const namespace = attempt(() => readlinkSync('/proc/self/ns/pid')) ?? '';
  return sha256(hostname() + namespace).slice(0, 12);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** The entries of writers that are still at work. The rest are removed. */
async function liveEntries(folder: string, machine: string): Promise<string[]> {
  const live: string[] = [];
  for (const name of await readdir(folder).catch(ifMissing([]))) {
    const [, itsMachine, pid] = /^([0-9a-f]{12})-(\d+)-[0-9a-f]+$/.exec(name) ?? [];
    const stats = pid ? await stat(join(folder, name)).catch(ifMissing(null)) : null;
    if (!stats) continue;
    const isDead = itsMachine === machine && !isRunning(Number(pid));
    if (isDead || Date.now() - stats.mtimeMs > ABANDONED_MS) await rm(join(folder, name), { force: true });
    else live.push(name);
  }
  return live;
}

export type FileLock = Awaited<ReturnType<typeof lockFile>>;

/** Resolves once it is this writer's turn. `next` is then an empty file for the next version. */
export async function lockFile(file: string, mode: number) {
  const [folder, machine] = [`${file}.writing`, machineId()];
  for (let tries = 0, since = Date.now(); Date.now() - since < PATIENCE_MS; tries++) {
    if (tries > 0) await sleep(randomInt(5, 60));
    if ((await liveEntries(folder, machine)).length > 0) continue;
    const name = `${machine}-${process.pid}-${randomBytes(8).toString('hex')}`;
    const path = join(folder, name);
    // A writer that is leaving may remove the folder at any point in these two calls.
    await mkdir(folder).catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
    const next = await open(path, 'wx', mode).catch(ifMissing(null));
    if (!next) continue;
    const release = async () => {
      await next.close();
      await rm(path, { force: true });
      await rmdir(folder).catch(() => undefined);
    };
    /** Puts the next version in place. False if the lock had been taken for abandoned. */
    const publish = async () => {
      await next.sync();
      await next.close();
      return rename(path, file).then(() => true, ifMissing(false));
    };
    const isHeld = async () => (await liveEntries(folder, machine)).includes(name);
    if ((await liveEntries(folder, machine)).join() === name) return { next, publish, isHeld, release };
    await release();
  }
  throw new EvidenceError('ledger.locked', `Other writers held ${file} for five minutes.`, {
    hint: `Try again. If none is at work, remove ${folder}.`,
  });
}

/**
 * Replaces a file while no other writer does. `nextContent` reads what it needs only when it is called, and gives undefined
 * to leave the file alone. Resolves to whether the file was replaced.
 */
export async function updateFile(
  file: string,
  nextContent: () => Uint8Array | undefined | Promise<Uint8Array | undefined>,
): Promise<boolean> {
  let held: FileLock | undefined;
  try {
    held = await lockFile(file, 0o600);
    const content = await nextContent();
    if (!content) return false;
    if (!(await held.isHeld())) throw new Error('this writer stalled, and lost its turn.');
    replaceFile(file, content);
    return true;
  } catch (error) {
    throw cannotWrite(file, error);
  } finally {
    await held?.release();
  }
}
