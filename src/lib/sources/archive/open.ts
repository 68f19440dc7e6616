import type { ByteArray, Chunks } from '../../encoding/bytes.ts';
import { refuseTreePastLimits, type RunContext } from '../../run-context.ts';
import type { Bytes, FileInput } from '../input.ts';
import { FORMAT_BYTES, formatOf } from './formats.ts';
import { unsupported, type Member } from './member.ts';
import { Reader, readRange, withProgress } from './reader.ts';
import { tarMembers } from './tar.ts';
import { inflate } from './unpack.ts';
import { zipMembers } from './zip.ts';

/** A server or a CI system may gzip a `.tar.gz` again, so one more layer is taken off. */
async function* gunzip(bytes: Bytes, context: RunContext): AsyncGenerator<ByteArray> {
  const outer = () => inflate('gzip', () => bytes.stream(), bytes.inflater, context);
  let reader = new Reader(outer());
  try {
    if (formatOf(await reader.peek(FORMAT_BYTES)) === 'gzip') {
      await reader.close();
      reader = new Reader(inflate('gzip', () => withinLimit(outer()), bytes.inflater, context));
    }
    const format = formatOf(await reader.peek(FORMAT_BYTES));
    if (format) throw unsupported(format === 'gzip' ? 'is gzipped more than twice' : `is ${format} inside gzip`);
    yield* reader.rest();
  } finally {
    await reader.close();
  }
}

async function* withinLimit(chunks: Chunks): AsyncGenerator<ByteArray> {
  let size = 0;
  for await (const chunk of chunks) {
    refuseTreePastLimits(0, (size += chunk.length));
    yield chunk;
  }
}

/**
 * The first bytes decide the format, not the name: a download is often unzipped on the way and keeps its `.gz`. The
 * first pass checks everything, and must copy any content that it keeps.
 */
export async function membersOf(
  bytes: Bytes,
  context: RunContext,
  isFirstPass: boolean,
): Promise<AsyncGenerator<Member>> {
  const format = formatOf(await readRange(bytes, 0, Math.min(bytes.size, FORMAT_BYTES)));
  if (format === 'zip') return zipMembers(bytes, context, isFirstPass);
  if (format === 'gzip') return tarMembers(new Reader(gunzip(withProgress(bytes, context), context)));
  if (format) throw unsupported(`is packed with ${format}`);
  const borrowStream = isFirstPass ? bytes.borrowStream?.bind(bytes) : undefined;
  const source = borrowStream ? { ...bytes, stream: (from = 0) => borrowStream(from) } : bytes;
  return tarMembers(new Reader(withProgress(source, context)));
}

/** Documents and packages that are zips inside. Nobody means one as a project. */
const ZIP_BASED = /\.(docx|xlsx|pptx|od[tsp]|epub|jar|whl|apk)$/i;

/** A tar's first header has this word at byte 257, and zeros that no text has. */
const isTar = (opening: Uint8Array) =>
  String.fromCharCode(...opening.subarray(257, 262)) === 'ustar' && opening.includes(0);

/** Whether a file of any name holds a tree. A gzipped log does not. */
export async function looksLikeArchive({ name, bytes }: FileInput, opening: Uint8Array, context: RunContext) {
  const format = formatOf(opening.subarray(0, FORMAT_BYTES));
  if (format !== 'gzip') return format === 'zip' ? !ZIP_BASED.test(name) : isTar(opening);
  const reader = new Reader(gunzip(bytes, context));
  return reader
    .peek(512)
    .then(isTar, () => false)
    .finally(() => reader.close());
}
