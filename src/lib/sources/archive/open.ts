import { startsWithBytes } from '../../encoding/bytes.ts';
import type { RunContext } from '../../run-context.ts';
import type { Bytes } from '../input.ts';
import { Inflater } from './inflate.ts';
import { unsupported, type Member } from './member.ts';
import { Reader, readRange } from './reader.ts';
import { tarMembers } from './tar.ts';
import { zipMembers } from './zip.ts';

/** Browsers name a second download `x.tar (1).gz` or `x.tar(1).gz`, and Safari `x.tar-2.gz`. */
export const isArchiveName = (name: string) => /\.(tar|tgz|zip|tar( ?\(\d+\)|-\d+)?\.gz)$/i.test(name);

const OTHER_COMPRESSION = { xz: /^\xfd7zX/, zstd: /^\(\xb5\/\xfd/, bzip2: /^BZh[1-9]1/ };

/**
 * The first bytes decide the format, not the name: a download is often unzipped on the way and keeps its `.gz`. The
 * first pass checks everything, and must copy any content that it keeps.
 */
export async function membersOf(
  bytes: Bytes,
  context: RunContext,
  isFirstPass: boolean,
): Promise<AsyncGenerator<Member>> {
  const start = await readRange(bytes, 0, Math.min(bytes.size, 5));
  if (startsWithBytes(start, [0x50, 0x4b, 3, 4]) || startsWithBytes(start, [0x50, 0x4b, 5, 6]))
    return zipMembers(bytes, context, isFirstPass);
  if (startsWithBytes(start, [0x1f, 0x8b]))
    return tarMembers(new Reader(new Inflater('gzip', context).inflate(bytes.stream())));
  for (const [name, magic] of Object.entries(OTHER_COMPRESSION)) {
    if (magic.test(String.fromCharCode(...start))) throw unsupported(`is compressed with ${name}`);
  }
  const borrowStream = isFirstPass ? bytes.borrowStream?.bind(bytes) : undefined;
  return tarMembers(new Reader(borrowStream ? { ...bytes, stream: (from = 0) => borrowStream(from) } : bytes));
}
