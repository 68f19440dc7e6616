import { collect, concatBytes, type ByteArray } from '../../encoding/bytes.ts';
import type { RunContext } from '../../run-context.ts';
import type { Bytes } from '../input.ts';
import { cutShort } from './member.ts';

/** Starting a new stream costs about as much as reading this many bytes. */
const WORTH_SEEKING = 4 * 2 ** 20;

/** Reads a stream from front to back in pieces of any size. Running out of bytes is damage. */
export class Reader {
  position = 0;
  #chunks: AsyncIterator<ByteArray>;
  #buffered: ByteArray = new Uint8Array();
  readonly #seekable: Bytes | undefined;

  constructor(source: Bytes | AsyncIterable<ByteArray>) {
    this.#seekable = 'stream' in source && !source.isSequential ? source : undefined;
    this.#chunks = ('stream' in source ? source.stream() : source)[Symbol.asyncIterator]();
  }

  #consume(most: number): ByteArray {
    const piece = this.#buffered.subarray(0, most);
    this.#buffered = this.#buffered.subarray(piece.length);
    this.position += piece.length;
    return piece;
  }

  /** Up to `most` bytes, and none only at the end. */
  async next(most = Infinity): Promise<ByteArray> {
    while (this.#buffered.length === 0) {
      const chunk = await this.#chunks.next();
      // A borrowed chunk is detached by now, even an empty rest of it.
      this.#buffered = chunk.done ? new Uint8Array() : chunk.value;
      if (chunk.done) break;
    }
    return this.#consume(most);
  }

  /** Where the source reuses its buffer, the bytes last only until the next read. */
  take(length: number): ByteArray | Promise<ByteArray> {
    return length <= this.#buffered.length ? this.#consume(length) : this.#gather(length);
  }

  async #gather(length: number): Promise<ByteArray> {
    const [whole, start] = [new Uint8Array(length), this.position];
    for await (const piece of this.pieces(length)) whole.set(piece, this.position - piece.length - start);
    return whole;
  }

  /** Up to `length` bytes from the front, which stay to be read. */
  async peek(length: number): Promise<ByteArray> {
    while (this.#buffered.length < length) {
      const held = (this.#buffered = this.#buffered.slice());
      const chunk = await this.#chunks.next();
      if (chunk.done) break;
      this.#buffered = held.length ? concatBytes([held, chunk.value]) : chunk.value;
    }
    return this.#buffered.subarray(0, length);
  }

  async *rest(): AsyncGenerator<ByteArray> {
    for (let piece = await this.next(); piece.length > 0; piece = await this.next()) yield piece;
  }

  async *pieces(length: number): AsyncGenerator<ByteArray> {
    for (const end = this.position + length; this.position < end;) {
      const piece = await this.next(end - this.position);
      if (piece.length === 0) throw cutShort();
      yield piece;
    }
  }

  async skipTo(position: number) {
    if (this.#seekable && position - this.position - this.#buffered.length > WORTH_SEEKING) {
      if (position > this.#seekable.size) throw cutShort();
      await this.close();
      this.#chunks = this.#seekable.stream(position)[Symbol.asyncIterator]();
      this.#buffered = new Uint8Array();
      this.position = position;
    }
    while (this.position < position) if ((await this.next(position - this.position)).length === 0) throw cutShort();
  }

  async close() {
    await this.#chunks.return?.();
  }
}

export const readRange = (bytes: Bytes, start: number, length: number) => collect(streamRange(bytes, start, length));

export async function* streamRange(bytes: Bytes, start: number, length: number): AsyncGenerator<ByteArray> {
  const reader = new Reader(bytes.stream(start));
  try {
    yield* reader.pieces(length);
  } finally {
    await reader.close();
  }
}

/** The same bytes, reporting how far through them the reading is. */
export function withProgress(bytes: Bytes, context: RunContext): Bytes {
  return {
    ...bytes,
    async *stream(start = 0) {
      let position = start;
      for await (const chunk of bytes.stream(start)) {
        context.reach(position / bytes.size);
        position += chunk.length;
        yield chunk;
      }
    },
  };
}
