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

const FINDER_FILE = /^__MACOSX\/|(^|\/)(\._[^/]*|\.DS_Store)$/;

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

/** A small member is unpacked once and kept. A large one is unpacked again for each reading, so memory stays flat. */
function memberBytes(outer: Bytes, stored: Stored): Bytes {
  const { size } = stored;
  const unpack = () => collect(streamMember(outer, stored, 0));
  if (size > BUFFER_BYTES)
    return { size, isSequential: true, read: unpack, stream: (start = 0) => streamMember(outer, stored, start) };
  const read = async () => (stored.kept ??= await unpack());
  return {
    size,
    read,
    async *stream(start = 0) {
      yield (await read()).subarray(start);
    },
  };
}

export function onlyArchiveIn(outer: FileInput, catalogue: Catalogue): InnerArchive | undefined {
  let path: string | undefined;
  for (const each of catalogue.paths()) {
    if (FINDER_FILE.test(each)) continue;
    if (path !== undefined) return undefined;
    path = each;
  }
  const stored = catalogue.get(path ?? '');
  if (!path || !isArchiveName(path) || stored?.kind !== 'file') return undefined;
  const bytes = { ...memberBytes(outer.bytes, stored), inflater: outer.bytes.inflater };
  return { path, input: { type: 'file', name: joinPath(outer.name, path), bytes } };
}
