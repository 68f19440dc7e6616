import { remember } from '../collections.ts';
import { foldersAbove, parentOf } from '../paths.ts';
import { patternMatcher } from './pattern.ts';

export interface ScopeDeclaration {
  declared_roots: readonly string[];
  exclusions: readonly string[];
}

/** What a walk from a manifest's roots reaches. */
export class Scope {
  readonly #roots: Set<string>;
  readonly #aboveRoots: Set<string>;
  readonly #excluded: (path: string) => boolean;
  readonly #matchesRoot: (path: string) => boolean;
  readonly #walked = new Map<string, boolean>();

  constructor({ declared_roots: roots, exclusions }: ScopeDeclaration) {
    this.#roots = new Set(roots.map((root) => (root === '.' ? '' : root)));
    this.#excluded = patternMatcher(exclusions);
    this.#matchesRoot = patternMatcher(roots);
    this.#aboveRoots = foldersAbove(this.#roots);
  }

  /** Whether a file or link at this path is in scope. */
  covers(path: string): boolean {
    return (this.#roots.has(path) || this.#walks(parentOf(path))) && !this.#excluded(path);
  }

  /** For deletions upstream takes the roots as patterns, and tests only the path itself against the exclusions. */
  coversDeletion(path: string): boolean {
    return this.#matchesRoot(path) && !this.#excluded(path);
  }

  /** Whether the folder must be listed: it is walked, or a root lies below it. */
  enters(folder: string): boolean {
    return this.#aboveRoots.has(folder) || this.#walks(folder);
  }

  /** A root is walked even if an exclusion matches it; any other folder needs a walked parent and no exclusion. */
  #walks(folder: string): boolean {
    return remember(this.#walked, folder, () => {
      for (let place = folder; !this.#roots.has(place); place = parentOf(place)) {
        const known = this.#walked.get(place);
        if (known !== undefined) return known;
        if (place === '' || this.#excluded(place)) return false;
      }
      return true;
    });
  }
}

const scopes = new WeakMap<ScopeDeclaration, Scope>();

export function scopeOf(manifest: ScopeDeclaration): Scope {
  return remember(scopes, manifest, () => new Scope(manifest));
}
