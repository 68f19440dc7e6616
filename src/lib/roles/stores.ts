import type { Check } from '../check.ts';
import type { VerdictReading } from '../contracts/verdict.ts';
import { addressIn, fileName, isAtOrUnder, joinPath } from '../paths.ts';
import { labelOf, walk, type Place, type Tree } from '../sources/tree.ts';
import type { Work } from '../work.ts';
import { isJsonName, isVerdictName } from './names.ts';
import {
  isOfKind,
  loadDocuments,
  measureFiles,
  unreadableCheck,
  type Document,
  type SuppliedFile,
} from './supplied.ts';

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
async function filesIn(place: Place, folders: Set<string>, covers: (path: string) => boolean, work: Work) {
  const enters = (folder: string) => ABOVE.has(folder) || isAtOrUnder(folder, folders);
  const { found, unreadable } = await walk(place, { enters, covers }, work);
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

async function readStoreAt(place: Place, work: Work): Promise<Store> {
  const { tree, top } = place;
  const mayBeVerdict = (path: string) =>
    (!path.includes('/') || isAtOrUnder(path, VERDICTS)) && (isJsonName(path) || isVerdictName(fileName(path)));
  const listed = await filesIn(place, VERDICTS, mayBeVerdict, work);
  const { documents, problems } = await loadDocuments(tree, listed.paths, work);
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
  const snapshots = await filesIn(place, INTENTS, isSnapshot, work);
  const measured = await measureFiles(tree, snapshots.paths, work);
  return {
    ...store,
    snapshots: measured.files,
    problems: [...store.problems, ...snapshots.problems, ...measured.problems],
  };
}

export const isStore = (store: Store) => store.verdicts.length + store.impostors.length > 0;

/** What the tree holds as a store: at its top or, failing that, inside the folder that wraps it. */
export async function readStore(tree: Tree, work: Work): Promise<Store> {
  const [top = '', wrapper] = tree.tops;
  const atTop = await readStoreAt({ tree, top }, work);
  return isStore(atTop) || wrapper === undefined ? atTop : readStoreAt({ tree, top: wrapper }, work);
}
