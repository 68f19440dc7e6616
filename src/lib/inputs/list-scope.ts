import { remember } from '../collections.ts';
import { scopeOf, type ScopeDeclaration } from '../contracts/scope.ts';
import type { RunContext } from '../run-context.ts';
import { walk, type Place, type Walk } from '../sources/tree.ts';

const walks = new WeakMap<Place, Map<string, Promise<Walk>>>();

/** Lists what is in scope. A place lasts for one run, in which manifests with one scope share the listing. */
export function listScope(place: Place, declared: ScopeDeclaration, context: RunContext): Promise<Walk> {
  const known = remember(walks, place, () => new Map<string, Promise<Walk>>());
  return remember(known, JSON.stringify([declared.declared_roots, declared.exclusions]), () => {
    const scope = scopeOf(declared);
    return walk(place, { enters: (folder) => scope.enters(folder), covers: (path) => scope.covers(path) }, context);
  });
}
