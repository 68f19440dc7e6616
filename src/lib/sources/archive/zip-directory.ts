// A zip's central directory. Offsets are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.
import { exactText, type ByteArray } from '../../encoding/bytes.ts';
import { LIMITS } from '../../limits.ts';
import { refuseTreePastLimits } from '../../run-context.ts';
import { quote } from '../../wording.ts';
import type { Bytes } from '../input.ts';
import { damage, unsupported, type Member } from './member.ts';
import { Reader, readRange } from './reader.ts';

export interface ZipEntry extends Pick<Member, 'name' | 'kind' | 'executable' | 'size'> {
  rawName: ByteArray;
  method: number;
  crc: number;
  packedSize: number;
  /** Of the local header. */
  offset: number;
}

/** Little-endian numbers. A `DataView` for each header would cost more than reading it. */
export function fieldsOf(bytes: ByteArray) {
  const u16 = (at: number) => (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8);
  const u32 = (at: number) => u16(at) + u16(at + 2) * 2 ** 16;
  return { u16, u32, u64: (at: number) => u32(at) + u32(at + 4) * 2 ** 32 };
}

const END_BYTES = 22;
const LOCATOR_BYTES = 20;
export const IN_ZIP64 = 0xffffffff;
const brokenDirectory = () => damage('The zip’s directory is damaged.');

/** The end record with the longest comment, and the zip64 locator before it. */
const LONGEST_END = LOCATOR_BYTES + END_BYTES + 0xffff;

/** Where the zeros at the end begin: `bsdtar` pads a zip that it writes to a pipe. Zero if all from `start` are zeros. */
async function paddingStart(bytes: Bytes, start: number): Promise<number> {
  let [position, found] = [start, 0];
  for await (const chunk of bytes.stream(start)) {
    let end = chunk.length;
    while (end > 0 && chunk[end - 1] === 0) end--;
    if (end > 0) found = position + end;
    position += chunk.length;
  }
  return found;
}

async function readEnd(bytes: Bytes) {
  const padding = (await paddingStart(bytes, Math.max(0, bytes.size - LONGEST_END))) || (await paddingStart(bytes, 0));
  const tailStart = Math.max(0, padding - LONGEST_END);
  // The end record itself may end in zeros.
  const tail = await readRange(bytes, tailStart, Math.min(bytes.size, padding + LONGEST_END) - tailStart);
  const { u16, u32, u64 } = fieldsOf(tail);
  const endOf = (record: number) => record + END_BYTES + u16(record + 20);
  let at = tail.length - END_BYTES;
  while (at >= 0 && (u32(at) !== 0x06054b50 || endOf(at) < padding - tailStart || endOf(at) > tail.length)) at--;
  if (at < 0) throw damage('The zip has no end record. It was cut short, or other data follows it.');
  if (u16(at + 4) % 0xffff !== 0) throw unsupported('is one part of a split zip');
  const comment = exactText(tail.subarray(at + END_BYTES, endOf(at))) ?? '';
  if (at < LOCATOR_BYTES || u32(at - LOCATOR_BYTES) !== 0x07064b50) {
    return { comment, count: u16(at + 10), size: u32(at + 12), offset: u32(at + 16), end: tailStart + at };
  }
  const end = u64(at - LOCATOR_BYTES + 8);
  if (end > bytes.size) throw brokenDirectory();
  const zip64 = fieldsOf(await readRange(bytes, end, 56));
  if (zip64.u32(0) !== 0x06064b50) throw brokenDirectory();
  return { comment, count: zip64.u64(32), size: zip64.u64(40), offset: zip64.u64(48), end };
}

function extraField(extra: ByteArray, id: number): ByteArray | undefined {
  const { u16 } = fieldsOf(extra);
  for (let at = 0; at + 4 <= extra.length; at += 4 + u16(at + 2)) {
    if (u16(at) === id) return extra.subarray(at + 4, at + 4 + u16(at + 2));
  }
  return undefined;
}

/** Replaces each value that did not fit in 32 bits by the next one in the zip64 extra field. */
function widener(extra: ByteArray): (value: number) => number {
  let used = 0;
  return (value) => {
    if (value !== IN_ZIP64) return value;
    const wide = extraField(extra, 0x0001);
    if (!wide || (used += 8) > wide.length) throw brokenDirectory();
    return fieldsOf(wide).u64(used - 8);
  };
}

/** The upper half of code page 437, zip's encoding for names that are not UTF-8. `TextDecoder` does not have it. */
const CP437 =
  'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0';

const asciiOutline = (name: string) => name.replace(/[?\u0080-\uffff]+/g, '?');

function nameOf(rawName: ByteArray, extra: ByteArray): string {
  const unicodePath = extraField(extra, 0x7075);
  const plain =
    exactText(rawName) ?? Array.from(rawName, (byte) => CP437[byte - 0x80] ?? String.fromCharCode(byte)).join('');
  const unicode = unicodePath && exactText(unicodePath.subarray(5));
  if (!unicode) return plain;
  // Tools disagree on which name to unpack under, so the second may only spell out what ASCII cannot.
  if (asciiOutline(plain) === asciiOutline(unicode)) return unicode;
  const both = `both ${quote(plain)} and ${quote(unicode)}`;
  // Outside ASCII the cause may be a code page, which is no damage.
  throw /^[ -~]*$/.test(plain + unicode)
    ? damage(`A member of the zip is named ${both}.`)
    : unsupported(`has a member that is named ${both}`);
}

const UNIX_HOSTS = [3, 19];
/** Unpackers tell a folder by the slash that ends its name, whatever its mode says. */
const FILE_TYPES: Partial<Record<number, Member['kind']>> = { 0: 'file', 0o10: 'file', 0o12: 'symlink', 0o04: 'file' };

async function readEntry(reader: Reader, madeByGit: boolean): Promise<ZipEntry> {
  const { u16, u32 } = fieldsOf(await reader.take(46));
  if (u32(0) !== 0x02014b50) throw brokenDirectory();
  const variable = await reader.take(u16(28) + u16(30) + u16(32));
  const [rawName, extra] = [variable.slice(0, u16(28)), variable.subarray(u16(28), u16(28) + u16(30))];
  if (u16(8) & 1) throw unsupported('is encrypted');
  if (u16(10) !== 0 && u16(10) !== 8) throw unsupported(`uses zip compression method ${u16(10)}`);

  const isUnix = UNIX_HOSTS.includes(u16(4) >> 8);
  const mode = isUnix ? u16(40) : 0;
  // Windows PowerShell 5 writes backslashes between folders.
  const isWindows = !isUnix && !madeByGit;
  const name = isWindows ? nameOf(rawName, extra).replaceAll('\\', '/') : nameOf(rawName, extra);
  if (isWindows && /^[a-z]:\//i.test(name)) throw damage(`The member ${quote(name)} has an absolute path.`);
  const widen = widener(extra);
  return {
    name,
    rawName,
    kind: name.endsWith('/') ? 'folder' : (FILE_TYPES[mode >> 12] ?? 'other'),
    // Git gives a mode only to executables and links.
    executable: mode || madeByGit ? (mode & 0o111) !== 0 : undefined,
    method: u16(10),
    crc: u32(16),
    size: widen(u32(24)),
    packedSize: widen(u32(20)),
    offset: widen(u32(42)),
  };
}

/** The entries in the order of their data, and where the directory starts. */
export async function readZipDirectory(bytes: Bytes) {
  const { comment, count, size, offset, end } = await readEnd(bytes);
  if (offset + size !== end) throw brokenDirectory();
  if (count > 2 * LIMITS.treeFiles) refuseTreePastLimits(count, 0);
  const madeByGit = /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(comment);
  const entries: ZipEntry[] = [];
  const reader = new Reader(bytes.stream(offset));
  try {
    for (let files = 0, unpacked = 0; entries.length < count;) {
      const entry = await readEntry(reader, madeByGit);
      entries.push(entry);
      refuseTreePastLimits((files += Number(entry.kind !== 'folder')), (unpacked += entry.size));
    }
    if (reader.position !== size) throw brokenDirectory();
  } finally {
    await reader.close();
  }
  return { entries: entries.sort((a, b) => a.offset - b.offset), offset };
}
