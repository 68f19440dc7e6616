// Proves why a tree differs. Nothing here can turn a difference into a match.
import pMap from 'p-map';
import { groupBy, remember } from '../../collections.ts';
import { findByteChange, utf16Encoding } from '../../encoding/byte-changes.ts';
import { startsWithBytes, utf8, type ByteArray } from '../../encoding/bytes.ts';
import { BUFFER_BYTES } from '../../limits.ts';
import { fileName, joinPath } from '../../paths.ts';
import type { Cause } from '../../rules/causes.ts';
import type { RunContext } from '../../run-context.ts';
import { isUnreadable } from '../../sources/input.ts';
import type { Content, Place, Tree } from '../../sources/tree.ts';
import type { Comparison } from './compare.ts';
import { deeperFolder, isMostlyMissing } from './hints.ts';

export interface Explanation {
  /** By the path of the changed, missing or extra file. */
  causes: Map<string, Cause>;
  /** From a missing path to the extra one that holds its content. */
  foundAt: Map<string, string>;
  /** A guess at where the listed files are, if most are missing. */
  deeper?: string;
}

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:.*\r?\n)*?oid sha256:([0-9a-f]{64})\r?\n/;
const LFS_POINTER_BYTES = 1024;
const HASHES_AT_ONCE = 256;
const APPLE_DOUBLE = [0x00, 0x05, 0x16, 0x07];
const text = new TextDecoder();

/** The variants of a large file cost up to six more hashes of it, which is not spent on what is plainly no text. */
async function largeFileCause(content: Content, wanted: string, context: RunContext): Promise<Cause | undefined> {
  const seen = { chunks: 0, binary: false };
  async function* whileText(): AsyncGenerator<ByteArray> {
    for await (const chunk of content.stream()) {
      seen.binary = seen.chunks++ === 0 && !utf16Encoding(chunk) && chunk.subarray(0, 8192).includes(0);
      if (seen.binary) return;
      context.advance(0, chunk.length);
      yield chunk;
    }
  }
  const cause = await findByteChange(whileText(), new Set([wanted]), context.hasher);
  return seen.binary ? undefined : cause;
}

async function contentCause(content: Content, wanted: string, context: RunContext): Promise<Cause | undefined> {
  if (content.size > BUFFER_BYTES) return largeFileCause(content, wanted, context);
  const bytes = await content.read();
  if (bytes.length <= LFS_POINTER_BYTES && LFS_POINTER.exec(text.decode(bytes))?.[1] === wanted) return 'lfs-pointer';
  return findByteChange([bytes], new Set([wanted]), context.hasher);
}

async function appleDoubleCause(content: Content): Promise<Cause | undefined> {
  return content.size <= BUFFER_BYTES && startsWithBytes(await content.read(), APPLE_DOUBLE)
    ? 'apple-double'
    : undefined;
}

/** By tree, then by path and the digest that was wanted. */
const proven = new WeakMap<Tree, Map<string, Cause | undefined>>();

/** `wanted` gives each path the digest that it should have had, or nothing for an extra file. */
async function causesInContent(
  { tree, top }: Place,
  wanted: Map<string, string>,
  context: RunContext,
): Promise<Map<string, Cause>> {
  const known = remember(proven, tree, () => new Map<string, Cause | undefined>());
  const byTreePath = new Map(Array.from(wanted, ([path, digest]) => [joinPath(top, path), digest]));
  const keyOf = (treePath: string) => `${byTreePath.get(treePath) ?? ''}:${treePath}`;
  const fresh = [...byTreePath.keys()].filter((treePath) => !known.has(keyOf(treePath)));
  context.expect({ files: fresh.length });
  await tree.read(fresh, context, async (treePath, content) => {
    const digest = byTreePath.get(treePath);
    known.set(keyOf(treePath), await (digest ? contentCause(content, digest, context) : appleDoubleCause(content)));
    context.advance(1, 0);
  });
  const causes = new Map<string, Cause>();
  for (const path of wanted.keys()) {
    const cause = known.get(keyOf(joinPath(top, path)));
    if (cause) causes.set(path, cause);
  }
  return causes;
}

/** The closest likeness is paired first. A moved file that kept its name is a better guess than any other. */
const LIKENESSES: [Cause, (path: string) => string][] = [
  ['unicode-name', (path) => path.normalize('NFC')],
  ['letter-case', (path) => path.normalize('NFC').toLowerCase()],
  ['moved', fileName],
  ['moved', () => ''],
];

async function pairRenames({ place, missing, extra }: Comparison, explanation: Explanation, context: RunContext) {
  if (missing.length === 0) return;
  const hashes = await place.tree.hashFiles(
    extra.map(({ path }) => joinPath(place.top, path)),
    context,
  );
  const unpaired = new Set(
    extra.flatMap(({ path, kind }) => {
      const fileHash = hashes.get(joinPath(place.top, path));
      return fileHash && !isUnreadable(fileHash) ? [{ ...fileHash, path, kind }] : [];
    }),
  );
  for (const [cause, likeness] of LIKENESSES) {
    const keyOf = ({ kind, digest, path }: { kind: string; digest: string; path: string }) =>
      kind + digest + likeness(path);
    // All empty files have one digest, so it does not show that one has moved.
    const likely = [...unpaired].filter(({ size }) => cause !== 'moved' || size > 0);
    const candidates = groupBy(likely.reverse(), keyOf);
    for (const entry of missing) {
      const renamed = explanation.foundAt.has(entry.path) ? undefined : candidates.get(keyOf(entry))?.pop();
      if (!renamed) continue;
      unpaired.delete(renamed);
      explanation.foundAt.set(entry.path, renamed.path);
      explanation.causes.set(entry.path, cause);
    }
  }
}

/** The files whose content was supplied where their pointer was judged. A pointer follows from a digest and a size. */
async function judgedAsPointers({ changed }: Comparison, context: RunContext): Promise<string[]> {
  const paths = await pMap(
    changed,
    async ({ entry, fileHash: { digest, size } }) => {
      const pointer = utf8(`version https://git-lfs.github.com/spec/v1\noid sha256:${digest}\nsize ${size}\n`);
      return entry.kind === 'file' && (await context.hasher.digest(pointer)) === entry.digest ? [entry.path] : [];
    },
    { concurrency: HASHES_AT_ONCE },
  );
  return paths.flat();
}

export async function explain(comparison: Comparison, context: RunContext): Promise<Explanation> {
  const wanted = new Map<string, string>();
  for (const { entry } of comparison.changed) if (entry.kind === 'file') wanted.set(entry.path, entry.digest);
  for (const { path, kind } of comparison.extra)
    if (kind === 'file' && fileName(path).startsWith('._')) wanted.set(path, '');
  const pointers = await judgedAsPointers(comparison, context);
  for (const path of pointers) wanted.delete(path);
  const explanation: Explanation = {
    causes: await causesInContent(comparison.place, wanted, context),
    foundAt: new Map(),
    deeper: isMostlyMissing(comparison)
      ? await deeperFolder(comparison.place, comparison.manifest, context)
      : undefined,
  };
  for (const path of pointers) explanation.causes.set(path, 'lfs-pointer');
  await pairRenames(comparison, explanation, context);
  return explanation;
}
