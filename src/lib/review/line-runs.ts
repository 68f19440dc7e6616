// Matches the lines of two texts as Git's default diff does, so that the counts are Git's.
import { diffArrays } from 'diff';
import { groupBy } from '../collections.ts';

export interface LineRun {
  kind: 'same' | 'added' | 'removed';
  lines: string[];
}

/** Each line keeps its ending, so that a change of ending is a change. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The search costs the square of the edits that it finds, and more on a file of few different lines. */
const SEARCH_LIMITS = { maxEditLength: 3000, timeout: 5000 };

/**
 * The positions of the lines worth matching, by the rule of Git's `xdl_cleanup_records`. It drops a line that the
 * other side lacks, and a common one, such as a blank line, that stands among many of those.
 */
function candidates(lines: string[], others: string[], start: number, end: number): number[] {
  const matches = groupBy(others, String);
  const common = Math.min(1024, 2 ** Math.ceil(Math.log2(lines.length + 1) / 2));
  // One letter for each line: new, rare or common.
  const letters = lines
    .slice(start, lines.length - end)
    .map((line) => matches.get(line)?.length ?? 0)
    .map((count) => (count === 0 ? 'n' : count < common ? 'r' : 'c'))
    .join('');
  function isAmongNew(at: number) {
    const above = letters
      .slice(Math.max(0, at - 100), at)
      .split('r')
      .at(-1);
    const [below] = letters.slice(at + 1, at + 101).split('r');
    if (!above?.includes('n') || !below?.includes('n')) return false;
    const around = above + below;
    return 4 * (around.replaceAll('n', '').length + 2) < around.length + 2;
  }
  return letters
    .split('')
    .flatMap((letter, at) => (letter === 'n' || (letter === 'c' && isAmongNew(at)) ? [] : start + at));
}

/** Undefined where the search gives up. Removed lines come before the added ones that replace them. */
export function lineRuns(beforeText: string, afterText: string): LineRun[] | undefined {
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [was, is] = [candidates(before, after, start, end), candidates(after, before, start, end)];
  const found = diffArrays(
    was.map((at) => before[at]),
    is.map((at) => after[at]),
    SEARCH_LIMITS,
  );
  if (!found) return undefined;

  const runs: LineRun[] = [];
  const done = { before: 0, after: 0 };
  function add(kind: LineRun['kind'], lines: string[]) {
    for (const line of lines) {
      if (runs.at(-1)?.kind !== kind) runs.push({ kind, lines: [] });
      runs.at(-1)?.lines.push(line);
    }
  }
  /** Adds lines that match, after what changed on the way to them. */
  function match(inBefore = 0, inAfter = 0, length = 1) {
    add('removed', before.slice(done.before, inBefore));
    add('added', after.slice(done.after, inAfter));
    add('same', after.slice(inAfter, inAfter + length));
    [done.before, done.after] = [inBefore + length, inAfter + length];
  }
  match(0, 0, start);
  const at = { was: 0, is: 0 };
  for (const { added, removed, count } of found) {
    if (removed) at.was += count;
    else if (added) at.is += count;
    else for (let step = 0; step < count; step++) match(was[at.was++], is[at.is++]);
  }
  match(before.length - end, after.length - end, end);
  return runs;
}
