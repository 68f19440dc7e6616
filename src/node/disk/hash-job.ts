// Hashes a list of paths. Every thread runs the same loop, and takes its next path from a shared counter.
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import type { FileHash, Unreadable } from '../../lib/sources/input.ts';
import { reasonOf } from '../system-errors.ts';
import { assertUnchanged, changedWhileRead, isExecutable, READ_FLAGS } from './file.ts';
import { sha256 } from './hasher.ts';
import { locate } from './locate.ts';

export interface Job {
  root: string;
  paths: readonly string[];
  /** Those of the paths that were listed as links. */
  links: ReadonlySet<string>;
  /** In shared memory, indexed by `COUNTER`. */
  counters: BigInt64Array;
}

export const COUNTER = { taken: 0, files: 1, bytesOpened: 2, bytesRead: 3, stopped: 4 } as const;

export type Hashed = [index: number, result: FileHash | Unreadable];

/** Small enough to stay in the processor's cache between the read and the hash. */
const buffer = Buffer.allocUnsafeSlow(256 * 1024);
const FILES_PER_PAUSE = 64;

function hashLink(place: string | Buffer): FileHash {
  const target = readlinkSync(place, 'buffer');
  return { digest: sha256(target), size: target.length, firstByte: target[0], executable: true };
}

function* hashFile(place: string | Buffer, counters: BigInt64Array): Generator<void, FileHash> {
  const descriptor = openSync(place, READ_FLAGS);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw changedWhileRead();
    Atomics.add(counters, COUNTER.bytesOpened, BigInt(stats.size));
    // Most files fit in one read, and hashing those at once leaves less garbage.
    const hash = stats.size > buffer.length ? createHash('sha256') : undefined;
    let firstByte: number | undefined;
    for (let position = 0; position < stats.size;) {
      if (hash && position > 0) yield;
      const length = readSync(
        descriptor,
        buffer,
        hash ? 0 : position,
        Math.min(buffer.length, stats.size - position),
        position,
      );
      if (length === 0) throw changedWhileRead();
      firstByte ??= buffer[0];
      hash?.update(buffer.subarray(0, length));
      position += length;
      Atomics.add(counters, COUNTER.bytesRead, BigInt(length));
    }
    // By path, so that a file which an editor has replaced is noticed too.
    assertUnchanged(stats, lstatSync(place));
    const digest = hash?.digest('hex') ?? sha256(buffer.subarray(0, stats.size));
    return { digest, size: stats.size, firstByte, executable: isExecutable(stats) };
  } finally {
    closeSync(descriptor);
  }
}

/** Adds to `results` until no path is left. It pauses often, so that its caller can report progress or give up. */
export function* workOn({ root, paths, links, counters }: Job, results: Hashed[]): Generator<void, void> {
  for (;;) {
    const index = Number(Atomics.add(counters, COUNTER.taken, 1n));
    const path = paths[index];
    if (path === undefined) return;
    try {
      const place = locate(root, path);
      results.push([index, links.has(path) ? hashLink(place) : yield* hashFile(place, counters)]);
    } catch (error) {
      results.push([index, { unreadable: reasonOf(error) }]);
    }
    Atomics.add(counters, COUNTER.files, 1n);
    if (results.length % FILES_PER_PAUSE === 0) yield;
  }
}
