// Chooses the tree to compare, and the level of it at which the manifest’s paths start. Names decide the level, never content.
import type { Manifest } from '../contracts/manifest-schema.ts';
import { SETTINGS_FILE, SIGNS_OF_PROJECT } from '../contracts/store-layout.ts';
import { listScope } from '../inputs/list-scope.ts';
import { manifestsAmong, type ManifestFile } from '../inputs/load-files.ts';
import { originalName } from '../inputs/names.ts';
import { storesIn } from '../inputs/read-inputs.ts';
import { isStore } from '../inputs/stores.ts';
import { foldersAbove, joinPath, pathsOf } from '../paths.ts';
import type { RunContext } from '../run-context.ts';
import { walk, type Place, type Tree } from '../sources/tree.ts';
import type { SubjectChoice, SubjectSearch } from './evidence.ts';
import type { Supplied } from './supplied.ts';

interface Top {
  place: Place;
  /** The archive's other level, if as many of the listed paths exist there. */
  tiedWith?: Place;
  /** A listed path or the settings are there. */
  looksLikeProject: boolean;
}

/** How many of the paths are there, or may be, counted up to `enough`. It lists only the folders above them. */
async function countPaths(place: Place, paths: ReadonlySet<string>, enough: number, context: RunContext) {
  const above = foldersAbove(paths);
  let seen = 0;
  const covers = (path: string) => seen < enough && paths.has(path) && ++seen > 0;
  const { unreadable } = await walk(place, { enters: (folder) => seen < enough && above.has(folder), covers }, context);
  return seen + unreadable.size;
}

async function topOf(tree: Tree, manifests: readonly Manifest[], context: RunContext): Promise<Top> {
  const listed = new Set(manifests.flatMap((manifest) => pathsOf(manifest.entries)));
  const at = async (place: Place): Promise<Top> => {
    const signs = new Set(manifests.length > 0 ? [SETTINGS_FILE] : []);
    const found = (await countPaths(place, signs, 1, context)) || (await countPaths(place, listed, 1, context));
    return { place, looksLikeProject: found > 0 };
  };
  const outer = { tree, top: '' };
  const [, wrapper] = tree.tops;
  if (wrapper === undefined) return at(outer);

  const inner = { tree, top: wrapper };
  const listedFolders = foldersAbove(listed);
  const isListed = (path: string) => listed.has(path) || listedFolders.has(path);
  const names = (await tree.list(wrapper)).map(({ name }) => name);
  if (SIGNS_OF_PROJECT.some((name) => names.includes(name) && !isListed(joinPath(wrapper, name)))) return at(inner);

  const atOuter = await countPaths(outer, listed, Infinity, context);
  const atInner = await countPaths(inner, listed, atOuter + 1, context);
  if (atInner !== atOuter) return at(atInner > atOuter ? inner : outer);
  const isRoot = manifests.some((manifest) => manifest.declared_roots.some((root) => root.split('/')[0] === wrapper));
  return isRoot ? { ...(await at(outer)), tiedWith: inner } : { ...(await at(inner)), tiedWith: outer };
}

async function contentInScope(place: Place, manifest: Manifest, context: RunContext) {
  const { found, unreadable } = await listScope(place, manifest, context);
  const paths = [...found].filter(([, kind]) => kind !== 'other').map(([path]) => joinPath(place.top, path));
  const hashes = await place.tree.hashFiles(paths, context);
  return JSON.stringify([
    place.tree.missingMetadata,
    [...found],
    [...unreadable],
    paths.map((path) => hashes.get(path)),
  ]);
}

/** A folder supplied twice counts once: it has one name, and the same content in scope. */
async function areOneFolder(places: Place[], manifests: readonly Manifest[], context: RunContext): Promise<boolean> {
  const name = places[0]?.tree.input.name;
  if (!places.every(({ tree }) => tree.input.type === 'folder' && tree.input.name === name)) return false;
  for (const manifest of manifests) {
    const contents = new Set<string>();
    for (const place of places) contents.add(await contentInScope(place, manifest, context));
    if (contents.size > 1) return false;
  }
  return true;
}

async function searchFor(
  { inputs, request, chosen }: Supplied,
  files: readonly ManifestFile[],
  context: RunContext,
): Promise<SubjectSearch> {
  const manifests = manifestsAmong(files);
  if (chosen) return { kind: 'found', ...(await topOf(chosen, manifests, context)) };
  if (request.subject) return { kind: 'unusable' };
  const tops: Top[] = [];
  for (const { tree } of inputs.stores) tops.push(await topOf(tree, manifests, context));
  const treesOf = (some: Top[]) => some.map(({ place }) => place.tree);
  const isPlain = ({ place }: Top) => !storesIn(inputs, place.tree).some(isStore);
  const projects = tops.filter((top) => top.looksLikeProject);
  const likely = projects.some(isPlain) ? projects.filter(isPlain) : projects;
  const [first] = likely;
  if (!first) return { kind: 'none', trees: treesOf(tops.filter(isPlain)) };

  // A second download of the project may be the one that is meant, whatever it has gained or lost.
  const nameOf = ({ place }: Top) => originalName(place.tree.input.name);
  const isDownload = (top: Top) => nameOf(top) === nameOf(first) && (top.looksLikeProject || isPlain(top));
  const rivals = tops.filter((top) => likely.includes(top) || isDownload(top));
  if (
    rivals.length === 1 ||
    (await areOneFolder(
      rivals.map(({ place }) => place),
      manifests,
      context,
    ))
  )
    return { kind: 'found', ...first };
  return { kind: 'several', trees: treesOf(tops.filter((top) => top.looksLikeProject || isDownload(top))) };
}

/**
 * The subject is the tree that the user chose; else the only one that has a listed path or the settings; else the only such one that is
 * no store. Nothing below a tree's top is searched for a better match.
 */
export async function chooseSubject(
  supplied: Supplied,
  { all, latest }: { all: readonly ManifestFile[]; latest: readonly ManifestFile[] },
  context: RunContext,
): Promise<SubjectChoice> {
  const result = await searchFor(supplied, latest.length > 0 ? latest : all, context);
  if (result.kind !== 'none' || latest.length === all.length) return { ...result, decisive: new Set(latest) };
  // A tree with nothing of the latest manifest in it is no subject for that one, but may be for an older one.
  return { ...(await searchFor(supplied, all, context)), decisive: new Set() };
}
