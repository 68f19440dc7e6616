// Looks for intents, manifests and cited files in trees, reading no further than it must.
import { remember } from '../collections.ts';
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { mayOpenJson } from '../contracts/reading.ts';
import { hashTreeFiles, loadDocuments, unreadableCheck } from '../inputs/load-files.ts';
import { isIntentName, isJsonName, isVendored, leadingDigest } from '../inputs/names.ts';
import { fileName, joinPath } from '../paths.ts';
import type { Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { listScope } from '../inputs/list-scope.ts';
import { labelOf, walk, type Place, type Tree, type Walk } from '../sources/tree.ts';
import { extendIndex, type EvidenceIndex } from './evidence-index.ts';

export interface Wanted {
  manifests?: readonly string[];
  files?: readonly string[];
}

/** Some files of one tree, worked out only if the search gets that far. */
export interface SearchLocation {
  tree: Tree;
  list(wanted: ReadonlySet<string>): Promise<{ paths: string[]; problems?: Check[] }>;
  /** The names say nothing, so only what starts as JSON does is read as a manifest. */
  hasAnyName?: boolean;
}

/** The places where evidence may be, for one run. Each tree is listed at most once. */
export function searchLocations(citedNames: ReadonlySet<string>, context: RunContext) {
  const listings = new Map<Tree, Promise<Walk>>();
  const everything = { enters: (folder: string) => !isVendored(folder), covers: () => true };

  const named = (tree: Tree, fits: (name: string, wanted: ReadonlySet<string>) => boolean): SearchLocation => ({
    tree,
    async list(wanted) {
      const { found, unreadable } = await remember(listings, tree, () => walk({ tree, top: '' }, everything, context));
      const paths: string[] = [];
      for (const [path, kind] of found) if (kind === 'file' && fits(fileName(path), wanted)) paths.push(path);
      return { paths, problems: Array.from(unreadable, ([path, why]) => unreadableCheck(labelOf(tree, path), why)) };
    },
  });
  const isAddress = (name: string, wanted: ReadonlySet<string>) => wanted.has(leadingDigest(name) ?? '');
  const isLikely = (name: string) =>
    citedNames.has(name) || isIntentName(name) || (isJsonName(name) && /manifest|^[0-9a-f]{64}/i.test(name));

  return {
    /** Files that are named by a wanted digest, as a store names them. */
    byAddress: (trees: readonly Tree[]) => trees.map((tree) => named(tree, isAddress)),
    /** JSON files, cited files and those named like an intent; the likeliest first. */
    byName: (trees: readonly Tree[]) =>
      [isLikely, isJsonName].flatMap((fits) => trees.map((tree) => named(tree, fits))),
    anywhereIn: (trees: readonly Tree[]) => trees.map((tree) => ({ ...named(tree, () => true), hasAnyName: true })),
    entriesOf: (place: Place, manifests: readonly Manifest[]): SearchLocation => ({
      tree: place.tree,
      hasAnyName: true,
      async list() {
        const paths = new Set<string>();
        for (const manifest of manifests) {
          const { found } = await listScope(place, manifest, context);
          for (const { path } of manifest.entries.filter(isLive))
            if (found.get(path) === 'file') paths.add(joinPath(place.top, path));
        }
        return { paths: [...paths] };
      },
    }),
  };
}

async function thoseOpeningAsJson(tree: Tree, paths: string[], context: RunContext): Promise<string[]> {
  const hashes = await tree.hashFiles(paths, context);
  return paths.filter((path) => {
    const hash = hashes.get(path);
    return hash !== undefined && 'digest' in hash && mayOpenJson(hash.firstByte);
  });
}

/** The index with whatever was read on the way to the wanted digests. */
export async function search(
  known: EvidenceIndex,
  { manifests = [], files = [] }: Wanted,
  locations: readonly SearchLocation[],
  context: RunContext,
): Promise<EvidenceIndex> {
  let index = known;
  for (const location of locations) {
    const lackingManifests = manifests.filter((digest) => !index.manifests.has(digest));
    const lackingFiles = files.filter((digest) => !index.files.has(digest));
    if (lackingManifests.length + lackingFiles.length === 0) break;
    const { tree, hasAnyName } = location;
    const { paths, problems } = await location.list(new Set([...lackingManifests, ...lackingFiles]));
    index = extendIndex(index, { problems });
    if (lackingFiles.length > 0) index = extendIndex(index, await hashTreeFiles(tree, paths, context));
    if (lackingManifests.length > 0) {
      const candidates = hasAnyName ? await thoseOpeningAsJson(tree, paths, context) : paths;
      index = extendIndex(index, await loadDocuments(tree, candidates, context));
    }
  }
  return index;
}
