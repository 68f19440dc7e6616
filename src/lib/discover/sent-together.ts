// People send loose files as a folder or an archive. This takes them out again, to be read as if given one by one.
import { rememberAsync } from '../collections.ts';
import { BUNDLE_FOLDER, SIGNS_OF_PROJECT } from '../contracts/store-layout.ts';
import { isDocumentName } from '../inputs/names.ts';
import type { Inputs } from '../inputs/read-inputs.ts';
import type { StoreContents } from '../inputs/stores.ts';
import { DEFAULT_LEDGER } from '../ledger/vocabulary.ts';
import { fileName, joinPath } from '../paths.ts';
import type { RunContext } from '../run-context.ts';
import { isArchiveName } from '../sources/archive/formats.ts';
import { isFinderFile } from '../sources/archive/inner.ts';
import type { Bytes, FileInput } from '../sources/input.ts';
import { labelOf, walk, type Tree } from '../sources/tree.ts';
import { candidatesOf, type SubjectSearch } from './evidence.ts';

/** Each file costs one pass through an archive, and nobody sends more than this by hand. */
const MOST_FILES = 100;

const EVIDENCE_NAME = /(verdict|[0-9a-f]{64}).*\.json$|\.(jsonl|intent)$|^intent\.(md|txt)$/i;
const LEDGER_NAME = /ledger.*\.jsonl$/i;
const INTENT_NAME = /intent.*\.(md|txt)$/i;

/** With no verdict to go by, one file of code makes a tree a project. */
const holdsOnlyDocuments = (names: string[]) =>
  names.every((name) => isDocumentName(name) || isArchiveName(name)) &&
  names.some((name) => EVIDENCE_NAME.test(name) || isArchiveName(name));

/** The paths to read as loose files, and whether they are all that the tree holds. */
async function loosePathsIn({ tree, verdicts }: StoreContents, context: RunContext) {
  const top = tree.tops.at(-1) ?? '';
  const folders: string[] = [];
  const enters = (folder: string) => folders.push(folder) > 0 && DEFAULT_LEDGER.startsWith(`${folder}/`);
  const covers = (path: string) => path === DEFAULT_LEDGER || !(path.includes('/') || isFinderFile(path));
  const { found } = await walk({ tree, top }, { enters, covers }, context);
  const paths = [...found].flatMap(([path, kind]) => (kind === 'file' ? joinPath(top, path) : []));

  const labels = new Set(paths.map((path) => labelOf(tree, path)));
  const atTop = verdicts.filter(({ label }) => labels.has(label));
  const isFlat = folders.every((folder) => isFinderFile(`${folder}/`));
  const holdsEvidence =
    verdicts.length > 0
      ? atTop.length === verdicts.length && new Set(atTop.map((each) => each.reading.digest)).size === 1
      : isFlat && holdsOnlyDocuments(paths.map(fileName));
  const isProject =
    fileName(tree.input.name) === BUNDLE_FOLDER ||
    SIGNS_OF_PROJECT.some((name) => found.has(name) || folders.includes(name));
  if (holdsEvidence && !isProject && paths.length <= MOST_FILES) return { paths, isAll: isFlat };
  // In any other tree, only a ledger and an intent that lies beside verdicts are there to be checked.
  const isMeant = (name: string) => LEDGER_NAME.test(name) || (atTop.length > 0 && INTENT_NAME.test(name));
  return { paths: paths.filter((path) => isMeant(fileName(path))).slice(0, MOST_FILES), isAll: false };
}

const unreadable = (error: unknown): Bytes => {
  const fail = () => {
    throw error;
  };
  return { size: 0, read: fail, stream: fail };
};

/** `emptied` are the trees of which nothing is left. The subject, and any tree that may be, stay as they are. */
export async function filesSentTogether({ stores, cache }: Inputs, subject: SubjectSearch, context: RunContext) {
  const files: FileInput[] = [];
  const emptied = new Set<Tree>();
  for (const store of stores) {
    const { tree } = store;
    if (tree === subject.place?.tree || candidatesOf(subject).includes(tree)) continue;
    const { paths, isAll } = await loosePathsIn(store, context);
    if (isAll) emptied.add(tree);
    const open = async (path: string): Promise<FileInput> => ({
      type: 'file',
      name: labelOf(tree, path),
      bytes: await tree.bytesAt(path).catch(unreadable),
    });
    files.push(...(await rememberAsync(cache.sentTogether, tree, () => Promise.all(paths.map(open)))));
  }
  return { files, emptied };
}
