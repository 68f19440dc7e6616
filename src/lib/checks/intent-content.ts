import { remember } from '../collections.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import { readAgain, type SuppliedFile } from '../inputs/load-files.ts';
import type { RunContext } from '../run-context.ts';

/** An intent is a ticket or a page of prose. One larger than this still verifies, but is not shown. */
const SHOWN_BYTES = 2 ** 20;

const contents = new WeakMap<object, Map<string, ByteArray>>();

const knownBeside = ({ source }: SuppliedFile) =>
  remember(contents, 'tree' in source ? source.tree : source, () => new Map<string, ByteArray>());

/** The content of each intent, for reading. It is hashed again, so that what is shown is what matched. */
export async function readIntents(
  files: readonly SuppliedFile[],
  context: RunContext,
): Promise<(file: SuppliedFile) => ByteArray | undefined> {
  const bytesOf = (file: SuppliedFile) => knownBeside(file).get(file.digest);
  const unread = [...new Set(files)].filter((file) => file.size <= SHOWN_BYTES && bytesOf(file) === undefined);
  await readAgain(unread, context, async (file, content) => {
    const bytes = await content.read();
    if ((await context.hasher.digest(bytes)) === file.digest) knownBeside(file).set(file.digest, bytes.slice());
  });
  return bytesOf;
}
