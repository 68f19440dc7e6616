import { shorten } from '../../lib/wording.ts';

const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const HEADING = /^\s*#{1,6}\s/;
const TABLE_ROW = /^\s*\|/;
/** What may stand before an id on the line that defines it: markers, a check box, emphasis. */
const LEAD_IN = /^[\s>#|*_`+([-]*(?:\d+[.)]\s+)?(?:[ xX]\]\s*)?[*_`[(]*$/;
const LONGEST = 2000;

const indentOf = (line: string) => line.length - line.trimStart().length;
const isBlank = (line: string) => line.trim() === '';
const opensBlock = (line: string) => LIST_ITEM.test(line) || HEADING.test(line) || TABLE_ROW.test(line);

/** Where the line has the id as a whole word, so that `AC-1` is not found in `AC-10`, `AC-1.2` or `XAC-1`. */
function positionOf(id: string, line: string): number {
  for (let at = line.indexOf(id); at >= 0; at = line.indexOf(id, at + 1)) {
    const joinsBefore = /[\p{L}\p{N}][-._]?$/u.test(line.slice(Math.max(0, at - 3), at));
    const joinsAfter = /^[-._]?[\p{L}\p{N}]/u.test(line.slice(at + id.length, at + id.length + 3));
    if (!joinsBefore && !joinsAfter) return at;
  }
  return -1;
}

/** Whether the line belongs to the passage that opens with `first`. */
function continues(first: string, line: string, previous: string): boolean {
  if (HEADING.test(line) || TABLE_ROW.test(first)) return false;
  if (HEADING.test(first) || isBlank(line)) return true;
  if (indentOf(line) > indentOf(first)) return true;
  return !isBlank(previous) && !opensBlock(line) && !/^\s*\W*[A-Za-z][\w.-]*\d\W*[:—–]/.test(line);
}

/** Lines that were only broken to fit an editor read badly in a narrower column. */
function unwrap(lines: string[]): string {
  const flows = (line: string, previous = '') =>
    !isBlank(line) && !opensBlock(line) && !isBlank(previous) && !HEADING.test(previous);
  return lines
    .map((line, index) => (flows(line, lines[index - 1]) ? ` ${line.trim()}` : `\n${line.trimEnd()}`))
    .join('')
    .trim();
}

/** The list item, table row, paragraph or section of an intent that names the id. One that starts with it is best. */
export function passageNaming(id: string, lines: readonly string[]): string | undefined {
  const naming = lines.flatMap((line, index) => {
    const at = positionOf(id, line);
    return at < 0 ? [] : [{ index, defines: at < 40 && LEAD_IN.test(line.slice(0, at)) }];
  });
  const best = naming.find(({ defines }) => defines) ?? naming[0];
  if (!best) return undefined;
  const lineAt = (index: number) => lines[index] ?? '';
  let start = best.index;
  while (!best.defines && !opensBlock(lineAt(start)) && !isBlank(lineAt(start - 1)) && !HEADING.test(lineAt(start - 1)))
    start--;
  let end = best.index + 1;
  while (end < lines.length && continues(lineAt(start), lineAt(end), lineAt(end - 1))) end++;
  return shorten(unwrap(lines.slice(start, end)), LONGEST);
}
