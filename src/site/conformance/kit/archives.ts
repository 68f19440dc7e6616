// Archives are laid out by hand, because a packing library will not write a damaged one or a chosen dialect.
import { crc32 } from 'node:zlib';
import { deflateRaw } from 'pako';
import { bytesOf } from '../../../lib/inputs/scenario.ts';
import type { Entry } from './files.ts';

export const BLOCK = 512;

export interface Member extends Entry {
  mode?: number;
  /** Tar only: the type flag, where `kind` does not say it. For a hard link, `1`, the text is the target. */
  flag?: string;
  /** Tar only: the ustar prefix field. */
  prefix?: string;
}

const modeOf = (member: Member) =>
  member.mode ?? (member.kind === 'symlink' ? 0o777 : member.executable ? 0o755 : 0o644);
const octal = (value: number, digits: number) => value.toString(8).padStart(digits, '0');

function tarBlocks(member: Member): Buffer[] {
  const flag = member.flag ?? { file: '0', symlink: '2', other: '6' }[member.kind ?? 'file'];
  const isLink = flag === '1' || flag === '2';
  const body = Buffer.from(isLink ? [] : bytesOf(member));
  const header = Buffer.alloc(BLOCK);
  header.write(member.path, 0, 100);
  header.write(
    [octal(modeOf(member), 7), octal(0, 7), octal(0, 7), octal(body.length, 11), octal(0, 11)].join('\0'),
    100,
  );
  header.write(' '.repeat(8) + flag, 148);
  if (isLink) header.write(member.text ?? '', 157, 100);
  header.write('ustar\u000000', 257);
  header.write(member.prefix ?? '', 345, 155);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(`${octal(checksum, 6)}\0`, 148);
  return [header, body, Buffer.alloc((BLOCK - (body.length % BLOCK)) % BLOCK)];
}

export const tar = (members: Member[]) => Buffer.concat([...members.flatMap(tarBlocks), Buffer.alloc(2 * BLOCK)]);

export const directory = (path: string): Member => ({ path: `${path}/`, flag: '5', mode: 0o755 });

/** A pax header: `x` for the next member, `g` for the whole archive. A record starts with its own length. */
export function pax(flag: 'x' | 'g', key: string, value: string): Member {
  const record = ` ${key}=${value}\n`;
  const bare = Buffer.byteLength(record);
  const length = bare + String(bare + String(bare).length).length;
  return { path: flag === 'g' ? 'pax_global_header' : 'PaxHeader', flag, text: `${length}${record}` };
}

export const gnuLongName = (path: string): Member => ({ path: '././@LongLink', flag: 'L', text: `${path}\0` });

function littleEndian(width: 2 | 4, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(width * values.length);
  values.forEach((value, index) => bytes.writeUIntLE(value, index * width, width));
  return bytes;
}

const u16 = (...values: number[]) => littleEndian(2, ...values);
const u32 = (...values: number[]) => littleEndian(4, ...values);

/** Without `modes`, members are marked as made on MS-DOS. The layout is that of PKWARE's APPNOTE. */
export function zip(members: Member[], { modes = true, deflate = false, comment = '' } = {}): Buffer {
  const [UTF8_NAMES, FIRST_DAY_OF_1980] = [0x800, 0x21];
  let content = Buffer.alloc(0);
  let listing = Buffer.alloc(0);
  for (const member of members) {
    const name = Buffer.from(member.path);
    const bytes = bytesOf(member);
    const body = deflate ? deflateRaw(bytes) : bytes;
    const facts = [
      u16(20, UTF8_NAMES, deflate ? 8 : 0, 0, FIRST_DAY_OF_1980),
      u32(crc32(bytes), body.length, bytes.length),
      u16(name.length, 0),
    ];
    const mode = (member.kind === 'symlink' ? 0o120000 : 0o100000) + modeOf(member);
    const place = u32(modes ? mode * 2 ** 16 : 0, content.length);
    listing = Buffer.concat([listing, u32(0x02014b50), u16(modes ? 0x314 : 0x14), ...facts, u16(0, 0, 0), place, name]);
    content = Buffer.concat([content, u32(0x04034b50), ...facts, name, body]);
  }
  const end = [u32(0x06054b50), u16(0, 0, members.length, members.length), u32(listing.length, content.length)];
  return Buffer.concat([content, listing, ...end, u16(comment.length), Buffer.from(comment)]);
}

/** A copy with one bit changed. A negative offset counts from the end. */
export function flipped(bytes: Uint8Array, offset: number): Uint8Array {
  return Uint8Array.from(bytes).with(offset, (bytes.at(offset) ?? 0) ^ 1);
}
