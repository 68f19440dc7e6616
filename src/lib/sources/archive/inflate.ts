// pako is zlib, so it checks gzip's CRC and length. `DecompressionStream` would too, but runtimes disagree on gzip
// files of several members and on the zero padding that macOS `tar` writes to a pipe.
import {
  Z_BUF_ERROR,
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
} from 'pako';
import { isAllZero, type ByteArray, type Chunks } from '../../encoding/bytes.ts';
import type { RunContext } from '../../run-context.ts';
import { cutShort, damage } from './member.ts';

const OUTPUT_BYTES = 2 ** 20;
/** A bundle is a few kilobytes, and thousands may be read, so the buffers start small. */
const FIRST_OUTPUT_BYTES = 2 ** 14;
const WINDOW_BITS = { deflate: -15, gzip: 15 + 16 };

/** How many of the bytes their first gzip member takes. Undefined if it is damaged, or unpacks to more than `most`. */
export function gzipLength(input: Uint8Array, most: number): number | undefined {
  const output = new Uint8Array(2 ** 14);
  const stream = Object.assign(new ZStream(), { input, avail_in: input.length, output });
  let status = zlibInflateInit2(stream, WINDOW_BITS.gzip);
  while (status === Z_OK && stream.total_out <= most)
    status = zlibInflate(Object.assign(stream, { next_out: 0, avail_out: output.length }), Z_NO_FLUSH);
  return status === Z_STREAM_END ? stream.total_in : undefined;
}

export class Inflater {
  readonly #stream = new ZStream();
  readonly #format: keyof typeof WINDOW_BITS;
  readonly #context: RunContext;

  constructor(format: keyof typeof WINDOW_BITS, context: RunContext) {
    this.#format = format;
    this.#context = context;
    zlibInflateInit2(this.#stream, WINDOW_BITS[format]);
  }

  /** One stream at a time. `expectedSize` only sizes the buffers. */
  async *inflate(input: Chunks, expectedSize = Infinity): AsyncGenerator<ByteArray> {
    const stream = this.#stream;
    const newOutput = () => {
      // zlib's fast loop runs only with 258 bytes of room.
      stream.output = new Uint8Array(
        Math.min(expectedSize + 258, FIRST_OUTPUT_BYTES + 4 * stream.total_out, OUTPUT_BYTES),
      );
      stream.next_out = 0;
      stream.avail_out = stream.output.length;
    };
    zlibInflateReset(stream);
    newOutput();
    let state: 'inside' | 'ended' | 'padding' = 'inside';
    for await (const chunk of input) {
      Object.assign(stream, { input: chunk, next_in: 0, avail_in: chunk.length });
      for (let outputPending = false; stream.avail_in > 0 || outputPending;) {
        if (state !== 'inside') {
          const rest = chunk.subarray(stream.next_in);
          const isPadding: boolean = state === 'padding' || rest[0] === 0;
          if (this.#format !== 'gzip' || (isPadding && !isAllZero(rest)))
            throw damage('Other data follows the end of the compressed data.');
          state = isPadding ? 'padding' : 'inside';
          if (isPadding) break;
          zlibInflateReset(stream);
        }
        const status = zlibInflate(stream, Z_NO_FLUSH);
        if (status === Z_STREAM_END) state = 'ended';
        else if (status !== Z_OK && status !== Z_BUF_ERROR)
          throw damage(`The compressed data is damaged: ${stream.msg}.`);
        outputPending = stream.avail_out === 0 && state === 'inside';
        if (stream.avail_out === 0) {
          yield stream.output;
          await this.#context.yieldIfDue();
          newOutput();
        }
      }
    }
    if (state === 'inside') throw cutShort();
    if (stream.next_out > 0) yield stream.output.subarray(0, stream.next_out);
  }
}
