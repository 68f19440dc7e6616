// Writes archives byte by byte, so that a test can make ones that no tool would.
import { crc32, deflateRawSync } from 'node:zlib';
import type { MemoryEntry } from '../../../src/lib/index.ts';

export function tarHeader(name: string, { size = 0, type = '0', mode = 0o644, target = '' } = {}) {
  const block = Buffer.alloc(512);
  block.write(name, 0, 100);
  block.write(mode.toString(8).padStart(7, '0'), 100);
  block.write(size.toString(8).padStart(12, '0'), 124);
  block.write(`        ${type}${target}`, 148);
  block.write('ustar\x0000', 257);
  let sum = 0;
  for (let at = 0; at < 512; at++) sum += block[at];
  block.write(`${sum.toString(8).padStart(6, '0')}\0`, 148);
  return block;
}

export function tarMember(name: string, content: string | Uint8Array, fields = {}) {
  const bytes = Buffer.from(content);
  return Buffer.concat([tarHeader(name, { size: bytes.length, ...fields }), bytes, Buffer.alloc(-bytes.length & 511)]);
}

export const TAR_END = Buffer.alloc(1024);

/** An empty file under a GNU long name. */
export const longNamed = (name: string) => Buffer.concat([tarMember('@', name, { type: 'L' }), tarHeader('cut')]);

export function tarOf(entries: readonly MemoryEntry[]) {
  const members = entries.map(({ path, kind, executable, content }) =>
    kind === 'symlink'
      ? tarHeader(path, { type: '2', target: String(content) })
      : tarMember(path, content, { mode: executable ? 0o755 : 0o644 }),
  );
  return Buffer.concat([...members, TAR_END]);
}

/** Little-endian fields, each given as its width and its value. */
function fields(...pairs: [number, number][]) {
  return Buffer.concat(
    pairs.map(([width, value]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, width);
      return bytes;
    }),
  );
}

type ZipMember = MemoryEntry & { rawName?: Buffer; unicodeName?: string; packed?: Buffer };

export function zipOf(entries: readonly ZipMember[], { host = 3, comment = '' } = {}) {
  const [locals, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const { path, kind, executable, content, rawName = Buffer.from(path), unicodeName, ...given } of entries) {
    const [bytes, second] = [Buffer.from(content), Buffer.from(unicodeName ?? '')];
    const packed = given.packed ?? deflateRawSync(bytes);
    const extra = unicodeName
      ? Buffer.concat([fields([2, 0x7075], [2, second.length + 5], [1, 1], [4, crc32(rawName)]), second])
      : Buffer.alloc(0);
    const shared = Buffer.concat([
      fields([2, 20], [2, 0], [2, 8], [4, 0], [4, crc32(bytes)], [4, packed.length], [4, bytes.length]),
      fields([2, rawName.length], [2, extra.length]),
    ]);
    const mode = kind === 'symlink' ? 0o120777 : executable ? 0o100755 : 0o100644;
    const place = fields([6, 0], [2, 0], [2, mode], [4, offset]);
    directory.push(fields([4, 0x02014b50], [1, 20], [1, host]), shared, place, rawName, extra);
    const local = Buffer.concat([fields([4, 0x04034b50]), shared, rawName, extra, packed]);
    locals.push(local);
    offset += local.length;
  }
  const [listing, { length }] = [Buffer.concat(directory), entries];
  const end = fields([4, 0x06054b50], [4, 0], [2, length], [2, length], [4, listing.length], [4, offset]);
  return Buffer.concat([...locals, listing, end, fields([2, comment.length]), Buffer.from(comment)]);
}
