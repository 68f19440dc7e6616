import { constants, openSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import { attempt } from '../../lib/errors.ts';

const POLL_MS = 5;
/** Enough to empty a pipe, but a writer that never stops cannot keep us. */
const MOST_READS = 32;

export function readNamedPipe(path: string) {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const stream = new Socket({ fd: descriptor, writable: false });

  /** Undefined if the pipe is empty but still has a writer. The stream itself reports any other fault. */
  function read(): Buffer | undefined {
    const buffer = Buffer.allocUnsafe(2 ** 16);
    return attempt(() => buffer.subarray(0, readSync(descriptor, buffer)));
  }

  /** Call it once the writers are expected to have gone. macOS's kqueue never reports that, though `read` does. */
  function watchForEnd() {
    // Once the stream is destroyed, its descriptor's number may be another file's.
    for (let reads = 0; reads < MOST_READS && !stream.destroyed; reads++) {
      const chunk = read();
      if (!chunk) break;
      if (chunk.length === 0) return void stream.push(null);
      stream.push(chunk);
    }
    if (!stream.destroyed) setTimeout(watchForEnd, POLL_MS).unref();
  }

  return { stream, watchForEnd };
}
