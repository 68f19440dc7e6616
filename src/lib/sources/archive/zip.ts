import { createCRC32, type IHasher } from 'hash-wasm';
import type { ByteArray } from '../../encoding/bytes.ts';
import { quote } from '../../wording.ts';
import type { RunContext } from '../../run-context.ts';
import type { Bytes } from '../input.ts';
import { streamedContent } from '../tree.ts';
import { Inflater } from './inflate.ts';
import { damage, type Member } from './member.ts';
import { Reader, withProgress } from './reader.ts';
import { fieldsOf, IN_ZIP64, readZipDirectory, type ZipEntry } from './zip-directory.ts';

const brokenMember = (entry: ZipEntry, fault: string) => damage(`The zip’s member ${quote(entry.name)} ${fault}.`);

/** Streaming unpackers go by the local header and others by the directory, so the two must agree. */
async function readLocalHeader(reader: Reader, entry: ZipEntry): Promise<{ hasDescriptor: boolean }> {
  const { u16, u32 } = fieldsOf(await reader.take(30));
  if (u32(0) !== 0x04034b50) throw brokenMember(entry, 'has a damaged header');
  const name = (await reader.take(u16(26) + u16(28))).subarray(0, u16(26));
  const hasDescriptor = (u16(6) & 8) !== 0;
  const sizeAgrees = (local: number, central: number) => local === central || local === IN_ZIP64;
  const agrees =
    u16(8) === entry.method &&
    (u16(6) & 1) === 0 &&
    name.length === entry.rawName.length &&
    name.every((byte, index) => byte === entry.rawName[index]) &&
    (hasDescriptor ||
      (u32(14) === entry.crc && sizeAgrees(u32(18), entry.packedSize) && sizeAgrees(u32(22), entry.size)));
  if (!agrees) throw brokenMember(entry, 'has a header that disagrees with the directory');
  return { hasDescriptor };
}

/** A data descriptor repeats the CRC and both sizes, in 32 or 64 bits, with or without a signature in front. */
async function checkDescriptor(reader: Reader, entry: ZipEntry, length: number) {
  if (![12, 16, 20, 24].includes(length)) throw brokenMember(entry, 'has a damaged data descriptor');
  const { u32, u64 } = fieldsOf((await reader.take(length)).subarray(length % 8 === 0 ? 4 : 0));
  const [packedSize, size] = length > 16 ? [u64(4), u64(12)] : [u32(4), u32(8)];
  // macOS's Archive Utility keeps 32-bit sizes even where they overflow.
  if (u32(0) !== entry.crc || packedSize >>> 0 !== entry.packedSize >>> 0 || size >>> 0 !== entry.size >>> 0) {
    throw brokenMember(entry, 'has a data descriptor that disagrees with the directory');
  }
}

async function* unpack(reader: Reader, entry: ZipEntry, inflater: Inflater, crc: IHasher): AsyncGenerator<ByteArray> {
  const packed = reader.pieces(entry.packedSize);
  let size = 0;
  crc.init();
  for await (const chunk of entry.method === 0 || entry.packedSize === 0
    ? packed
    : inflater.inflate(packed, entry.size)) {
    if ((size += chunk.length) > entry.size) break;
    crc.update(chunk);
    yield chunk;
  }
  if (size !== entry.size) throw brokenMember(entry, 'does not have its stated length');
  if (parseInt(crc.digest('hex'), 16) !== entry.crc) throw brokenMember(entry, 'does not have its stated checksum');
}

/** With `checkAll`, members that the caller does not read are unpacked all the same, for their checksums. */
export async function* zipMembers(bytes: Bytes, context: RunContext, checkAll: boolean): AsyncGenerator<Member> {
  const { entries, offset: directoryOffset } = await readZipDirectory(bytes);
  const [inflater, crc, reader] = [
    new Inflater('deflate', context),
    await createCRC32(),
    new Reader(withProgress(bytes, context)),
  ];
  if ((entries[0]?.offset ?? directoryOffset) !== 0)
    throw damage('The zip starts with data that belongs to no member.');
  try {
    for (const [index, entry] of entries.entries()) {
      const { hasDescriptor } = await readLocalHeader(reader, entry);
      const dataEnd = reader.position + entry.packedSize;
      const gap = (entries[index + 1]?.offset ?? directoryOffset) - dataEnd;
      if (gap < 0) throw brokenMember(entry, 'overlaps the next one');
      if (gap > 0 && !hasDescriptor) throw brokenMember(entry, 'is followed by data that the directory does not list');

      let content: AsyncGenerator<ByteArray> | undefined;
      const open = () => (content = unpack(reader, entry, inflater, crc));
      const { name, kind, executable, size } = entry;
      yield { name, kind, executable, ...streamedContent(size, open) };
      if (checkAll && !content) for await (const chunk of open()) context.advance(0, chunk.length);
      await reader.skipTo(dataEnd);
      if (hasDescriptor) await checkDescriptor(reader, entry, gap);
    }
  } finally {
    await reader.close();
  }
}
