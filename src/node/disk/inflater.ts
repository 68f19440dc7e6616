// Node's own zlib, which is several times as quick as the portable inflater and runs beside the main thread.
import { on } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import zlib, { type Gunzip, type InflateRaw } from 'node:zlib';
import { isAllZero, type ByteArray, type Chunks } from '../../lib/encoding/bytes.ts';
import type { Compression, PackedFile, PlatformInflater } from '../../lib/sources/input.ts';

const OUTPUT_BYTES = 2 * 2 ** 20;
const OUTPUTS_AHEAD = 4;
/** zlib's thread gets more work only when the event loop turns, so it turns after each piece of this size. */
const PIECE_BYTES = 2 ** 18;

const notAccepted = () => new Error('the compressed data is not as it should be.');

/** A write that fails is never called back. */
function write(stream: Gunzip | InflateRaw, chunk: ByteArray): Promise<void> {
  return new Promise((resume) => {
    stream.once('close', resume).write(chunk, () => {
      stream.off('close', resume);
      resume();
    });
  });
}

/** zlib ends quietly where other data follows a stream, so this counts what it took. */
async function feed(stream: Gunzip | InflateRaw, format: Compression, input: Chunks) {
  let offered = 0;
  for await (const chunk of input) {
    const start = offered;
    offered += chunk.length;
    if (stream.destroyed) throw notAccepted();
    if (stream.bytesWritten === start) await write(stream, chunk);
    const rest = chunk.subarray(Math.max(0, stream.bytesWritten - start));
    if (format === 'gzip' ? !isAllZero(rest) : rest.length > 0) throw notAccepted();
  }
  stream.end();
}

async function* inflate(format: Compression, input: Chunks): AsyncGenerator<ByteArray> {
  const stream = (format === 'gzip' ? zlib.createGunzip : zlib.createInflateRaw)({ chunkSize: OUTPUT_BYTES });
  const outputs = on(stream, 'data', { close: ['end'], highWaterMark: OUTPUTS_AHEAD }) as AsyncIterable<
    [Buffer<ArrayBuffer>]
  >;
  const feeding = feed(
    stream.on('error', () => undefined),
    format,
    input,
  );
  const fed = feeding.catch((error: unknown) => stream.destroy(error as Error));
  try {
    for await (const [{ buffer, byteOffset, length }] of outputs) {
      for (let at = 0; at < length; at += PIECE_BYTES) {
        yield new Uint8Array(buffer, byteOffset + at, Math.min(PIECE_BYTES, length - at));
        await setImmediate();
      }
    }
    await feeding;
    if (stream.errored) throw stream.errored;
  } finally {
    stream.destroy();
    await fed;
  }
}

/** A zip member's content. Throws unless the data is one whole stream with the stated length and checksum. */
export function inflateWhole(packed: Uint8Array, { size, crc }: Pick<PackedFile, 'size' | 'crc'>): ByteArray {
  // zlib's fast loop runs only with some room to spare.
  const options = { info: true, chunkSize: size + 512, maxOutputLength: size + 1 };
  const { buffer, engine } = zlib.inflateRawSync(packed, options) as unknown as {
    buffer: Buffer<ArrayBuffer>;
    engine: InflateRaw;
  };
  if (engine.bytesWritten !== packed.length || buffer.length !== size || zlib.crc32(buffer) !== crc)
    throw notAccepted();
  return new Uint8Array(buffer.buffer, buffer.byteOffset, size);
}

/** Undefined before Node 20.15, which has no `crc32`. */
export const nodeInflater: PlatformInflater | undefined =
  'crc32' in zlib ? { inflate, inflateWhole, crc32: (chunk, before) => zlib.crc32(chunk, before) } : undefined;
