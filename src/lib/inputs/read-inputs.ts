// The first step reads the loose files, opens the trees and reads their stores. It pairs nothing.
import { groupBy, remember, rememberAsync } from '../collections.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { scopeOf } from '../contracts/scope.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { ok, type Check } from '../rules/check.ts';
import { Refusal, type RunContext } from '../run-context.ts';
import { isArchiveName } from '../sources/archive/formats.ts';
import { ArchiveTree, type FirstPassPlan } from '../sources/archive/tree.ts';
import { FolderTree } from '../sources/folder.ts';
import type { Input, FileInput } from '../sources/input.ts';
import { hashContent, walk, type Tree } from '../sources/tree.ts';
import { count, errorMessage } from '../wording.ts';
import {
  loadDocuments,
  manifestsAmong,
  unreadableCheck,
  loadLoose,
  type InputCache,
  type LooseFile,
} from './load-files.ts';
import { isJsonName, isVendored, mayBeEvidence } from './names.ts';
import type { VerifyRequest } from './request.ts';
import { isStore, readStore, readProjectBundles, type ProjectBundles, type StoreContents } from './stores.ts';

export interface OpenedTree {
  /** What the user supplied. The tree's own input is another where this one only wrapped an archive. */
  readonly input: Input;
  /** Absent for a copy, and for a tree that cannot be used. */
  readonly tree?: Tree;
  /** An archive's integrity, or why the tree cannot be used. */
  readonly checks: readonly Check[];
  /** An archive with the same bytes as another. */
  readonly isCopy?: boolean;
}

/** Past this many manifests, testing each member against each costs more than hashing it. */
const MOST_SCOPES = 4;

function planFirstPass(manifests: readonly Manifest[]): FirstPassPlan {
  const scopes = manifests.map(scopeOf);
  const inScope = (path: string, mayBeWrapped: boolean) =>
    scopes.some((scope) => scope.covers(path) || (mayBeWrapped && scope.covers(path.slice(path.indexOf('/') + 1))));
  return {
    keep: mayBeEvidence,
    hash: scopes.length > 0 && scopes.length <= MOST_SCOPES ? inScope : (path) => !isVendored(path),
  };
}

async function checkArchive(tree: ArchiveTree, plan: FirstPassPlan, cache: InputCache, context: RunContext) {
  const file = tree.input.name;
  const refused = cache.refusals.get(tree.input);
  if (refused) return refused;
  try {
    await tree.open(plan, context);
    return ok('archive.integrity', `The archive is whole, and holds ${count(tree.files, 'file')}.`, { file });
  } catch (error) {
    context.signal?.throwIfAborted();
    if (!(error instanceof Refusal)) return unreadableCheck(file, { unreadable: errorMessage(error) });
    return remember(cache.refusals, tree.input, () => ({ ...error.check, file }));
  }
}

async function openTree(
  input: Input,
  plan: FirstPassPlan,
  cache: InputCache,
  context: RunContext,
): Promise<OpenedTree> {
  const tree = remember(cache.trees, input, () =>
    input.type === 'folder' ? new FolderTree(input) : new ArchiveTree(input),
  );
  const check = tree instanceof ArchiveTree ? await checkArchive(tree, plan, cache, context) : tree.refusal;
  return { input, tree: !check || check.status === 'ok' ? tree : undefined, checks: check ? [check] : [] };
}

/** Archives with the same bytes as an earlier one. Only those of equal size are hashed to find out. */
async function copiesAmong(inputs: readonly Input[], cache: InputCache, context: RunContext): Promise<Set<Input>> {
  const archives = inputs.filter((input) => input.type === 'file');
  const copies = new Set<Input>();
  for (const sameSize of groupBy(archives, (input) => input.bytes.size).values()) {
    const seen = new Set<string>();
    for (const input of sameSize.length > 1 ? sameSize : []) {
      try {
        const hash = async () => (await hashContent(input.bytes, context)).digest;
        const digest = await rememberAsync(cache.archiveDigests, input, hash);
        if (seen.has(digest)) copies.add(input);
        seen.add(digest);
      } catch (error) {
        // Opening it will name the failure.
        context.rethrowUnlessReadFailure(error);
      }
    }
  }
  return copies;
}

/** `manifests` say what is worth hashing while an archive is checked, and whether an inner archive was judged. */
async function openTrees(
  inputs: readonly Input[],
  chosen: Input | undefined,
  manifests: readonly Manifest[],
  cache: InputCache,
  context: RunContext,
): Promise<OpenedTree[]> {
  const copies = await copiesAmong(chosen ? [...new Set([chosen, ...inputs])] : inputs, cache, context);
  const plan = planFirstPass(manifests);
  const opened: OpenedTree[] = [];
  for (const input of inputs)
    opened.push(copies.has(input) ? { input, checks: [], isCopy: true } : await openTree(input, plan, cache, context));
  return openInnerArchives(opened, manifests, cache, context);
}

async function manifestsInStores(trees: readonly OpenedTree[], context: RunContext): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const { tree } of trees) {
    if (!tree || !isStore(await readStore(tree, undefined, context))) continue;
    const filter = { enters: (folder: string) => !isVendored(folder), covers: isJsonName };
    const { found } = await walk({ tree, top: '' }, filter, context);
    const { documents } = await loadDocuments(tree, [...found.keys()], context);
    manifests.push(...manifestsAmong(documents));
  }
  return manifests;
}

/** A CI artifact is a zip around the archive that was uploaded. That one is opened, unless it is itself what was judged. */
async function openInnerArchives(
  trees: OpenedTree[],
  looseManifests: readonly Manifest[],
  cache: InputCache,
  context: RunContext,
): Promise<OpenedTree[]> {
  const wrappers = trees.flatMap((outer) => {
    const only = outer.tree instanceof ArchiveTree && outer.tree.onlyArchive();
    return only ? { outer, ...only } : [];
  });
  if (wrappers.length === 0) return trees;

  const plan = planFirstPass(looseManifests);
  const inner = new Map<OpenedTree, OpenedTree>();
  for (const { outer, input } of wrappers) inner.set(outer, await openTree(input, plan, cache, context));
  const manifests = [...looseManifests, ...(await manifestsInStores([...trees, ...inner.values()], context))];
  const listed = new Set(manifests.flatMap(({ entries }) => entries.map((entry) => entry.path)));
  for (const { outer, path } of wrappers)
    if (listed.has(path) || listed.has(path.slice(path.indexOf('/') + 1))) inner.delete(outer);
  return trees.map((outer) => {
    const opened = inner.get(outer);
    return opened ? { ...opened, input: outer.input, checks: [...outer.checks, ...opened.checks] } : outer;
  });
}

export interface Inputs {
  /** In order of name, as everything below is. */
  readonly all: readonly Input[];
  readonly loose: readonly LooseFile[];
  /** Loose files that could not be read, or are past a limit. */
  readonly refused: ReadonlyMap<FileInput, Check>;
  readonly trees: readonly OpenedTree[];
  /** One for each tree that can be used. It may hold nothing. */
  readonly stores: readonly StoreContents[];
  readonly projectBundles: readonly ProjectBundles[];
  readonly cache: InputCache;
}

/** A project gathers a bundle for each change ever made, which a verdict supplied on its own has no use for. */
function needsProjectBundles(stores: readonly StoreContents[], { subject, expect }: VerifyRequest): boolean {
  const supplied = stores
    .filter(({ tree }) => tree.input !== subject)
    .flatMap(({ verdicts, keptInProject }) => verdicts.filter((file) => !keptInProject.has(file)));
  return !supplied.some((file) => expect === undefined || file.reading.digest === expect);
}

/** `request.expect` must be in lower case. `emptied` are trees whose files are all among the loose inputs. */
export async function readInputs(
  request: VerifyRequest,
  cache: InputCache,
  context: RunContext,
  emptied?: ReadonlySet<Tree>,
): Promise<Inputs> {
  const { subject, intent, expect } = request;
  const all = [...new Set([...request.inputs, subject ?? [], intent ?? []].flat())].sort((a, b) =>
    compareCodePoints(a.name, b.name),
  );
  const mayBeLoose = (input: Input): input is FileInput =>
    input.type === 'file' && input !== subject && (input === intent || !isArchiveName(input.name));
  const { files, refused } = await loadLoose(all.filter(mayBeLoose), cache, context);
  const loose = files.filter(({ looksLike, source }) => looksLike !== 'archive' || source === intent);

  const looseInputs = new Set<Input>([...loose.map(({ source }) => source), ...refused.keys()]);
  const treeInputs = all.filter((input) => !looseInputs.has(input));
  const trees = await openTrees(treeInputs, subject, manifestsAmong(loose), cache, context);
  const usable = trees.flatMap(({ tree }) => (tree && !emptied?.has(tree) ? tree : []));
  const stores: StoreContents[] = [];
  for (const tree of usable) stores.push(await readStore(tree, expect, context));
  const projectBundles: ProjectBundles[] = [];
  if (needsProjectBundles(stores, request))
    for (const tree of usable) projectBundles.push(await readProjectBundles(tree, context));
  return { all, loose, refused, trees, stores, projectBundles, cache };
}

/** The trees' own stores, and then the bundles that projects keep. */
export const allStores = ({ stores, projectBundles }: Inputs): StoreContents[] => [
  ...stores,
  ...projectBundles.flatMap((each) => each.stores),
];

/** The tree's own store, and the bundles that it keeps. */
export const storesIn = ({ stores, projectBundles }: Inputs, tree: Tree): StoreContents[] => [
  ...stores.filter((store) => store.tree === tree),
  ...projectBundles.flatMap((each) => (each.project === tree ? each.stores : [])),
];
