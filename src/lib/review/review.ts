// What a page shows of the change itself: each file's diff, and the lines that the verdict cites.
import { groupBy, remember } from '../collections.ts';
import type { SourceLocation } from '../contracts/references.ts';
import { blocksOf, keyOf, rowsShownIn, type Block } from './blocks.ts';
import type { highlighter } from './highlight.ts';
import { linesOf } from './line-runs.ts';
import { diffRows, rowOf, type Row } from './rows.ts';
import { textOf, textOfSide, type Side } from './sides.ts';
import { ranker, type SourceFile } from './source-file.ts';
import type { ReviewSource } from './source.ts';

/** Why a file has no diff. */
export type NoDiff = Exclude<Side['kind'], 'found'> | 'not-judged' | 'no-before' | 'binary' | 'too-long' | 'same';

export interface FileDiff extends Omit<SourceFile, 'before' | 'after'> {
  /** What changed besides the content, such as "now executable". */
  remark?: string;
  body: { kind: 'diff'; blocks: Block[] } | { kind: NoDiff };
  isOpen: boolean;
}

type Highlight = ReturnType<typeof highlighter>;

export interface Excerpt {
  rows: Row[];
  /** How many of the cited lines are left out. */
  more: number;
  /** Whether a manifest lists the bytes that these lines are from. */
  isJudged: boolean;
}

export interface Review extends Pick<ReviewSource, 'differsFromSubject'> {
  files: FileDiff[];
  /** The first of the changed files that were not read, and how many those are in all. */
  rest: SourceFile[];
  restCount: number;
  /** By `keyOf` a location. */
  excerpts: Map<string, Excerpt>;
}

/** Rows cost memory and layout, so each kind has a limit for the whole review. */
const MOST_ROWS = { inFile: 5000, changed: 10_000, folded: 6000, open: 2000, openInFile: 400 };
const MOST_LISTED = 5000;
const MOST_EXCERPTS = 200;
const EXCERPT_LINES = 8;

const MODE_WORDS = { file: '', executable: 'executable', symlink: 'a link', submodule: 'a submodule' };

function remarkOn({ before, after }: SourceFile): string | undefined {
  const [was, is] = [before, after].map((side) => side && MODE_WORDS[side.mode]);
  if (!before || !after || was === is) return is ?? was;
  return is ? `now ${is}` : `no longer ${was}`;
}

function textsOf({ change, before, after }: SourceFile): { before: string; after: string } | { lack: NoDiff } {
  if (!before && !after) return { lack: 'not-judged' };
  const kinds = [before?.side?.kind, after?.side?.kind];
  const lack = (['altered', 'too-large', 'left-out', 'not-in-link'] as const).find((kind) => kinds.includes(kind));
  if (lack) return { lack };
  if (kinds[1] === 'absent') return { lack: 'absent' };
  if (kinds[0] === 'absent' || change === 'newly-covered') return { lack: 'no-before' };
  const [was, is] = [before?.side, after?.side].map((side) => (side ? textOfSide(side) : ''));
  return was === undefined || is === undefined ? { lack: 'binary' } : { before: was, after: is };
}

const lastShown = ({ firstLine = 0, lastLine = 0 }: SourceLocation) =>
  Math.min(lastLine, firstLine + EXCERPT_LINES - 1);
const isAt = (location: SourceLocation, line = 0) =>
  line >= (location.firstLine ?? Infinity) && line <= lastShown(location);

/** Keeps count of the rows so far, and folds or leaves out what is past a limit. */
function differ(highlight?: Highlight) {
  const room = { ...MOST_ROWS };
  return (file: SourceFile, cited: readonly SourceLocation[]): FileDiff => {
    const { before, after, ...changed } = file;
    const known = { ...changed, remark: remarkOn(file) };
    const isSame = before && before.id === after?.id;
    function without(kind: NoDiff): FileDiff {
      const counts = isSame ? { added: 0, removed: 0 } : {};
      return { ...known, ...counts, body: { kind: isSame && kind !== 'altered' ? 'same' : kind }, isOpen: false };
    }
    const texts = textsOf(file);
    if ('lack' in texts) return without(texts.lack);
    if (isSame && cited.length === 0) return without('same');
    if (room.changed <= 0) return without('left-out');
    const rows = diffRows(texts.before, texts.after, MOST_ROWS.inFile);
    if (!rows) {
      // Finding that out took time as well.
      room.changed -= MOST_ROWS.inFile / 10;
      return without('too-long');
    }

    const blocks = blocksOf(rows, (row) => cited.some((location) => isAt(location, row.after)));
    for (const block of blocks.filter((each) => each.kind === 'folded')) {
      if (block.lines > room.folded) block.rows = undefined;
      else room.folded -= block.lines;
    }
    const [was, is] = [texts.before, texts.after].map((text) => highlight?.(file.path, linesOf(text)));
    for (const row of blocks.flatMap((block) => block.rows ?? []))
      row.colours = row.after ? is?.(row.after) : was?.(row.before ?? 0);
    const shown = rowsShownIn(blocks).length;
    room.changed -= shown;
    const isSmall = shown <= Math.min(room.open, MOST_ROWS.openInFile);
    // A deleted file is seldom read, unless it is a test.
    const isPlain = file.kind !== 'exempt' && (file.change !== 'deleted' || file.kind === 'test');
    const isOpen = cited.length > 0 ? room.open > 0 : isSmall && isPlain;
    // One long cited file must not fold all the short ones.
    if (isOpen) room.open -= Math.min(shown, MOST_ROWS.openInFile);
    const counted = (kind: Row['kind']) => rows.filter((row) => row.kind === kind).length;
    // In a file that was there before, the rows say so.
    if (!before && texts.after.includes('\r\n')) known.remark = `${known.remark ?? ''} CRLF`.trim();
    return { ...known, added: counted('added'), removed: counted('removed'), body: { kind: 'diff', blocks }, isOpen };
  };
}

function excerptsOf({ files, cited, locations }: ReviewSource, diffs: readonly FileDiff[], highlight?: Highlight) {
  const texts = new Map(cited);
  for (const { path, kind, after, isUnjudged } of files) {
    if (after?.side?.kind === 'found' && !isUnjudged && !cited.has(path))
      texts.set(path, { bytes: after.side.bytes, isJudged: kind !== 'exempt' });
  }
  const read = new Map<string, { all: string[]; coloursOf?: ReturnType<Highlight> }>();
  const excerpts: Review['excerpts'] = new Map();
  for (const location of locations) {
    const { path, firstLine, lastLine = 0 } = location;
    const source = texts.get(path);
    if (!source || !firstLine || excerpts.size >= MOST_EXCERPTS) continue;
    const { all, coloursOf } = remember(read, path, () => {
      const lines = linesOf(textOf(source.bytes) ?? '');
      return { all: lines, coloursOf: highlight?.(path, lines) };
    });
    const body = diffs.find((diff) => diff.path === path)?.body;
    const inDiff = body?.kind === 'diff' ? rowsShownIn(body.blocks).filter((row) => isAt(location, row.after)) : [];
    const rows = all.slice(firstLine - 1, lastShown(location)).map((line, at) => {
      const row = rowOf('same', line, { after: firstLine + at });
      // A pull request's line may not be the one that was judged.
      const same = inDiff[at]?.parts.join('') === row.parts[0] ? inDiff[at] : undefined;
      return same ?? { ...row, colours: coloursOf?.(firstLine + at) };
    });
    const more = Math.max(0, Math.min(lastLine, all.length) - lastShown(location));
    if (rows.length > 0) excerpts.set(keyOf(location), { rows, more, isJudged: source.isJudged });
  }
  return excerpts;
}

export function reviewOf(source: ReviewSource, mostListed = MOST_LISTED): Review {
  const cited = groupBy(source.locations, ({ path }) => path);
  const highlight = source.highlighter?.();
  const diffOf = differ(highlight);
  // What is past a limit should be what matters least, so the limits are spent in this order.
  const rank = ranker(source.locations);
  const diffs = new Map(
    source.files.toSorted((a, b) => rank(a) - rank(b)).map((file) => [file, diffOf(file, cited.get(file.path) ?? [])]),
  );
  const files = source.files.flatMap((file) => diffs.get(file) ?? []);
  return {
    files: files.toSorted((a, b) => Number(a.kind === 'exempt') - Number(b.kind === 'exempt')),
    rest: source.rest.slice(0, mostListed),
    restCount: source.rest.length,
    excerpts: excerptsOf(source, files, highlight),
    differsFromSubject: source.differsFromSubject,
  };
}
