import type { Manifest } from '../contracts/manifest-schema.ts';
import { joinPath, parentOf } from '../paths.ts';
import { walk, type Place, type Tree } from '../sources/tree.ts';
import { scopeOf } from '../contracts/scope.ts';
import type { RunContext } from '../run-context.ts';

export interface SubjectChoice {
  place?: Place;
  /** Where there is no place: the trees that could each be meant. */
  rivals: Tree[];
}

/** Whether any path that the manifests list is there, or may be. It lists only the folders above those paths. */
export async function holdsListedPath(
  place: Place,
  manifests: readonly Manifest[],
  context: RunContext,
): Promise<boolean> {
  const listed = new Set(manifests.flatMap((manifest) => manifest.entries.map((entry) => entry.path)));
  const above = new Set<string>();
  for (const path of listed) {
    for (let folder = parentOf(path); folder && !above.has(folder); folder = parentOf(folder)) above.add(folder);
  }
  let seen = false;
  const covers = (path: string) => !seen && (seen = listed.has(path));
  const { found, unreadable } = await walk(place, { enters: (folder) => !seen && above.has(folder), covers }, context);
  return found.size + unreadable.size > 0;
}

async function placeIn(tree: Tree, manifests: readonly Manifest[], context: RunContext): Promise<Place | undefined> {
  for (const top of tree.tops) if (await holdsListedPath({ tree, top }, manifests, context)) return { tree, top };
  return undefined;
}

/** A chosen archive with no listed path in it starts inside its wrapper, unless a root names that folder. */
function likeliestPlace(tree: Tree, manifests: readonly Manifest[]): Place {
  const wrapper = tree.tops.at(-1) ?? '';
  const isNamed = manifests.some((manifest) => manifest.declared_roots.some((root) => root.split('/')[0] === wrapper));
  return { tree, top: isNamed ? '' : wrapper };
}

async function contentInScope(place: Place, manifests: readonly Manifest[], context: RunContext): Promise<string> {
  const scopes = manifests.map(scopeOf);
  const enters = (folder: string) => scopes.some((scope) => scope.enters(folder));
  const { found, unreadable } = await walk(
    place,
    { enters, covers: (path) => scopes.some((scope) => scope.covers(path)) },
    context,
  );
  const paths = [...found].filter(([, kind]) => kind !== 'other').map(([path]) => joinPath(place.top, path));
  const hashes = await place.tree.hashFiles(paths, context);
  return JSON.stringify([
    place.tree.missingMetadata,
    [...found],
    [...unreadable],
    paths.map((path) => hashes.get(path)),
  ]);
}

/** A folder dropped twice counts once: it has one name, and the same content in scope. */
async function areOneFolder(places: Place[], manifests: readonly Manifest[], context: RunContext): Promise<boolean> {
  const [first] = places;
  if (!places.every(({ tree }) => tree.input.type === 'folder' && tree.input.name === first?.tree.input.name))
    return false;
  const contents = new Set<string>();
  for (const place of places) contents.add(await contentInScope(place, manifests, context));
  return contents.size === 1;
}

/**
 * The tree that the user chose; else the only one that has a listed path; else the only such one that is no store.
 * It never looks deeper than a tree's top for a better match.
 */
export async function chooseSubject(
  { trees, stores, chosen }: { trees: readonly Tree[]; stores: ReadonlySet<Tree>; chosen?: Tree },
  manifests: readonly Manifest[],
  context: RunContext,
): Promise<SubjectChoice> {
  if (chosen)
    return { place: (await placeIn(chosen, manifests, context)) ?? likeliestPlace(chosen, manifests), rivals: [] };
  const places: Place[] = [];
  for (const tree of trees) {
    const place = await placeIn(tree, manifests, context);
    if (place) places.push(place);
  }
  const plain = places.filter(({ tree }) => !stores.has(tree));
  const likely = plain.length > 0 ? plain : places;
  if (likely.length <= 1 || (await areOneFolder(likely, manifests, context))) return { place: likely[0], rivals: [] };
  return { rivals: places.map(({ tree }) => tree) };
}
