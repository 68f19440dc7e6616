import { groupBy, remember, rememberAsync } from '../collections.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { scopeOf } from '../contracts/scope.ts';
import { ok, type Check } from '../rules/check.ts';
import { Refusal, type RunContext } from '../run-context.ts';
import { ArchiveTree, type FirstPassPlan } from '../sources/archive/tree.ts';
import { FolderTree } from '../sources/folder.ts';
import type { Input } from '../sources/input.ts';
import { hashContent, walk, type Tree } from '../sources/tree.ts';
import { count, errorMessage } from '../wording.ts';
import { loadDocuments, manifestsAmong, unreadableCheck, type InputCache } from './load-files.ts';
import { isJsonName, isVendored, mayBeEvidence } from './names.ts';
import { isStore, readStore } from './stores.ts';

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

/** `manifests` only say what is worth hashing while an archive is being checked. */
export async function openTrees(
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
  return opened;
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
export async function openInnerArchives(
  trees: readonly OpenedTree[],
  looseManifests: readonly Manifest[],
  cache: InputCache,
  context: RunContext,
): Promise<readonly OpenedTree[]> {
  const wrappers = trees.flatMap((outer) => {
    const { tree } = outer;
    const only = tree instanceof ArchiveTree ? tree.onlyArchive() : undefined;
    if (!only || !(tree instanceof ArchiveTree)) return [];
    return [{ outer, path: only.path, input: remember(cache.innerArchives, tree, () => only.input) }];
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
