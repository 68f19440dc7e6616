// Turns two texts into the rows of a diff.
import { diffArrays, diffWordsWithSpace } from 'diff';
import { shorten } from '../wording.ts';

export interface Row {
  kind: 'same' | 'added' | 'removed';
  /** The line's number on each side that has it. */
  before?: number;
  after?: number;
  /** The line's text. Every second part is marked as changed. */
  parts: string[];
  /** How many characters of a very long line are left out. */
  cut?: number;
  /** Set where the line's ending is part of what changed. */
  ending?: 'CRLF' | 'no newline';
}

/** The search for the shortest diff costs the square of its length, so past this a file is shown as rewritten. */
const MOST_EDITS = 1000;
const MOST_WORD_EDITS = 30;
const LONGEST_LINE = 2000;

/** Each line keeps its ending, so that a change of ending is a change. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function rowOf(kind: Row['kind'], line: string, numbers: Pick<Row, 'before' | 'after'>): Row {
  const text = line.replace(/\r?\n$/, '');
  const cut = text.length > LONGEST_LINE ? text.length - LONGEST_LINE : undefined;
  return { kind, ...numbers, parts: [shorten(text, LONGEST_LINE)], cut };
}

/** Lines with little in common read better unmarked. */
function markWords(removed: Row, added: Row) {
  const [was = '', is = ''] = [removed.parts[0], added.parts[0]];
  const words = diffWordsWithSpace(was, is, { maxEditLength: MOST_WORD_EDITS });
  const shared = words?.filter((word) => !word.added && !word.removed).map(({ value }) => value.trim()) ?? [];
  if (!words || shared.join('').length < Math.max(was.trim().length, is.trim().length) / 4) return;
  for (const [row, other] of [
    [removed, 'added'],
    [added, 'removed'],
  ] as const) {
    row.parts = [''];
    for (const word of words.filter((each) => !each[other])) {
      const isMarked = word.added || word.removed;
      const isInMark = row.parts.length % 2 === 0;
      row.parts.push(isMarked === isInMark ? (row.parts.pop() ?? '') + word.value : word.value);
    }
  }
}

interface LineRun {
  added: boolean;
  removed: boolean;
  value: string[];
}

function runsOf(before: string[], after: string[]): LineRun[] {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [was, is] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const rewritten = [
    { added: false, removed: true, value: was },
    { added: true, removed: false, value: is },
  ];
  const middle = was.length > 0 && is.length > 0 ? diffArrays(was, is, { maxEditLength: MOST_EDITS }) : undefined;
  const same = (value: string[]) => ({ added: false, removed: false, value });
  return [same(after.slice(0, start)), ...(middle ?? rewritten), same(after.slice(after.length - end))];
}

/** Undefined, with little work done, if more than `mostChanged` lines differ. */
export function diffRows(beforeText: string, afterText: string, mostChanged: number): Row[] | undefined {
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const runs = runsOf(before, after);
  const changed = runs.reduce((sum, { added, removed, value }) => sum + (added || removed ? value.length : 0), 0);
  if (changed > mostChanged) return undefined;

  const hasBothEndings = [/\r\n/, /(?<!\r)\n/].every((ending) => ending.test(beforeText) || ending.test(afterText));
  function changedRow(kind: 'added' | 'removed', line: string, numbers: Pick<Row, 'before' | 'after'>): Row {
    const row = rowOf(kind, line, numbers);
    if (!line.endsWith('\n')) row.ending = 'no newline';
    else if (hasBothEndings && line.endsWith('\r\n')) row.ending = 'CRLF';
    return row;
  }

  const at = { before: 0, after: 0 };
  const groups = runs.map(({ added, removed, value }) =>
    value.map((line) => {
      if (added) return changedRow('added', line, { after: ++at.after });
      if (removed) return changedRow('removed', line, { before: ++at.before });
      return rowOf('same', line, { before: ++at.before, after: ++at.after });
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
