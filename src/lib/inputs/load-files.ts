import { unchecked, type Check } from '../rules/check.ts';
import { mapConcurrently, remember, rememberAsync } from '../collections.ts';
import { mayOpenJson, NOT_EVIDENCE, readEvidence, type Reading } from '../contracts/reading.ts';
import { jsonTooLarge } from '../encoding/json.ts';
import type { Chunks } from '../encoding/bytes.ts';
import { BUFFER_BYTES, LIMITS } from '../limits.ts';
import { fileName } from '../paths.ts';
import { isUnreadable, type FileInput, type Unreadable } from '../sources/input.ts';
import { labelOf, hashContent, streamedContent, type Content, type Tree } from '../sources/tree.ts';
import { errorMessage } from '../wording.ts';
import type { RunContext } from '../run-context.ts';
import { isJsonName, isVerdictName } from './names.ts';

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

export type LooseFile = Document & { source: FileInput };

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
const looseFiles = new WeakMap<object, WeakMap<FileInput, LooseFile>>();
const treeDocuments = new WeakMap<Tree, Map<string, Document | null>>();

async function readLoose(input: FileInput, context: RunContext): Promise<LooseFile> {
  context.startInput(input.name);
  const name = fileName(input.name);
  const small = input.bytes.size <= BUFFER_BYTES ? await input.bytes.read() : undefined;
  const { digest, size, firstByte } = await hashContent(
    small ? streamedContent(small.length, () => [small]) : input.bytes,
    context,
  );
  let reading = NOT_EVIDENCE;
  if (isJsonName(name) || isVerdictName(name) || mayOpenJson(firstByte)) {
    reading =
      size > LIMITS.jsonBytes
        ? { kind: 'broken', checks: [jsonTooLarge(size)] }
        : await readEvidence(small ?? (await input.bytes.read()), context.hasher);
  }
  return { label: input.name, name, digest, size, source: input, reading };
}

/** `owner` is whoever decides how long the results may be reused. */
export async function loadLoose(inputs: readonly FileInput[], owner: object, context: RunContext) {
  const known = remember(looseFiles, owner, () => new WeakMap<FileInput, LooseFile>());
  const files: LooseFile[] = [];
  const unreadable = new Map<FileInput, Unreadable>();
  const load = async (input: FileInput) => {
    try {
      files.push(await rememberAsync(known, input, () => readLoose(input, context)));
    } catch (error) {
      context.rethrowUnlessReadFailure(error);
      unreadable.set(input, { unreadable: errorMessage(error) });
    }
  };
  await mapConcurrently(
    inputs.filter((input) => input.bytes.size <= BUFFER_BYTES),
    8,
    load,
  );
  for (const input of inputs) if (input.bytes.size > BUFFER_BYTES) await load(input);
  return { files, unreadable };
}

const lenient = new TextDecoder();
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
