// Unpacks a zip's members, and checks each against its stated length and checksum.
import { createCRC32 } from 'hash-wasm';
import type { ByteArray, Chunks } from '../../encoding/bytes.ts';
import { BUFFER_BYTES } from '../../limits.ts';
import type { RunContext } from '../../run-context.ts';
import { quote } from '../../wording.ts';
import { isUnreadable, type Bytes, type FileHash, type PackedFile, type PlatformInflater } from '../input.ts';
import { hashContent, streamedContent } from '../tree.ts';
import { Inflater } from './inflate.ts';
import { damage } from './member.ts';
import { streamRange, withProgress, type Reader } from './reader.ts';
import { inflate } from './unpack.ts';
import type { ZipEntry } from './zip-directory.ts';

export const brokenMember = (entry: ZipEntry, fault: string) =>
  damage(`The zip’s member ${quote(entry.name)} ${fault}.`);

type Crc32 = PlatformInflater['crc32'];

async function portableCrc32(): Promise<Crc32> {
  const engine = await createCRC32();
  return (chunk, before) => {
    if (before === undefined) engine.init();
    const state = engine.update(chunk).save();
    const crc = parseInt(engine.digest('hex'), 16);
    engine.load(state);
    return crc;
  };
}

const isStored = (entry: ZipEntry) => entry.method === 0 || entry.packedSize === 0;
const isSmall = (entry: ZipEntry) => Math.max(entry.size, entry.packedSize) <= BUFFER_BYTES;

interface Deferred extends PackedFile {
  entry: ZipEntry;
  use?: (hash: FileHash) => void;
}

export class ZipContent {
  readonly #bytes: Bytes;
  readonly #context: RunContext;
  readonly #inflater: Inflater;
  #crc32: Crc32 | undefined;
  readonly #deferred: Deferred[] = [];

  constructor(bytes: Bytes, context: RunContext) {
    this.#bytes = bytes;
    this.#context = context;
    this.#inflater = new Inflater('deflate', context);
    this.#crc32 = bytes.inflater?.crc32;
  }

  /** The content of the member whose data `reader` is at. */
  stream(entry: ZipEntry, reader: Reader): AsyncGenerator<ByteArray> {
    const { inflater, isSequential } = this.#bytes;
    if (inflater && !isStored(entry) && isSmall(entry)) return this.#whole(entry, reader, inflater);
    if (isStored(entry) || !inflater || isSequential) return this.#portable(entry, reader.pieces(entry.packedSize));
    const start = reader.position;
    const open = () => streamRange(withProgress(this.#bytes, this.#context), start, entry.packedSize);
    return this.#checked(entry, inflate('deflate', open, inflater, this.#context));
  }

  async *#whole(entry: ZipEntry, reader: Reader, inflater: PlatformInflater): AsyncGenerator<ByteArray> {
    const packed = await reader.take(entry.packedSize);
    let content: Chunks;
    try {
      content = [inflater.inflateWhole(packed, entry)];
    } catch {
      content = this.#portable(entry, [packed]);
    }
    yield* content;
  }

  #portable(entry: ZipEntry, packed: Chunks) {
    return this.#checked(entry, isStored(entry) ? packed : this.#inflater.inflate(packed, entry.size));
  }

  async *#checked(entry: ZipEntry, chunks: Chunks): AsyncGenerator<ByteArray> {
    const crc32 = (this.#crc32 ??= await portableCrc32());
    let size = 0;
    let crc: number | undefined;
    for await (const chunk of chunks) {
      if ((size += chunk.length) > entry.size) break;
      crc = crc32(chunk, crc);
      yield chunk;
    }
    if (size !== entry.size) throw brokenMember(entry, 'does not have its stated length');
    if ((crc ?? 0) !== entry.crc) throw brokenMember(entry, 'does not have its stated checksum');
  }

  /** Whether the platform can check and hash this member together with many others, on all its cores. */
  canDefer(entry: ZipEntry): boolean {
    return isSmall(entry) && !isStored(entry) && this.#bytes.hashPacked !== undefined;
  }

  defer(entry: ZipEntry, start: number, use?: Deferred['use']) {
    this.#deferred.push({ entry, use, start, packedSize: entry.packedSize, size: entry.size, crc: entry.crc });
  }

  /** Checks and hashes the deferred members. One that the platform does not accept is read here, to say why. */
  async finish() {
    const [context, members] = [this.#context, this.#deferred.splice(0)];
    if (members.length === 0) return;
    context.expect({ files: members.length });
    const hashes = await this.#bytes.hashPacked?.(members, context);
    for (const [index, { entry, start, use }] of members.entries()) {
      let hash = hashes?.[index];
      if (!hash || isUnreadable(hash)) {
        const open = () => this.#portable(entry, streamRange(this.#bytes, start, entry.packedSize));
        hash = await hashContent(streamedContent(entry.size, open), context);
      }
      use?.(hash);
    }
  }
}
