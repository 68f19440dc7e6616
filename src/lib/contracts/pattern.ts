// A manifest's patterns, exactly as upstream matches them. `glob.ts` turns those of a setting or an intent into these.
import { groupBy, remember } from '../collections.ts';
import { manifestPatterns } from './glob.ts';

const STAR = Symbol('*');
type Accepts = (codePoint: number) => boolean;
type PatternToken = typeof STAR | number | Accepts;

const codeOf = (character: string) => character.codePointAt(0) ?? 0;
const BANG = codeOf('!');
const HYPHEN = codeOf('-');

function characterSet(body: number[]): Accepts {
  let negated = body[0] === BANG;
  const members: number[][] = [];
  for (let i = negated ? 1 : 0; i < body.length;) {
    const [low = 0, middle, high] = body.slice(i, i + 3);
    const isRange = middle === HYPHEN && high !== undefined;
    if (!isRange) members.push([low]);
    else if (low <= high) members.push([low, high]);
    i += isRange ? 3 : 1;
  }
  // Python drops backward ranges before it looks for the `!`, so `[z-a!x]` is `[!x]`. Upstream's Go does the same.
  if (!negated && members[0]?.[0] === BANG) {
    negated = true;
    const high = members.shift()?.[1];
    if (high !== undefined) members.push([HYPHEN], [high]);
  }
  return (code) => members.some(([low = 0, high = low]) => low <= code && code <= high) !== negated;
}

function tokenise(pattern: string): PatternToken[] {
  const characters = Array.from(pattern);
  const lastClose = characters.lastIndexOf(']');
  const tokens: PatternToken[] = [];
  for (let i = 0; i < characters.length; i++) {
    const character = characters[i] ?? '';
    // A `]` that comes first in a set is a member, not the end.
    const earliestClose = i + (characters[i + 1] === '!' ? 3 : 2);
    if (character === '[' && earliestClose <= lastClose) {
      const close = characters.indexOf(']', earliestClose);
      tokens.push(characterSet(characters.slice(i + 1, close).map(codeOf)));
      i = close;
    } else if (character === '*') {
      if (tokens.at(-1) !== STAR) tokens.push(STAR);
    } else {
      tokens.push(character === '?' ? () => true : codeOf(character));
    }
  }
  return tokens;
}

const widthOf = (code: number) => (code > 0xffff ? 2 : 1);

/** Only the latest star is ever retried, so the time is at most the two lengths multiplied. */
function matchTokens(tokens: readonly PatternToken[], path: string): boolean {
  let [at, next, afterStar, starEnd] = [0, 0, -1, 0];
  while (at < path.length) {
    const token = tokens[next];
    const code = path.codePointAt(at) ?? 0;
    if (token === STAR) {
      afterStar = ++next;
      starEnd = at;
    } else if (token === code || (typeof token === 'function' && token(code))) {
      next++;
      at += widthOf(code);
    } else if (afterStar >= 0) {
      next = afterStar;
      at = starEnd += widthOf(path.codePointAt(starEnd) ?? 0);
    } else {
      return false;
    }
  }
  return next === tokens.length || (next === tokens.length - 1 && tokens[next] === STAR);
}

const hasWildcard = (pattern: string) => /[*?[]/.test(pattern);

const characterOf = (token: PatternToken) => (typeof token === 'number' ? String.fromCodePoint(token) : '');

/** Patterns of one length that have a set or `?` at the same positions, by the rest of their characters. */
interface Shape {
  gaps: ReadonlySet<number>;
  byText: Map<string, PatternToken[][]>;
}

function shapesOf(patterns: readonly PatternToken[][]): Shape[] {
  const gapsOf = (tokens: PatternToken[]) => [...tokens.keys()].filter((at) => typeof tokens[at] !== 'number');
  return Array.from(groupBy(patterns, (tokens) => gapsOf(tokens).join()).values(), (alike) => ({
    gaps: new Set(gapsOf(alike[0] ?? [])),
    byText: groupBy(alike, (tokens) => tokens.map(characterOf).join('')),
  }));
}

/**
 * Each path under a folder such as `app/[locale]` is a pattern with a set, and a manifest may have thousands as its
 * roots. So a pattern with no star is looked up by its length and its plain characters, and not tried in turn.
 */
function wildcardMatcher(patterns: readonly string[]): (path: string) => boolean {
  const all = patterns.map(tokenise);
  const starred = all.filter((tokens) => tokens.includes(STAR));
  const byLength = groupBy(
    all.filter((tokens) => !tokens.includes(STAR)),
    (tokens) => tokens.length,
  );
  const shapes = new Map<number, Shape[]>();
  function candidatesFor(path: string): PatternToken[][] {
    if (byLength.size === 0) return [];
    const characters = Array.from(path);
    const { length } = characters;
    return remember(shapes, length, () => shapesOf(byLength.get(length) ?? [])).flatMap(
      ({ gaps, byText }) => byText.get(characters.filter((_, at) => !gaps.has(at)).join('')) ?? [],
    );
  }
  return (path) => {
    const matches = (tokens: PatternToken[]) => matchTokens(tokens, path);
    return starred.some(matches) || candidatesFor(path).some(matches);
  };
}

/**
 * A test for whether a path matches any of the scope patterns. A plain one matches itself and all beneath it, `.`
 * matches everything, and wildcards work as in Python's `fnmatchcase`.
 *
 * @example
 * ```ts
 * import { patternMatcher } from 'agentops-evidence';
 *
 * const isExcluded = patternMatcher(['dist', '*.log']);
 * isExcluded('dist/index.js'); // true
 * ```
 */
export function patternMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.includes('.')) return () => true;
  const plain = new Set<string>();
  /** The paths of patterns whose only wildcard is `[[]`, which stands for `[`. */
  const exact = new Set<string>();
  const wild: string[] = [];
  for (const pattern of patterns) {
    if (!hasWildcard(pattern)) plain.add(pattern);
    else if (hasWildcard(pattern.replaceAll('[[]', ''))) wild.push(pattern);
    else exact.add(pattern.replaceAll('[[]', '['));
  }
  plain.delete('');
  // Only a prefix of some pattern's length is looked up: a deep path has too many to try them all.
  const lengths = [...new Set(Array.from(plain, (pattern) => pattern.length))];
  const isUnderPlain = (path: string) =>
    lengths.some((length) => (length === path.length || path[length] === '/') && plain.has(path.slice(0, length)));
  let matchesWild: ((path: string) => boolean) | undefined;
  return (path) => {
    if (isUnderPlain(path) || exact.has(path)) return true;
    matchesWild ??= wildcardMatcher(wild);
    return matchesWild(path);
  };
}

/** A test for whether a path matches any pattern of a setting or an intent. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  return patternMatcher(manifestPatterns(patterns));
}
