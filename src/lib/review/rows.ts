// Turns two texts into the rows of a diff.
import { diffArrays } from 'diff';
import type { Colour } from './highlight.ts';
import { lineRuns, type LineRun } from './line-runs.ts';

export interface Row {
  kind: LineRun['kind'];
  /** The line's number on each side that has it. */
  before?: number;
  after?: number;
  /** The line's whole text. With `isMarked` every second part has changed, and no other. */
  parts: string[];
  isMarked?: boolean;
  colours?: Colour[];
  /** A change that the text alone does not show. */
  note?: 'CRLF' | 'no newline' | 'white space';
}

/** Of a longer line, only what is near a change is shown. */
export const LONG_LINE = 2000;
const MOST_WORD_EDITS = { short: 40, long: 300 };

export const rowOf = (kind: Row['kind'], line: string, numbers: Pick<Row, 'before' | 'after'>): Row => ({
  kind,
  ...numbers,
  parts: [line.replace(/\r?\n$/, '')],
});

/** A very long word, such as encoded data, is compared letter by letter. */
const wordsOf = (text: string) => text.match(/\b\w{1,30}\b| +|[^]/gu) ?? [];
const withoutSpace = (text: string) => text.replace(/\s/g, '');

/** Lines with little in common read better unmarked. */
function markWords(removed: Row, added: Row) {
  const [was = '', is = ''] = [removed.parts[0], added.parts[0]];
  if (was !== is && withoutSpace(was) === withoutSpace(is)) added.note ??= 'white space';
  const maxEditLength = MOST_WORD_EDITS[is.length > LONG_LINE ? 'long' : 'short'];
  const words = diffArrays(wordsOf(was), wordsOf(is), { maxEditLength, timeout: 1000 });
  const shared = words?.flatMap((word) => (word.added || word.removed ? [] : word.value.join('').trim())) ?? [];
  if (!words || shared.join('').length < Math.max(was.trim().length, is.trim().length) / 4) return;
  for (const [row, other] of [
    [removed, 'added'],
    [added, 'removed'],
  ] as const) {
    row.isMarked = true;
    row.parts = [''];
    for (const word of words) {
      const isChanged = word.added || word.removed;
      const isInMark = row.parts.length % 2 === 0;
      // What only the other side has leaves an empty mark, so that both rows show the same places of a long line.
      const text = word[other] ? '' : word.value.join('');
      row.parts.push(isChanged === isInMark ? (row.parts.pop() ?? '') + text : text);
    }
  }
}

/** Undefined if more than `mostChanged` lines differ, or too many to match the others. */
export function diffRows(beforeText: string, afterText: string, mostChanged: number): Row[] | undefined {
  const runs = lineRuns(beforeText, afterText);
  if (!runs || runs.flatMap(({ kind, lines }) => (kind === 'same' ? [] : lines)).length > mostChanged) return undefined;

  const hasBothEndings = [/\r\n/, /(?<!\r)\n/].every((ending) => ending.test(beforeText) || ending.test(afterText));
  const at = { before: 0, after: 0 };
  const groups = runs.map(({ kind, lines }) =>
    lines.map((line) => {
      if (kind === 'same') return rowOf(kind, line, { before: ++at.before, after: ++at.after });
      const row = rowOf(kind, line, kind === 'added' ? { after: ++at.after } : { before: ++at.before });
      if (!line.endsWith('\n')) row.note = 'no newline';
      else if (hasBothEndings && line.endsWith('\r\n')) row.note = 'CRLF';
      return row;
    }),
  );
  groups.forEach((group, index) => {
    const next = groups[index + 1] ?? [];
    if (group[0]?.kind !== 'removed' || next[0]?.kind !== 'added') return;
    // The last lines are paired where more were added, since new lines mostly prepare for an edited one.
    const offset = next.length > group.length && !startsAlike(group[0], next[0]) ? next.length - group.length : 0;
    group.forEach((row, position) => {
      const pair = next[position + offset];
      if (pair) markWords(row, pair);
    });
  });
  return groups.flat();
}

const openingOf = ({ parts: [text = ''] }: Row) => text.trim().slice(0, 8);
const startsAlike = (a: Row, b: Row) => openingOf(a) === openingOf(b);
