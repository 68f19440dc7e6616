import type { Check } from '../rules/check.ts';
import type { VerdictReading } from '../contracts/verdict.ts';
import { addressIn, fileName, isAtOrUnder, joinPath } from '../paths.ts';
import { labelOf, walk, type Place, type Tree } from '../sources/tree.ts';
import type { RunContext } from '../run-context.ts';
import { isJsonName, isVerdictName } from './names.ts';
import {
  isOfKind,
  loadDocuments,
  hashTreeFiles,
  unreadableCheck,
  type Document,
  type SuppliedFile,
} from './load-files.ts';

export interface Store {
  tree: Tree;
  verdicts: Document<VerdictReading>[];
  /** Files at a verdict's address that are no verdict. */
  impostors: Document[];
  /** Files named `<digest>.intent`. */
  snapshots: SuppliedFile[];
  /** What could not be read. */
  problems: Check[];
}

const LAYOUTS = ['', '.agents/ao'];
const ABOVE = new Set(['.agents', '.agents/ao']);
const foldersNamed = (name: string) => new Set(LAYOUTS.map((layout) => joinPath(layout, name)));
const VERDICTS = foldersNamed('verdicts');
const INTENTS = foldersNamed('intents');

/** The regular files in `folders`, and at the top, that `covers` accepts. */
async function filesIn(place: Place, folders: Set<string>, covers: (path: string) => boolean, context: RunContext) {
  const enters = (folder: string) => ABOVE.has(folder) || isAtOrUnder(folder, folders);
  const { found, unreadable } = await walk(place, { enters, covers }, context);
  for (const [path, kind] of found) {
    if (kind !== 'file' && /^[0-9a-f]{64}\./i.test(fileName(path)))
      unreadable.set(path, { unreadable: 'It is not a regular file.' });
  }
  return {
    paths: [...found].filter(([, kind]) => kind === 'file').map(([path]) => joinPath(place.top, path)),
    problems: Array.from(unreadable, ([path, failure]) =>
      unreadableCheck(labelOf(place.tree, joinPath(place.top, path)), failure),
    ),
  };
}

async function readStoreAt(place: Place, context: RunContext): Promise<Store> {
  const { tree, top } = place;
  const mayBeVerdict = (path: string) =>
    (!path.includes('/') || isAtOrUnder(path, VERDICTS)) && (isJsonName(path) || isVerdictName(fileName(path)));
  const listed = await filesIn(place, VERDICTS, mayBeVerdict, context);
  const { documents, problems } = await loadDocuments(tree, listed.paths, context);
  const atTop = (label: string) => !label.slice(labelOf(tree, top).length + 1).includes('/');
  const verdicts = documents.filter(isOfKind('verdict'));
  const hasVerdictAtTop = verdicts.some((file) => atTop(file.label));
  // At the top a digest may name other things, but a broken file among verdicts is most likely one of them.
  const isImpostor = ({ label, reading: { kind } }: Document) =>
    atTop(label) ? hasVerdictAtTop && kind === 'broken' : kind !== 'verdict';
  const store: Store = {
    tree,
    verdicts,
    impostors: documents.filter((file) => addressIn(file.name, 'json') && isImpostor(file)),
    snapshots: [],
    problems: [...listed.problems, ...problems],
  };
  if (!isStore(store)) return store;

  const isSnapshot = (path: string) => isAtOrUnder(path, INTENTS) && addressIn(fileName(path), 'intent') !== undefined;
  const snapshots = await filesIn(place, INTENTS, isSnapshot, context);
  const hashed = await hashTreeFiles(tree, snapshots.paths, context);
  return {
    ...store,
    snapshots: hashed.files,
    problems: [...store.problems, ...snapshots.problems, ...hashed.problems],
  };
}

export const isStore = (store: Store) => store.verdicts.length + store.impostors.length > 0;

/** What the tree holds as a store: at its top or, failing that, inside the folder that wraps it. */
export async function readStore(tree: Tree, context: RunContext): Promise<Store> {
  const [top = '', wrapper] = tree.tops;
  const atTop = await readStoreAt({ tree, top }, context);
  return isStore(atTop) || wrapper === undefined ? atTop : readStoreAt({ tree, top: wrapper }, context);
}
