// Turns the one Markdown parse into a flat list with a block for each line, which every reader works from.
import type Token from 'markdown-it/lib/token.mjs';
import { blockTokens, plainText, withoutComments, withPlainMarks } from './markdown.ts';

export interface Block {
  /** An `item` is a list item's first line, a `header` a table's first row, and `code` a whole fence. */
  kind: 'heading' | 'item' | 'line' | 'header' | 'row' | 'gherkin' | 'code';
  line: number;
  /** A heading's level, and otherwise 0. */
  level: number;
  /** How many list items it is in. An item is in itself. */
  depth: number;
  /** It is in the same paragraph or fence as the block before it. */
  continues: boolean;
  /** As it was written, less any marker, check box or comment. */
  source: string;
  /** As a reader sees it. */
  text: string;
}

type Position = Pick<Block, 'line' | 'depth'>;

/** How often text that Markdown takes for code is parsed again, which bounds the time. */
const MOST_REREADS = 8;

const CHECK_BOX = /^\[[ xX~-]?\](?![(\w./])\s*|^\[[ xX]\](?!\()\s*/;
/** What people take for a bullet, and Markdown does not, or not at that indent. */
const BULLET =
  /^(?:[-*+–]\s+|-?\s*(?=\[[ xX]?\](?!\())|[•◦▪●○・☐☑☒－]\s*|\(?\d{1,3}[.)]\s+|（?[\d０-９]{1,3}[、．）]\s*)/;
const UNSPACED_HEADING = /^(#{2,6})\s*(?=\p{L})/u;
const HTML_HEADING = /^<h([1-6])\b[^<>]*>(.*)<\/h\1>$/i;
const HTML_BOLD = /^(?:<details[^<>]*>\s*)?(?:<(?:summary|b|strong)> ?)+([^<>]+)(?:<\/(?:summary|b|strong)>\s*)+(:?)$/i;
/** Lines that a reader does not see: tags for layout, and the addresses of links. */
const UNSEEN = /^(?:<\/?(?:details|summary|div|p|br|hr)\b[^<>]*>\s*)*$|^\[[^\]]+\]:\s+<?(?:https?:|[./#])/i;
const GHERKIN = /^\s*(?:gherkin|cucumber|feature)\b/i;

function blockOf(kind: Block['kind'], written: string, position: Position, level = 0): Block {
  const source = written.replace(CHECK_BOX, '');
  return { kind, ...position, level, continues: false, source, text: plainText(source) };
}

const rowOf = (kind: 'header' | 'row', written: string, position: Position) =>
  blockOf(kind, written.replace(/^[\s>]*\|?|\|$/g, '').trim(), position);

/** A line of a paragraph, which may be a heading, an item or a row in a form that Markdown does not know. */
function looseLine(source: string, position: Position): Block {
  const [hashes, marks] = UNSPACED_HEADING.exec(withPlainMarks(source.slice(0, 20))) ?? [];
  if (hashes && marks) return blockOf('heading', source.slice(hashes.length), position, marks.length);
  const [, level, heading] = HTML_HEADING.exec(source) ?? [];
  if (heading) return blockOf('heading', heading.trim(), position, Number(level));
  const bullet = BULLET.exec(source)?.[0];
  if (bullet !== undefined)
    return blockOf('item', source.slice(bullet.length), { ...position, depth: position.depth + 1 });
  if (source.startsWith('|')) return rowOf('row', source, position);
  const [, bold, colon = ''] = HTML_BOLD.exec(source) ?? [];
  return blockOf('line', bold ? `**${bold.trim()}**${colon}` : source, position);
}

/** `written` has the paragraph's lines with their indents. */
function paragraph(content: string, written: readonly string[], start: Position, opensItem: boolean): Block[] {
  const blocks: Block[] = [];
  content.split('\n').forEach((each, at) => {
    const source = withoutComments(each).trim();
    // Markdown keeps a line with no indent in the item above, even a label that was meant to end the list.
    const isOutdented = at > 0 && /^(?:> ?)*[^\s>]/.test(written[at] ?? '');
    const position = { line: start.line + at, depth: isOutdented ? 0 : start.depth };
    if (opensItem && at === 0) blocks.push(blockOf('item', source, position));
    else if (!UNSEEN.test(source)) {
      const block = looseLine(source, position);
      blocks.push({ ...block, continues: block.kind === 'line' && blocks.length > 0 });
    }
  });
  return blocks;
}

function fence({ info, content }: Token, { line, depth }: Position): Block[] {
  const code = { depth, level: 0, continues: false };
  if (!GHERKIN.test(info)) return [{ ...code, kind: 'code', line, source: content, text: content.trimEnd() }];
  return content
    .split('\n')
    .map((source, at): Block => ({ ...code, kind: 'gherkin', line: line + 1 + at, source, text: source.trim() }))
    .filter(({ text }) => text !== '')
    .map((block, at) => ({ ...block, continues: at > 0 }));
}

/** Where an indented block or an unclosed fence starts its text. People seldom mean either as code. */
function offsetOfText({ type, content, map }: Token): number | undefined {
  if (type === 'code_block') return 0;
  const lines = content.replace(/\n$/, '').split('\n').length;
  const isUnclosed = type === 'fence' && map && content !== '' && map[1] - map[0] < lines + 2;
  return isUnclosed ? 1 : undefined;
}

/** A `---` straight after a sentence or several lines was meant as a rule, though Markdown makes a heading of them. */
const isMeantAsHeading = ({ type, markup }: Token, content: string) =>
  type === 'heading_open' && (markup.startsWith('#') || !/\n|\.$/.test(content));

/** `markdown` has LF line ends. */
export function blocksOf(markdown: string, start: Position = { line: 1, depth: 0 }, rereads = 0): Block[] {
  const written = markdown.split('\n');
  const tokens = blockTokens(markdown);
  let depth = start.depth;
  return tokens.flatMap((token, at) => {
    const { type, content, map } = token;
    if (type === 'list_item_open') depth++;
    if (type === 'list_item_close') depth--;
    // A table's cells have no lines of their own. The row is read whole, since markdown-it drops surplus cells.
    if (!map) return [];
    const position = { line: start.line + map[0], depth };
    const before = tokens[at - 1];
    if (type === 'tr_open')
      return rowOf(
        before?.type === 'thead_open' ? 'header' : 'row',
        withoutComments(written[map[0]] ?? '').trim(),
        position,
      );
    if (type === 'code_block' || type === 'fence') {
      const offset = offsetOfText(token);
      if (offset === undefined || rereads === MOST_REREADS) return fence(token, position);
      return blocksOf(content, { line: position.line + offset, depth }, rereads + 1);
    }
    if (type !== 'inline') return [];
    if (before && isMeantAsHeading(before, content))
      return blockOf('heading', withoutComments(content).trim(), position, Number(before.tag.slice(1)));
    return paragraph(content, written.slice(...map), position, tokens[at - 2]?.type === 'list_item_open');
  });
}

/** Whether `block` is part of the list item that `anchor` opens or stands in. */
export const isInItemOf = (anchor: Block, block: Block) =>
  anchor.depth > 0 && (block.depth > anchor.depth || (block.depth === anchor.depth && block.kind !== 'item'));

export const isListed = ({ kind }: Block) => kind === 'item' || kind === 'row';

/** Lines that were only broken to fit an editor are joined again, and nested items keep a marker. */
export function textOf(blocks: readonly Block[]): string {
  const items = blocks.filter(({ kind }, at) => at > 0 && kind === 'item');
  const top = items.reduce((least, { depth }) => Math.min(least, depth), Infinity);
  const pieces = blocks.map(({ kind, depth, continues, text }, at) => {
    if (at === 0) return text;
    if (kind === 'item') return `\n${'  '.repeat(depth - top)}- ${text}`;
    return kind === 'line' && continues ? ` ${text}` : `\n${text}`;
  });
  return pieces.join('').trim();
}
