// Reads the content of files that have been hashed already.
import { remember, rememberAsync, groupBy } from '../collections.ts';
import { parseIntent } from '../contracts/intent.ts';
import { findByteChange } from '../encoding/byte-changes.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import { readAgain, loadDocuments, readContents, type SuppliedFile, type Document } from '../inputs/load-files.ts';
import { BUFFER_BYTES } from '../limits.ts';
import type { Cause } from '../rules/causes.ts';
import type { RunContext } from '../run-context.ts';
import type { IntentFile } from './evidence.ts';

const decoder = new TextDecoder();
const contents = new WeakMap<ByteArray, NonNullable<IntentFile['content']>>();

export async function readIntents(files: readonly SuppliedFile[], context: RunContext) {
  const bytesOf = await readContents(files, context);
  return (file: SuppliedFile): IntentFile => {
    const bytes = bytesOf(file);
    if (!bytes) return file;
    const content = remember(contents, bytes, () => {
      const text = decoder.decode(bytes);
      return { bytes, text, parsed: parseIntent(text) };
    });
    return { ...file, content };
  };
}

/** Gives a cited file in a tree the reading that a loose file has already. */
export async function readCitedFiles(files: readonly SuppliedFile[], context: RunContext) {
  const sources = files.flatMap(({ source, size }) => ('tree' in source && size <= BUFFER_BYTES ? [source] : []));
  const documents = new Map<string, Document>();
  for (const [tree, inTree] of groupBy(sources, (source) => source.tree)) {
    const paths = [...new Set(inTree.map(({ path }) => path))];
    for (const file of (await loadDocuments(tree, paths, context)).documents) documents.set(file.digest, file);
  }
  return (file: SuppliedFile) => ('reading' in file ? file : (documents.get(file.digest) ?? file));
}

const byteChanges = new WeakMap<object, Map<string, Cause | null>>();

/** Which change of invisible bytes would give the file one of the wanted digests. */
export async function explainBytes(file: SuppliedFile, wanted: ReadonlySet<string>, context: RunContext) {
  if (wanted.size === 0 || file.size > BUFFER_BYTES) return undefined;
  const known = remember(byteChanges, file, () => new Map<string, Cause | null>());
  const cause = await rememberAsync(known, [...wanted].join(), async () => {
    let found: Cause | undefined;
    await readAgain([file], context, async (_, content) => {
      found = await findByteChange([await content.read()], wanted, context.hasher);
    });
    return found ?? null;
  });
  return cause ?? undefined;
}
