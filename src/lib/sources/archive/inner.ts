// An archive inside another, as CI systems wrap what a job uploads.
import { collect, type ByteArray } from '../../encoding/bytes.ts';
import { BUFFER_BYTES } from '../../limits.ts';
import { joinPath } from '../../paths.ts';
import { RunContext } from '../../run-context.ts';
import type { Bytes, FileInput } from '../input.ts';
import type { Catalogue, Stored } from './catalogue.ts';
import { isArchiveName } from './formats.ts';
import { membersOf } from './open.ts';
import { withoutFirst } from './unpack.ts';

export interface InnerArchive {
  path: string;
  input: FileInput;
}

export const isFinderFile = (path: string) => /^__MACOSX\/|(^|\/)(\._[^/]*|\.DS_Store)$/.test(path);

async function* streamMember(outer: Bytes, stored: Stored, start: number): AsyncGenerator<ByteArray> {
  let position = 0;
  for await (const member of await membersOf(outer, new RunContext(), false)) {
    if (position++ < stored.position) continue;
    if (member.name !== stored.name || member.size !== stored.size) break;
    yield* withoutFirst(start, member.stream());
    return;
  }
  throw new Error('The archive changed while it was being read.');
}

/**
 * The member's end is unpacked once and kept, since a zip is read from there several times. Whatever lies before that is
 * unpacked again for each reading, so memory stays flat.
 */
export function memberBytes(outer: Bytes, stored: Stored): Bytes {
  const { size } = stored;
  const endStart = Math.max(0, size - BUFFER_BYTES);
  let end = endStart === 0 ? stored.kept : undefined;
  async function* stream(start = 0) {
    if (start < endStart) yield* streamMember(outer, stored, start);
    else yield (end ??= await collect(streamMember(outer, stored, endStart))).subarray(start - endStart);
  }
  return { size, stream, read: () => collect(stream()), isSequential: true, inflater: outer.inflater };
}

export function onlyArchiveIn(outer: FileInput, catalogue: Catalogue): InnerArchive | undefined {
  let path: string | undefined;
  for (const each of catalogue.paths()) {
    if (isFinderFile(each)) continue;
    if (path !== undefined) return undefined;
    path = each;
  }
  const stored = catalogue.get(path ?? '');
  if (!path || !isArchiveName(path) || stored?.kind !== 'file') return undefined;
  const bytes = memberBytes(outer.bytes, stored);
  return { path, input: { type: 'file', name: joinPath(outer.name, path), bytes } };
}
