import type { ByteArray } from '../../lib/encoding/bytes.ts';
import { attempt } from '../../lib/errors.ts';
import { iterate } from '../../lib/sources/blob.ts';

const BUFFER_BYTES = 4 * 2 ** 20;

/** Reads into one buffer where the browser can. In Chromium, a new buffer for each chunk costs more than hashing it. */
export async function* borrowStream(blob: Blob): AsyncGenerator<ByteArray> {
  const stream = blob.stream();
  const reader = attempt(() => stream.getReader({ mode: 'byob' }));
  if (!reader) {
    yield* iterate(stream);
    return;
  }
  try {
    for (let buffer = new ArrayBuffer(BUFFER_BYTES); ;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      yield value;
      buffer = value.buffer;
    }
  } finally {
    await reader.cancel();
  }
}
