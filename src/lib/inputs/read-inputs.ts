// The first step reads the loose files, opens the trees and reads their stores. It pairs nothing.
import { compareCodePoints } from '../encoding/canonical.ts';
import type { Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { isArchiveName } from '../sources/archive/open.ts';
import type { FileInput, Input } from '../sources/input.ts';
import type { Tree } from '../sources/tree.ts';
import { loadLoose, type InputCache, type LooseFile, manifestsAmong } from './load-files.ts';
import { openInnerArchives, openTrees, type OpenedTree } from './open-trees.ts';
import type { VerifyRequest } from './request.ts';
import { readProjectBundles, readStore, type ProjectBundles, type StoreContents } from './stores.ts';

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

/** `request.expect` must be in lower case. */
export async function readInputs(request: VerifyRequest, cache: InputCache, context: RunContext): Promise<Inputs> {
  const { subject, intent, expect } = request;
  const all = [...new Set([...request.inputs, subject ?? [], intent ?? []].flat())].sort((a, b) =>
    compareCodePoints(a.name, b.name),
  );
  const isLoose = (input: Input): input is FileInput =>
    input.type === 'file' && input !== subject && (input === intent || !isArchiveName(input.name));
  const { files: loose, refused } = await loadLoose(all.filter(isLoose), cache, context);

  const manifests = manifestsAmong(loose);
  const treeInputs = all.filter((input) => !isLoose(input));
  const outer = await openTrees(treeInputs, subject, manifests, cache, context);
  const trees = await openInnerArchives(outer, manifests, cache, context);
  const usable = trees.flatMap(({ tree }) => tree ?? []);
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
