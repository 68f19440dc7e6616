import { remember } from '../collections.ts';
import { scopeOf, type ScopeDeclaration } from '../contracts/scope.ts';
import { foldersAbove, joinPath } from '../paths.ts';
import type { RunContext } from '../run-context.ts';
import { walk, type Content, type Place, type Walk } from '../sources/tree.ts';

const walks = new WeakMap<Place, Map<string, Promise<Walk>>>();

/** Lists what is in scope. A place lasts for one run, in which manifests with one scope share the listing. */
export function listScope(place: Place, declared: ScopeDeclaration, context: RunContext): Promise<Walk> {
  const known = remember(walks, place, () => new Map<string, Promise<Walk>>());
  return remember(known, JSON.stringify([declared.declared_roots, declared.exclusions]), () =>
    walk(place, scopeOf(declared), context),
  );
}

/** Hands `use` each of the paths that is a file or a link. They are found by listing, so none leads out of the tree. */
export async function readListed(
  place: Place,
  paths: ReadonlySet<string>,
  context: RunContext,
  use: (path: string, content: Content, isLink: boolean) => Promise<void>,
) {
  const folders = foldersAbove(paths);
  const filter = { enters: (folder: string) => folders.has(folder), covers: (path: string) => paths.has(path) };
  const { found } = await walk(place, filter, context);
  const readable = [...paths].filter((path) => found.has(path) && found.get(path) !== 'other');
  const inTree = new Map(readable.map((path) => [joinPath(place.top, path), path]));
  if (inTree.size === 0) return;
  await place.tree.read([...inTree.keys()], context, (treePath, content) => {
    const path = inTree.get(treePath) ?? treePath;
    return use(path, content, found.get(path) === 'symlink');
  });
}
