// Reads what a tree holds as a store: verdicts, with the signatures and intent snapshots beside them.
import { BUNDLE_FOLDER, isBundlePath, PROJECT_STORE, STORE_FOLDERS } from '../contracts/store-layout.ts';
import { BUFFER_BYTES, LIMITS } from '../limits.ts';
import { addressIn, fileName, isAtOrUnder, joinPath, parentOf } from '../paths.ts';
import { unchecked, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { FolderTree } from '../sources/folder.ts';
import { memoryFolder } from '../sources/memory.ts';
import { labelOf, walk, type Place, type Tree } from '../sources/tree.ts';
import { readBundle } from './bundle.ts';
import {
  filesFound,
  hashTreeFiles,
  isOfKind,
  loadDocuments,
  type Document,
  type SuppliedFile,
  type VerdictFile,
} from './load-files.ts';
import { isJsonName, isVerdictName, leadingDigest, signedName } from './names.ts';

export interface StoreContents {
  readonly tree: Tree;
  readonly verdicts: readonly VerdictFile[];
  /** Those of the verdicts that a project keeps inside itself, in `.agents/ao` or `.evidence`. */
  readonly keptInProject: ReadonlySet<VerdictFile>;
  /** Files at a verdict's address that are no verdict. */
  readonly invalidVerdicts: readonly Document[];
  readonly signatures: readonly SuppliedFile[];
  /** Files named `<digest>.intent`. */
  readonly snapshots: readonly SuppliedFile[];
  /** What could not be read. */
  readonly problems: readonly Check[];
}

const foldersNamed = (name: string) => new Set([name, joinPath(PROJECT_STORE, name)]);
const VERDICTS = foldersNamed(STORE_FOLDERS.verdict);
const INTENTS = foldersNamed(STORE_FOLDERS.intent);
const STORE_PARENTS = new Set([parentOf(PROJECT_STORE), PROJECT_STORE]);

/** Under a pin, the other verdicts are only history. In a store of more than this many, most are not parsed. */
const MOST_READ_AS_HISTORY = 100;

/** The regular files in `folders`, and at the top, that `covers` accepts. */
async function filesIn(place: Place, folders: Set<string>, covers: (path: string) => boolean, context: RunContext) {
  const enters = (folder: string) => STORE_PARENTS.has(folder) || isAtOrUnder(folder, folders);
  const { found, unreadable } = await walk(place, { enters, covers }, context);
  const irregular = [...found].filter(([path, kind]) => kind !== 'file' && leadingDigest(fileName(path)));
  for (const [path] of irregular) unreadable.set(path, { unreadable: 'It is not a regular file.' });
  return filesFound(place, { found, unreadable });
}

function mayBeVerdictOrSignature(path: string): boolean {
  const name = signedName(fileName(path)) ?? fileName(path);
  return (!path.includes('/') || isAtOrUnder(path, VERDICTS)) && (isJsonName(name) || isVerdictName(name));
}

export const isStore = (store: StoreContents) => store.verdicts.length + store.invalidVerdicts.length > 0;

/** The pinned verdict's files, and the verdicts on the same manifest, one of which may withdraw it. */
async function bearingOn(pin: string, tree: Tree, paths: string[], context: RunContext): Promise<string[]> {
  const pinned = paths.filter((path) => leadingDigest(fileName(path)) === pin);
  const { documents } = await loadDocuments(
    tree,
    pinned.filter((path) => !signedName(path)),
    context,
  );
  const manifest = documents.find(isOfKind('verdict'))?.reading.verdict?.subject_manifest_digest;
  if (!manifest) return pinned.length > 0 ? pinned : paths;
  const wanted = new Set(pinned);
  await tree.read(paths, context, async (path, content) => {
    if (content.size <= BUFFER_BYTES && new TextDecoder().decode(await content.read()).includes(manifest))
      wanted.add(path);
  });
  return paths.filter((path) => wanted.has(path));
}

async function readStoreAt(place: Place, pin: string | undefined, context: RunContext): Promise<StoreContents> {
  const { tree, top } = place;
  const listed = await filesIn(place, VERDICTS, mayBeVerdictOrSignature, context);
  const isLarge = pin !== undefined && listed.paths.length > MOST_READ_AS_HISTORY;
  const paths = isLarge ? await bearingOn(pin, tree, listed.paths, context) : listed.paths;
  const verdictPaths = paths.filter((path) => signedName(path) === undefined);
  const { documents, problems } = await loadDocuments(tree, verdictPaths, context);

  const pathOf = ({ label }: SuppliedFile) => label.slice(labelOf(tree, top).length + 1);
  const isAtTop = (file: SuppliedFile) => !pathOf(file).includes('/');
  const verdicts = documents.filter(isOfKind('verdict'));
  const hasVerdictAtTop = verdicts.some(isAtTop);
  // At the top a digest may name other things, but a broken file among verdicts is most likely one of them.
  const isInvalid = (file: Document) =>
    isAtTop(file)
      ? hasVerdictAtTop && ['broken', 'unsupported'].includes(file.reading.kind)
      : file.reading.kind !== 'verdict';
  const store: StoreContents = {
    tree,
    verdicts,
    keptInProject: new Set(verdicts.filter((file) => pathOf(file).startsWith(`${PROJECT_STORE}/`))),
    invalidVerdicts: documents.filter((file) => addressIn(file.name, 'json') && isInvalid(file)),
    signatures: [],
    snapshots: [],
    problems: [...listed.problems, ...problems],
  };
  if (!isStore(store)) return store;

  const wanted = new Set(verdicts.map((file) => file.reading.verdict?.acceptance_digest));
  const isSnapshot = (path: string) => {
    const address = isAtOrUnder(path, INTENTS) ? addressIn(fileName(path), 'intent') : undefined;
    return address !== undefined && (paths === listed.paths || wanted.has(address));
  };
  const snapshotFiles = await filesIn(place, INTENTS, isSnapshot, context);
  const snapshots = await hashTreeFiles(tree, snapshotFiles.paths, context);
  const signaturePaths = paths.filter((path) => signedName(path) !== undefined);
  const signatures = await hashTreeFiles(tree, signaturePaths, context);
  return {
    ...store,
    snapshots: snapshots.files,
    signatures: signatures.files,
    problems: [...store.problems, ...snapshotFiles.problems, ...snapshots.problems, ...signatures.problems],
  };
}

/** What the tree holds as a store: at its top or, failing that, inside the folder that wraps it. */
export async function readStore(tree: Tree, pin: string | undefined, context: RunContext): Promise<StoreContents> {
  const [top = '', wrapper] = tree.tops;
  const atTop = await readStoreAt({ tree, top }, pin, context);
  return isStore(atTop) || wrapper === undefined ? atTop : readStoreAt({ tree, top: wrapper }, pin, context);
}

/** Files by their path in a store, as a tree. */
export function treeOfFiles(name: string, files: Iterable<[path: string, content: Uint8Array]>): Tree {
  const entries = Array.from(files, ([path, content]) => ({ path, content }));
  return new FolderTree({ ...memoryFolder(name, entries), isBundle: true });
}

/** The content of each of the files that is a bundle, by path. */
export async function readBundlesAt(tree: Tree, paths: readonly string[], context: RunContext) {
  const bundles = new Map<string, Map<string, Uint8Array>>();
  await tree.read(paths, context, async (path, content) => {
    const files =
      content.size <= LIMITS.jsonBytes && (await readBundle((await content.read()).slice(), context))?.files;
    if (files) bundles.set(path, files);
  });
  return bundles;
}

async function bundlePathsIn(tree: Tree, context: RunContext): Promise<string[]> {
  const folders =
    fileName(tree.input.name) === BUNDLE_FOLDER ? [''] : tree.tops.map((top) => joinPath(top, BUNDLE_FOLDER));
  const enters = (folder: string) => [...tree.tops, ...folders].includes(folder);
  const covers = (path: string) =>
    folders.includes(parentOf(path)) && isBundlePath(joinPath(BUNDLE_FOLDER, fileName(path)));
  const place = { tree, top: '' };
  return filesFound(place, await walk(place, { enters, covers }, context)).paths;
}

export interface ProjectBundles {
  /** The tree whose `.evidence/` holds them. */
  readonly project: Tree;
  readonly stores: readonly StoreContents[];
  readonly problems: readonly Check[];
}

export async function readProjectBundles(project: Tree, context: RunContext): Promise<ProjectBundles> {
  const paths = await bundlePathsIn(project, context);
  const bundles = await readBundlesAt(project, paths, context);
  const stores: StoreContents[] = [];
  const problems: Check[] = [];
  for (const path of paths) {
    const [file, files] = [labelOf(project, path), bundles.get(path)];
    if (files) {
      const store = await readStore(treeOfFiles(file, files), undefined, context);
      stores.push({ ...store, keptInProject: new Set(store.verdicts) });
    } else {
      const hint = 'Verify this file on its own to see what is wrong with it.';
      problems.push(unchecked('input.format', 'This is damaged, or holds more than evidence.', { file, hint }));
    }
  }
  return { project, stores, problems };
}
