import pMap from 'p-map';
import { remember, rememberAsync } from '../collections.ts';
import type { ManifestReading } from '../contracts/manifest.ts';
import { mayOpenJson, NOT_EVIDENCE, readEvidence, type Reading } from '../contracts/reading.ts';
import type { VerdictReading } from '../contracts/verdict.ts';
import { utf16Encoding } from '../encoding/byte-changes.ts';
import type { ByteArray, Chunks } from '../encoding/bytes.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { jsonTooLarge } from '../encoding/json.ts';
import { looksLikeLedger } from '../ledger/verify.ts';
import { BUFFER_BYTES, LIMITS } from '../limits.ts';
import { fileName, joinPath } from '../paths.ts';
import { unchecked, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { looksLikeSigners } from '../signatures/allowed-signers.ts';
import { looksLikeSignature } from '../signatures/verify.ts';
import { looksLikeArchive } from '../sources/archive/open.ts';
import { readRange } from '../sources/archive/reader.ts';
import type { ArchiveTree } from '../sources/archive/tree.ts';
import type { FolderTree } from '../sources/folder.ts';
import { isUnreadable, type FileInput, type Input, type Unreadable } from '../sources/input.ts';
import {
  labelOf,
  hashContent,
  streamedContent,
  type Content,
  type Place,
  type Tree,
  type Walk,
} from '../sources/tree.ts';
import { byteSize, errorMessage } from '../wording.ts';
import { linksIn } from './links.ts';
import { isJsonName, isVerdictName } from './names.ts';

/** What has been read of each input, so that a further request costs only the new inputs. */
export class InputCache {
  readonly looseFiles = new WeakMap<FileInput, LooseFile>();
  readonly trees = new WeakMap<Input, FolderTree | ArchiveTree>();
  readonly sentTogether = new WeakMap<Tree, FileInput[]>();
  readonly refusals = new WeakMap<Input, Check>();
  readonly archiveDigests = new WeakMap<FileInput, string>();
}

/** A file among the input, loose or in a tree, with the SHA-256 of its bytes. */
export interface SuppliedFile {
  /** Its name or, inside a tree, `tree/path`. */
  label: string;
  name: string;
  digest: string;
  size: number;
  source: FileInput | { tree: Tree; path: string };
}

/** A file whose content has been read as evidence. */
export interface Document<Kind extends Reading = Reading> extends SuppliedFile {
  reading: Kind;
}

export interface LooseFile extends Document {
  source: FileInput;
  /** What it seems to be, should it prove to be no evidence. */
  looksLike: 'archive' | 'signers' | 'link' | 'text' | 'binary';
}

export type VerdictFile = Document<VerdictReading>;
export type ManifestFile = Document<ManifestReading>;

export const isInTree = (file: SuppliedFile) => 'tree' in file.source;

export function isOfKind<Kind extends Reading['kind']>(kind: Kind) {
  return <Found extends Document>(file: Found): file is Found & Document<Extract<Reading, { kind: Kind }>> =>
    file.reading.kind === kind;
}

export function inFile(file: { label: string }, checks: readonly Check[]): Check[] {
  return checks.map((check) => ({ ...check, file: file.label }));
}

export function unreadableCheck(label: string, { unreadable }: Unreadable, path?: string): Check {
  return unchecked('input.unreadable', `This could not be read: ${unreadable}`, { file: label, ...(path && { path }) });
}

/** Digests and readings, kept for as long as their input is. */

const treeDocuments = new WeakMap<Tree, Map<string, Document | null>>();

/** This much is enough to tell what kind of text a file is. */
const OPENING_BYTES = 4096;

async function readingOf(
  input: FileInput,
  opening: ByteArray,
  small: ByteArray | undefined,
  context: RunContext,
): Promise<Reading> {
  const { size } = input.bytes;
  const name = fileName(input.name);
  if (looksLikeSignature(opening)) return { kind: 'signature', checks: [] };
  if (looksLikeLedger(opening)) return { kind: 'ledger', checks: [] };
  if (!isJsonName(name) && !isVerdictName(name) && !mayOpenJson(opening[0])) return NOT_EVIDENCE;
  if (size > LIMITS.jsonBytes) return { kind: 'broken', checks: [jsonTooLarge(size)] };
  return readEvidence(small ?? (await input.bytes.read()), context.hasher);
}

const lenient = new TextDecoder();

function lookOf(opening: ByteArray): LooseFile['looksLike'] {
  if (opening.includes(0)) return utf16Encoding(opening) ? 'text' : 'binary';
  const text = lenient.decode(opening);
  if (looksLikeSigners(text)) return 'signers';
  return linksIn(text).length > 0 ? 'link' : 'text';
}

export async function readLoose(input: FileInput, context: RunContext): Promise<LooseFile> {
  context.startInput(input.name);
  const small = input.bytes.size <= BUFFER_BYTES ? await input.bytes.read() : undefined;
  const content = small ? streamedContent(small.length, () => [small]) : input.bytes;
  const { digest, size } = await hashContent(content, context);
  const opening = small?.subarray(0, OPENING_BYTES) ?? (await readRange(input.bytes, 0, OPENING_BYTES));
  const reading = await readingOf(input, opening, small, context);
  return {
    label: input.name,
    name: fileName(input.name),
    digest,
    size,
    source: input,
    reading,
    looksLike: (await looksLikeArchive(input, opening, context)) ? 'archive' : lookOf(opening),
  };
}

export async function loadLoose(inputs: readonly FileInput[], cache: InputCache, context: RunContext) {
  const files: LooseFile[] = [];
  const refused = new Map<FileInput, Check>();
  const load = async (input: FileInput) => {
    const file = input.name;
    if (input.bytes.size > LIMITS.treeBytes) {
      const message = `The file is larger than the limit of ${byteSize(LIMITS.treeBytes)}.`;
      return void refused.set(input, unchecked('input.limit', message, { file }));
    }
    try {
      files.push(await rememberAsync(cache.looseFiles, input, () => readLoose(input, context)));
    } catch (error) {
      context.rethrowUnlessReadFailure(error);
      refused.set(input, unreadableCheck(file, { unreadable: errorMessage(error) }));
    }
  };
  const isSmall = (input: FileInput) => input.bytes.size <= BUFFER_BYTES;
  await pMap(inputs.filter(isSmall), load, { concurrency: 8 });
  for (const input of inputs) if (!isSmall(input)) await load(input);
  files.sort((a, b) => compareCodePoints(a.label, b.label) || compareCodePoints(a.digest, b.digest));
  return { files, refused };
}

/** The key that every artefact has, or an escape that could spell part of it. */
const FORMAT_KEY = /schema_version|\\u00[5-7]/;

async function mayBeArtefact(chunks: Chunks): Promise<boolean> {
  let before: string | undefined;
  for await (const chunk of chunks) {
    if (before === undefined && !mayOpenJson(chunk[0])) return false;
    const text = (before ?? '') + lenient.decode(chunk);
    if (FORMAT_KEY.test(text)) return true;
    before = text.slice(-'schema_version'.length);
  }
  return false;
}

/** Null for what cannot be an artefact, which spares parsing every JSON file in a tree. */
async function readInTree(tree: Tree, path: string, content: Content, context: RunContext): Promise<Document | null> {
  const file = { label: labelOf(tree, path), name: fileName(path), size: content.size, source: { tree, path } };
  const isClaimed = isVerdictName(file.name);
  if (content.size > LIMITS.jsonBytes) {
    // Too large to be read, so its path stands in for the digest that tells copies apart.
    return isClaimed
      ? { ...file, digest: file.label, reading: { kind: 'broken', checks: [jsonTooLarge(content.size)] } }
      : null;
  }
  const bytes = await content.read();
  context.advance(1, bytes.length);
  if (!isClaimed && !(await mayBeArtefact([bytes]))) return null;
  const [digest, reading] = await Promise.all([context.hasher.digest(bytes), readEvidence(bytes, context.hasher)]);
  return { ...file, digest, reading };
}

export async function loadDocuments(tree: Tree, paths: readonly string[], context: RunContext) {
  const known = remember(treeDocuments, tree, () => new Map<string, Document | null>());
  const fresh = paths.filter((path) => !known.has(path));
  if (fresh.length) context.startInput(tree.input.name);
  const load = async (path: string, content: Content) =>
    void known.set(path, await readInTree(tree, path, content, context));
  // A large data file is searched as it streams, and held in memory only if it may be evidence.
  const promising: string[] = [];
  const unread = await tree.read(fresh, context, async (path, content) => {
    const isLarge = content.size > BUFFER_BYTES && content.size <= LIMITS.jsonBytes;
    if (!isLarge || isVerdictName(fileName(path))) await load(path, content);
    else if (await mayBeArtefact(content.stream())) promising.push(path);
    else known.set(path, null);
  });
  const failures = [...unread, ...(await tree.read(promising, context, load))];
  return {
    documents: paths.flatMap((path) => known.get(path) ?? []),
    problems: failures.map(([path, failure]) => unreadableCheck(labelOf(tree, path), failure)),
  };
}

export async function hashTreeFiles(tree: Tree, paths: readonly string[], context: RunContext) {
  const hashes = await tree.hashFiles(paths, context);
  const files: (SuppliedFile & { firstByte?: number })[] = [];
  const problems: Check[] = [];
  for (const path of paths) {
    const [label, fileHash] = [labelOf(tree, path), hashes.get(path)];
    if (!fileHash) continue;
    if (isUnreadable(fileHash)) problems.push(unreadableCheck(label, fileHash));
    else files.push({ label, name: fileName(path), ...fileHash, source: { tree, path } });
  }
  return { files, problems };
}

/** Reads files a second time, each tree in one pass. One that can no longer be read is passed over. */
export async function readAgain(
  files: readonly SuppliedFile[],
  context: RunContext,
  use: (file: SuppliedFile, content: Content) => Promise<void>,
) {
  const inTrees = new Map<Tree, Map<string, SuppliedFile>>();
  for (const file of files) {
    const { source } = file;
    if ('tree' in source) remember(inTrees, source.tree, () => new Map<string, SuppliedFile>()).set(source.path, file);
    else await use(file, source.bytes).catch((error: unknown) => context.rethrowUnlessReadFailure(error));
  }
  for (const [tree, byPath] of inTrees) {
    await tree.read([...byPath.keys()], context, async (path, content) => {
      const file = byPath.get(path);
      if (file) await use(file, content);
    });
  }
}

const contents = new WeakMap<object, Map<string, ByteArray>>();

/** The bytes of each file of at most `BUFFER_BYTES`. They are hashed again, so that what is used is what matched. */
export async function readContents(files: readonly SuppliedFile[], context: RunContext) {
  const knownBeside = ({ source }: SuppliedFile) =>
    remember(contents, 'tree' in source ? source.tree : source, () => new Map<string, ByteArray>());
  const bytesOf = (file: SuppliedFile) => knownBeside(file).get(file.digest);
  const unread = [...new Set(files)].filter((file) => file.size <= BUFFER_BYTES && !bytesOf(file));
  await readAgain(unread, context, async (file, content) => {
    const bytes = (await content.read()).slice();
    if ((await context.hasher.digest(bytes)) === file.digest) knownBeside(file).set(file.digest, bytes);
  });
  return bytesOf;
}

/** The regular files that a walk found, by their path in the tree, and a check for each folder that it could not list. */
export function filesFound({ tree, top }: Place, { found, unreadable }: Walk) {
  const paths: string[] = [];
  for (const [path, kind] of found) if (kind === 'file') paths.push(joinPath(top, path));
  const problems = Array.from(unreadable, ([path, why]) => unreadableCheck(labelOf(tree, joinPath(top, path)), why));
  return { paths, problems };
}

export const manifestsAmong = (files: readonly Document[]) =>
  files.filter(isOfKind('manifest')).flatMap((file) => file.reading.manifest ?? []);
