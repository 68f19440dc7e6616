import { isAllZero, type ByteArray } from '../../encoding/bytes.ts';
import { unchecked } from '../../rules/check.ts';
import { Refusal, refuseTreePastLimits } from '../../run-context.ts';
import { quote } from '../../wording.ts';
import { streamedContent } from '../tree.ts';
import { cutShort, damage, decodeName, unsupported, type Member } from './member.ts';
import type { Reader } from './reader.ts';
import { beforeNul, BLOCK, parseHeader, parsePax, paxSize, type TarHeader } from './tar-header.ts';

/** Room for a pax header with long names and extended attributes. */
const EXTENSION_BYTES = 2 ** 24;
/** Writers emit at most one each of: global header, pax header, long name, long link target. */
const EXTENSIONS_IN_A_ROW = 16;

const KINDS: Partial<Record<string, Member['kind']>> = {
  0: 'file',
  1: 'hardlink',
  2: 'symlink',
  3: 'other',
  4: 'other',
  5: 'folder',
  6: 'other',
  7: 'file',
};

const padded = (size: number) => Math.ceil(size / BLOCK) * BLOCK;

type Overrides = Partial<Pick<TarHeader, 'name' | 'linkTarget' | 'size'>>;

function overridesIn(type: string, data: ByteArray): Overrides {
  if (type === 'L') return { name: beforeNul(data) };
  if (type === 'K') return { linkTarget: beforeNul(data) };
  const overrides: Overrides = {};
  for (const [key, value] of parsePax(data)) {
    if (key.startsWith('GNU.sparse.')) throw unsupported('holds a sparse file');
    if (key === 'path') overrides.name = value;
    if (key === 'linkpath') overrides.linkTarget = value;
    if (key === 'size') overrides.size = paxSize(value);
  }
  if (type === 'g' && Object.keys(overrides).length > 0) throw unsupported('renames or resizes all members at once');
  return overrides;
}

/** The next member's header with its extensions applied, or undefined at the first block of zeros. */
async function readHeader(reader: Reader): Promise<TarHeader | undefined> {
  let overrides: Overrides = {};
  for (let extensions = 0; extensions <= EXTENSIONS_IN_A_ROW; extensions++) {
    const block = await reader.take(BLOCK);
    if (isAllZero(block)) {
      if (Object.keys(overrides).length > 0) throw damage('The tar ends where a member should start.');
      return undefined;
    }
    const header = parseHeader(block, reader.position - BLOCK);
    if (!'xgLK'.includes(header.type)) return { ...header, ...overrides };
    if (header.size > EXTENSION_BYTES)
      throw new Refusal(unchecked('input.limit', 'A header in the tar is larger than the limit of 16 MiB.'));
    const more = overridesIn(header.type, (await reader.take(padded(header.size))).slice(0, header.size));
    // Tools disagree on which of two long names counts, so each would unpack another tree.
    if (Object.keys(more).some((key) => key in overrides))
      throw damage('A member of the tar has two extended headers that compete.');
    overrides = { ...overrides, ...more };
  }
  throw damage('The tar has a run of extended headers that belong to no member.');
}

/** Two blocks of zeros end a tar. Anything but zeros after them is content that some tools unpack and others do not. */
async function checkEnd(reader: Reader) {
  const firstZeroBlockEnd = reader.position;
  for await (const piece of reader.rest()) {
    if (!isAllZero(piece)) throw damage('Other data follows the end of the tar.');
    refuseTreePastLimits(0, reader.position - firstZeroBlockEnd);
  }
  if (reader.position === firstZeroBlockEnd || reader.position % BLOCK !== 0) throw cutShort();
}

function memberOf({ name: rawName, linkTarget, type, mode, size }: TarHeader, reader: Reader): Member {
  const name = decodeName(rawName);
  const kind = type === '0' && name.endsWith('/') ? 'folder' : KINDS[type];
  if (!kind) throw unsupported(type === 'S' ? 'holds a sparse file' : `has a member of type ${JSON.stringify(type)}`);
  const executable = (mode & 0o111) !== 0;
  if (kind === 'file') {
    return { name, kind, executable, size, read: async () => reader.take(size), stream: () => reader.pieces(size) };
  }
  // Some tools skip that many bytes and others read them as further members.
  if (size > 0 && type !== '5') throw damage(`The tar gives content to ${quote(name)}, which is no file.`);
  const content = kind === 'symlink' ? linkTarget.slice() : new Uint8Array();
  const sameAs = kind === 'hardlink' ? decodeName(linkTarget) : undefined;
  return { name, kind, executable, sameAs, ...streamedContent(content.length, () => [content]) };
}

export async function* tarMembers(reader: Reader): AsyncGenerator<Member> {
  try {
    for (let header = await readHeader(reader); header; header = await readHeader(reader)) {
      const member = memberOf(header, reader);
      const end = reader.position + (member.kind === 'file' ? padded(member.size) : 0);
      yield member;
      await reader.skipTo(end);
    }
    await checkEnd(reader);
  } finally {
    await reader.close();
  }
}
