// Looks for intents, manifests and cited files in trees, reading no further than it must.
// Files are indexed by a digest that was recomputed. A digest that a file only states pairs nothing.
import { remember } from '../collections.ts';
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { mayOpenJson } from '../contracts/reading.ts';
import { listScope } from '../inputs/list-scope.ts';
import {
  isOfKind,
  hashTreeFiles,
  loadDocuments,
  type Document,
  type ManifestFile,
  type SuppliedFile,
  filesFound,
} from '../inputs/load-files.ts';
import { isIntentName, isJsonName, isVendored, leadingDigest } from '../inputs/names.ts';
import { fileName, joinPath } from '../paths.ts';
import type { Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { walk, type Place, type Tree, type Walk } from '../sources/tree.ts';

export interface EvidenceIndex {
  /** By the SHA-256 of their bytes. */
  readonly files: ReadonlyMap<string, SuppliedFile>;
  /** Every file that was hashed, copies included. */
  readonly seen: readonly SuppliedFile[];
  readonly manifests: ReadonlyMap<string, ManifestFile>;
  /** Manifests by a digest that they state and do not have. They serve only to say why one was not found. */
  readonly digestMismatches: ReadonlyMap<string, ManifestFile>;
  /** What the search could not read. */
  readonly problems: readonly Check[];
}

interface Additions {
  files?: readonly SuppliedFile[];
  documents?: readonly Document[];
  problems?: readonly Check[];
}

/** A new index, with these additions to the one that is given. */
export function indexWith(
  { files = [], documents = [], problems = [] }: Additions,
  index?: EvidenceIndex,
): EvidenceIndex {
  const byDigest = new Map(index?.files);
  const manifests = new Map(index?.manifests);
  const mismatches = new Map(index?.digestMismatches);
  for (const file of files) remember(byDigest, file.digest, () => file);
  for (const file of documents.filter(isOfKind('manifest'))) {
    const { digest, stated } = file.reading;
    // A copy with malformed `git_metadata` has the same digest, and gives way to a sound one.
    if (digest && !manifests.get(digest)?.reading.manifest) manifests.set(digest, file);
    if (!digest && stated) remember(mismatches, stated, () => file);
  }
  return {
    files: byDigest,
    seen: [...(index?.seen ?? []), ...files],
    manifests,
    digestMismatches: mismatches,
    problems: [...(index?.problems ?? []), ...problems],
  };
}

interface Wanted {
  manifests?: readonly string[];
  files?: readonly string[];
}

/** Some files of one tree, worked out only if the search gets that far. */
interface SearchLocation {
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
      const place = { tree, top: '' };
      const { paths, problems } = filesFound(
        place,
        await remember(listings, tree, () => walk(place, everything, context)),
      );
      return { paths: paths.filter((path) => fits(fileName(path), wanted)), problems };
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
    index = indexWith({ problems }, index);
    if (lackingFiles.length > 0) index = indexWith(await hashTreeFiles(tree, paths, context), index);
    if (lackingManifests.length > 0) {
      const candidates = hasAnyName ? await thoseOpeningAsJson(tree, paths, context) : paths;
      index = indexWith(await loadDocuments(tree, candidates, context), index);
    }
  }
  return index;
}
