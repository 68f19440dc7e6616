import type { ByteArray, Chunks } from '../../encoding/bytes.ts';
import type { RunContext } from '../../run-context.ts';
import type { Compression, PlatformInflater } from '../input.ts';
import { Inflater } from './inflate.ts';

/**
 * Inflates with the platform's inflater where there is one. Whatever that does not accept is read again by the portable
 * one, which alone refuses, so a damaged archive gets the same answer everywhere.
 */
export async function* inflate(
  format: Compression,
  open: () => Chunks,
  platform: PlatformInflater | undefined,
  context: RunContext,
): AsyncGenerator<ByteArray> {
  let delivered = 0;
  if (platform) {
    try {
      for await (const chunk of platform.inflate(format, open())) {
        context.signal?.throwIfAborted();
        delivered += chunk.length;
        yield chunk;
      }
      return;
    } catch (error) {
      context.rethrowUnlessReadFailure(error);
    }
  }
  yield* withoutFirst(delivered, new Inflater(format, context).inflate(open()));
}

export async function* withoutFirst(length: number, chunks: Chunks): AsyncGenerator<ByteArray> {
  let toSkip = length;
  for await (const chunk of chunks) {
    if (toSkip < chunk.length) yield chunk.subarray(Math.max(0, toSkip));
    toSkip -= chunk.length;
  }
}
