import type { ByteArray } from '../../encoding/bytes.ts';
import { Refusal, type RunContext } from '../../run-context.ts';
import type { Bytes, FileHash } from '../input.ts';
import { streamedContent } from '../tree.ts';
import { damage, type Member } from './member.ts';
import { Reader, withProgress } from './reader.ts';
import { brokenMember, ZipContent } from './zip-content.ts';
import { fieldsOf, IN_ZIP64, readZipDirectory, type ZipEntry } from './zip-directory.ts';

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

/** With `checkAll`, members that the caller does not read are unpacked all the same, for their checksums. */
export async function* zipMembers(bytes: Bytes, context: RunContext, checkAll: boolean): AsyncGenerator<Member> {
  const { entries, offset: directoryOffset } = await readZipDirectory(bytes);
  const [contents, reader] = [new ZipContent(bytes, context), new Reader(withProgress(bytes, context))];
  if ((entries[0]?.offset ?? directoryOffset) !== 0)
    throw damage('The zip starts with data that belongs to no member.');
  try {
    for (const [index, entry] of entries.entries()) {
      const { hasDescriptor } = await readLocalHeader(reader, entry);
      const dataEnd = reader.position + entry.packedSize;
      const gap = (entries[index + 1]?.offset ?? directoryOffset) - dataEnd;
      if (gap < 0) throw brokenMember(entry, 'overlaps the next one');
      if (gap > 0 && !hasDescriptor) throw brokenMember(entry, 'is followed by data that the directory does not list');

      const asked: { stream?: AsyncGenerator<ByteArray>; use?: (hash: FileHash) => void } = {};
      const open = () => (asked.stream = contents.stream(entry, reader));
      const hashLater = checkAll && contents.canDefer(entry) ? (use: typeof asked.use) => (asked.use = use) : undefined;
      const { name, kind, executable, size } = entry;
      yield { name, kind, executable, hashLater, ...streamedContent(size, open) };
      if (checkAll && !asked.stream) {
        if (hashLater) contents.defer(entry, reader.position, asked.use);
        else for await (const chunk of open()) context.advance(0, chunk.length);
      }
      await reader.skipTo(dataEnd);
      if (hasDescriptor) await checkDescriptor(reader, entry, gap);
    }
    await contents.finish();
  } catch (error) {
    // Damage in an earlier member is named first.
    if (error instanceof Refusal) await contents.finish();
    throw error;
  } finally {
    await reader.close();
  }
}
