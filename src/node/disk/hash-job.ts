// Hashes a folder's files or a zip's members. Every thread runs the same loop, and takes its next from a shared counter.
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import type { FileHash, Unreadable } from '../../lib/sources/input.ts';
import { reasonOf } from '../system-errors.ts';
import { assertUnchanged, changedWhileRead, isExecutable, READ_FLAGS } from './file.ts';
import { sha256 } from './hasher.ts';
import { inflateWhole } from './inflater.ts';
import { locate } from './locate.ts';

interface FolderTask {
  root: string;
  paths: readonly string[];
  /** Those of the paths that were listed as links. */
  links: ReadonlySet<string>;
}

interface ZipTask {
  /** Of the open zip. Threads share descriptors. */
  descriptor: number;
  /** For each member: its start, packed size, size and checksum. */
  members: Float64Array;
}

export const MEMBER_FIELDS = 4;

export type Task = FolderTask | ZipTask;

export const lengthOf = (task: Task) => ('paths' in task ? task.paths.length : task.members.length / MEMBER_FIELDS);

export interface Job {
  task: Task;
  /** In shared memory, indexed by `COUNTER`. */
  counters: BigInt64Array;
}

export const COUNTER = { taken: 0, files: 1, bytesOpened: 2, bytesRead: 3, stopped: 4 } as const;

export type Hashed = [index: number, result: FileHash | Unreadable];

/** Small enough to stay in the processor's cache between the read and the hash. */
const buffer = Buffer.allocUnsafeSlow(256 * 1024);
const FILES_PER_PAUSE = 64;

const hashOf = (bytes: Uint8Array, executable?: boolean): FileHash => ({
  digest: sha256(bytes),
  size: bytes.length,
  firstByte: bytes[0],
  executable,
});

function readWhole(descriptor: number, start: number, length: number): Uint8Array {
  const bytes = length > buffer.length ? Buffer.allocUnsafeSlow(length) : new Uint8Array(buffer.buffer, 0, length);
  for (let at = 0; at < length;) {
    const read = readSync(descriptor, bytes, at, length - at, start + at);
    if (read === 0) throw changedWhileRead();
    at += read;
  }
  return bytes;
}

function* hashFile(place: string | Buffer, counters: BigInt64Array): Generator<void, FileHash> {
  const descriptor = openSync(place, READ_FLAGS);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw changedWhileRead();
    const { size } = stats;
    Atomics.add(counters, COUNTER.bytesOpened, BigInt(size));
    const read = (position: number) => {
      const length = Math.min(buffer.length, size - position);
      Atomics.add(counters, COUNTER.bytesRead, BigInt(length));
      return readWhole(descriptor, position, length);
    };
    const first = read(0);
    const firstByte = first[0];
    // Most files fit in one read, and hashing those at once leaves less garbage.
    const hash = size > first.length ? createHash('sha256').update(first) : undefined;
    for (let position = first.length; position < size; position += buffer.length) {
      yield;
      hash?.update(read(position));
    }
    // By path, so that a file which an editor has replaced is noticed too.
    assertUnchanged(stats, lstatSync(place));
    return { digest: hash?.digest('hex') ?? sha256(first), size, firstByte, executable: isExecutable(stats) };
  } finally {
    closeSync(descriptor);
  }
}

function* hashPath({ root, paths, links }: FolderTask, index: number, counters: BigInt64Array) {
  const path = paths[index] ?? '';
  const place = locate(root, path);
  return links.has(path) ? hashOf(readlinkSync(place, 'buffer'), true) : yield* hashFile(place, counters);
}

function* hashMember({ descriptor, members }: ZipTask, index: number, counters: BigInt64Array) {
  const [start = 0, packedSize = 0, size = 0, crc = 0] = members.subarray(index * MEMBER_FIELDS);
  Atomics.add(counters, COUNTER.bytesOpened, BigInt(size));
  if (size > buffer.length) yield;
  const hash = hashOf(inflateWhole(readWhole(descriptor, start, packedSize), { size, crc }));
  Atomics.add(counters, COUNTER.bytesRead, BigInt(size));
  return hash;
}

/** Adds to `results` until nothing is left. It pauses often, so that its caller can report progress or give up. */
export function* workOn({ task, counters }: Job, results: Hashed[]): Generator<void, void> {
  for (const length = lengthOf(task); ;) {
    const index = Number(Atomics.add(counters, COUNTER.taken, 1n));
    if (index >= length) return;
    try {
      results.push([
        index,
        yield* 'paths' in task ? hashPath(task, index, counters) : hashMember(task, index, counters),
      ]);
    } catch (error) {
      results.push([index, { unreadable: reasonOf(error) }]);
    }
    Atomics.add(counters, COUNTER.files, 1n);
    if (results.length % FILES_PER_PAUSE === 0) yield;
  }
}
