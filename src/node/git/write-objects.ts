// Writes Git objects into a folder of our own, in the forms of gitformat-pack(5). Git itself would make a file for each
// object, which for thousands takes several times as long as hashing them.
import { createHash } from 'node:crypto';
import { existsSync, renameSync, writeFileSync, writevSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { withFile } from '../disk/file.ts';
import { cannotWrite } from '../system-errors.ts';

const TYPES = { commit: 1, tree: 2, blob: 3 };
/** It bounds the memory that is held, and keeps each offset within the index's 32 bits. */
const MOST_PACK_BYTES = 2 ** 24;

/** Stores an object, and returns its id. */
export type WriteObject = (type: keyof typeof TYPES, content: Uint8Array) => string;

/** `sampleId` is any id of the repository, whose length shows its hash function. */
const hasherLike = (sampleId: string) => createHash(sampleId.length === 40 ? 'sha1' : 'sha256');

function uint32(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, at) => bytes.writeUInt32BE(value, 4 * at));
  return bytes;
}

/** The type and four bits of the size, then seven bits to a byte. The top bit says that another byte follows. */
function entryHeader(type: keyof typeof TYPES, size: number): Buffer {
  const bytes = [(TYPES[type] << 4) | (size % 16)];
  for (let rest = Math.floor(size / 16); rest > 0; rest = Math.floor(rest / 128)) bytes.push(rest % 128);
  return Buffer.from(bytes.map((byte, at) => (at < bytes.length - 1 ? byte | 0x80 : byte)));
}

function withChecksum(parts: readonly Buffer[], sampleId: string) {
  const hasher = hasherLike(sampleId);
  for (const part of parts) hasher.update(part);
  const checksum = hasher.digest();
  return { parts: [...parts, checksum], checksum };
}

/** The index is of version 1, which needs no CRC. It is written last, since Git sees a pack by its index. */
function writePack(folder: string, entries: ReadonlyMap<string, Buffer[]>) {
  const ids = [...entries.keys()].sort();
  const [sampleId] = ids;
  if (sampleId === undefined) return;
  const parts: Buffer[] = [Buffer.from('PACK'), uint32(2, ids.length)];
  const rows: Buffer[] = [];
  const fanOut = new Array<number>(256).fill(0);
  let offset = 12;
  for (const [at, id] of ids.entries()) {
    const entry = entries.get(id) ?? [];
    parts.push(...entry);
    rows.push(uint32(offset), Buffer.from(id, 'hex'));
    fanOut.fill(at + 1, parseInt(id.slice(0, 2), 16));
    for (const part of entry) offset += part.length;
  }
  const pack = withChecksum(parts, sampleId);
  const index = withChecksum([uint32(...fanOut), ...rows, pack.checksum], sampleId);
  const stem = join(folder, 'pack', `pack-${pack.checksum.toString('hex')}`);
  // The name says what it holds, so one that is there already is the same, and Git may have it open.
  if (existsSync(`${stem}.idx`)) return;
  try {
    // Joining the parts would copy every byte once more. A short write gives no error, so it is repeated in a way that does.
    const written = withFile(`${stem}.pack`, 'w', (file) => writevSync(file, pack.parts));
    if (written < offset + pack.checksum.length) writeFileSync(`${stem}.pack`, Buffer.concat(pack.parts));
    writeFileSync(`${stem}.part`, Buffer.concat(index.parts));
    renameSync(`${stem}.part`, `${stem}.idx`);
  } catch (error) {
    throw cannotWrite(stem, error);
  }
}

/** Calls `use` with a writer. The objects can be read once this has resolved. */
export async function writeObjects<Result>(
  folder: string,
  sampleId: string,
  use: (write: WriteObject) => Result | Promise<Result>,
): Promise<Result> {
  const entries = new Map<string, Buffer[]>();
  let size = 0;
  const result = await use((type, content) => {
    const id = hasherLike(sampleId).update(`${type} ${content.length}\0`).update(content).digest('hex');
    const stored = deflateSync(content, { level: 0, chunkSize: content.length + 1024 });
    entries.set(id, [entryHeader(type, content.length), stored]);
    size += content.length;
    if (size > MOST_PACK_BYTES) {
      writePack(folder, entries);
      entries.clear();
      size = 0;
    }
    return id;
  });
  writePack(folder, entries);
  return result;
}
