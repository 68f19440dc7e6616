import { remember } from '../collections.ts';
import { foldersAbove, parentOf } from '../paths.ts';
import { patternMatcher } from './pattern.ts';

export interface ScopeDeclaration {
  declared_roots: readonly string[];
  exclusions: readonly string[];
}

/** What a walk from a manifest's roots reaches. */
function makeScope({ declared_roots, exclusions }: ScopeDeclaration) {
  const roots = new Set(declared_roots.map((root) => (root === '.' ? '' : root)));
  const aboveRoots = foldersAbove(roots);
  const isExcluded = patternMatcher(exclusions);
  const matchesRoot = patternMatcher(declared_roots);
  const walked = new Map<string, boolean>();

  /** A root is walked even if an exclusion matches it; any other folder needs a walked parent and no exclusion. */
  const walks = (folder: string) =>
    remember(walked, folder, () => {
      for (let place = folder; !roots.has(place); place = parentOf(place)) {
        const known = walked.get(place);
        if (known !== undefined) return known;
        if (place === '' || isExcluded(place)) return false;
      }
      return true;
    });

  return {
    /** Whether a file or link at this path is in scope. */
    covers: (path: string) => (roots.has(path) || walks(parentOf(path))) && !isExcluded(path),
    /** For deletions upstream takes the roots as patterns, and tests only the path itself against the exclusions. */
    coversDeletion: (path: string) => matchesRoot(path) && !isExcluded(path),
    /** Whether the folder must be listed: it is walked, or a root lies below it. */
    enters: (folder: string) => aboveRoots.has(folder) || walks(folder),
  };
}

export type Scope = ReturnType<typeof makeScope>;

const scopes = new WeakMap<ScopeDeclaration, Scope>();

export function scopeOf(manifest: ScopeDeclaration): Scope {
  return remember(scopes, manifest, () => makeScope(manifest));
}
