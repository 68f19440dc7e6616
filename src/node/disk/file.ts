import { closeSync, constants, fstatSync, openSync, readFileSync, type Stats } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import type { ByteArray } from '../../lib/encoding/bytes.ts';
import type { Bytes } from '../../lib/sources/input.ts';
import { reasonOf } from '../system-errors.ts';

/** A file may have become a link or a pipe since it was listed. The one must not be followed, nor the other waited for. */
export const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

const CHUNK_BYTES = 2 ** 20;

export const changedWhileRead = () => new Error('it changed while it was being read.');

export function assertUnchanged(before: Stats, after: Stats) {
  const isSame =
    before.ino === after.ino &&
    before.size === after.size &&
    before.mtimeMs === after.mtimeMs &&
    before.mode === after.mode;
  if (!isSame) throw changedWhileRead();
}

export const isExecutable = ({ mode }: Stats) => (mode & 0o111) !== 0;

/** The engine shows an error's message, which should not hold a path of this machine. */
const inPlainWords = (error: unknown) => new Error(reasonOf(error), { cause: error });

/** Runs a synchronous read, which for a cached file is several times quicker than the thread pool. */
export function asPromise<Result>(read: () => Result): Promise<Result> {
  try {
    return Promise.resolve(read());
  } catch (error) {
    return Promise.reject(inPlainWords(error));
  }
}

async function readChunk(file: FileHandle, position: number, stats: Stats): Promise<ByteArray> {
  const chunk = Buffer.allocUnsafeSlow(Math.min(CHUNK_BYTES, stats.size - position));
  const { bytesRead } = await file.read(chunk, 0, chunk.length, position);
  // After each chunk, since a reader may stop before the end.
  assertUnchanged(stats, fstatSync(file.fd));
  if (bytesRead === 0) throw changedWhileRead();
  return new Uint8Array(chunk.buffer, 0, bytesRead);
}

/** Opens the file for as long as `use` runs. One that it creates is for its owner alone. */
export function withFile<Result>(path: string | Buffer, flags: string | number, use: (descriptor: number) => Result) {
  const descriptor = openSync(path, flags, 0o600);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A regular file's content, for as long as the file stays as `stats` found it. */
export function fileBytes(path: string | Buffer, stats: Stats): Bytes {
  return {
    size: stats.size,
    read: () =>
      asPromise(() =>
        withFile(path, READ_FLAGS, (descriptor) => {
          assertUnchanged(stats, fstatSync(descriptor));
          const bytes = readFileSync(descriptor);
          assertUnchanged(stats, fstatSync(descriptor));
          return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
        }),
      ),
    async *stream(start = 0) {
      const file = await open(path, READ_FLAGS).catch((error: unknown) => Promise.reject(inPlainWords(error)));
      const readAt = (position: number) => {
        const chunk = readChunk(file, position, stats);
        // It may fail while nobody waits for it yet.
        chunk.catch(() => undefined);
        return chunk;
      };
      try {
        let ahead: Promise<ByteArray> | undefined;
        for (let position = start; position < stats.size;) {
          const chunk = await (ahead ?? readAt(position));
          // The next chunk is read while this one is used, once the reader has come back for more.
          ahead =
            position > start && position + chunk.length < stats.size ? readAt(position + chunk.length) : undefined;
          position += chunk.length;
          yield chunk;
        }
      } finally {
        await file.close();
      }
    },
  };
}
