// Turns Markdown into the text that a reader sees, and loses none of it on the way. Pasted text and East Asian keyboards
// give marks that only look like the plain ones, and would hide a heading or an id, so those are made plain.
import MarkdownIt from 'markdown-it';
import type StateBlock from 'markdown-it/lib/rules_block/state_block.mjs';
import type Token from 'markdown-it/lib/token.mjs';

/** At 100 levels markdown-it drops the rest of the document. */
const MOST_LEVELS = 60;

const startOf = (state: StateBlock, line: number) => (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
const endOf = (state: StateBlock, line: number) => state.eMarks[line] ?? 0;

/** Takes a line that is nested too deeply as plain text. */
function deepLine(state: StateBlock, line: number): boolean {
  if (state.level < MOST_LEVELS) return false;
  const token = state.push('inline', '', 0);
  token.content = state.src.slice(startOf(state, line), endOf(state, line));
  token.map = [line, line + 1];
  state.line = line + 1;
  return true;
}

/** Skips a comment of several lines. One that is not closed before the next one opens hides nothing. */
function longComment(state: StateBlock, line: number, endLine: number, isProbe: boolean): boolean {
  if (!state.src.startsWith('<!--', startOf(state, line))) return false;
  const marks = /<!--|-->/g;
  marks.lastIndex = startOf(state, line) + '<!'.length;
  if (marks.exec(state.src)?.[0] !== '-->') return false;
  let last = line;
  while (last < endLine && endOf(state, last) < marks.lastIndex) last++;
  if (last === line || last === endLine) return false;
  if (isProbe) return true;
  // Parsing goes on with the rest of the comment's last line.
  state.bMarks[last] = state.skipSpaces(marks.lastIndex);
  state.tShift[last] = 0;
  state.sCount[last] = state.blkIndent;
  state.line = last;
  return true;
}

function createParser(): MarkdownIt {
  // `reference` would swallow `[AC-1]: text`. Without its marks, text that is struck out would read as a demand.
  const created = new MarkdownIt().disable(['reference', 'strikethrough']);
  created.block.ruler.before('table', 'deep_line', deepLine);
  created.block.ruler.before('table', 'long_comment', longComment, { alt: ['paragraph', 'blockquote'] });
  return created;
}

let parser: MarkdownIt | undefined;

/** The block tokens of a text with LF line ends. Inline content is left for `plainText`, a line at a time. */
export function blockTokens(markdown: string): Token[] {
  parser ??= createParser();
  const tokens: Token[] = [];
  parser.block.parse(markdown, parser, {}, tokens);
  return tokens;
}

export const withoutComments = (line: string) =>
  line.replace(/`[^`]*`|<!--(?:(?!<!--).)*?-->/g, (found) => (found.startsWith('`') ? found : ''));

/** The marks of "emphasis" that lies inside a word or a path, as in `2*3*4` and `__init__.py`, which nobody meant so. */
function literalMarks(tokens: readonly Token[]): Set<Token> {
  const literal = new Set<Token>();
  const open: { token: Token; before: string }[] = [];
  tokens.forEach((token, at) => {
    if (token.tag !== 'em' && token.tag !== 'strong') return;
    if (token.nesting > 0) open.push({ token, before: tokens[at - 1]?.content.slice(-1) ?? '' });
    const opener = token.nesting < 0 ? open.pop() : undefined;
    const isInWord = opener && (/[\w/]/.test(opener.before) || /^(\/|\.\w)/.test(tokens[at + 1]?.content ?? ''));
    if (isInWord) literal.add(opener.token).add(token);
  });
  return literal;
}

/** One line as a reader sees it. */
export function plainText(source: string): string {
  if (!/[*_`[<&\\]/.test(source)) return source;
  parser ??= createParser();
  const tokens = parser.parseInline(source, {})[0]?.children ?? [];
  const literal = literalMarks(tokens);
  return tokens
    .map((token) => (literal.has(token) ? token.markup : token.content))
    .join('')
    .trim();
}

/** Plain spaces and hyphens, for the whole intent. A code span is left as it is, since it may hold a path. */
export function withPlainSpaces(text: string): string {
  return text.replace(/`[^`\n]+`|[^\P{Zs} ]|[\u2010\u2011\u00ad\u200b\u200e\u200f\u2060\ufeff]/gu, (found) => {
    if (found.startsWith('`')) return found;
    if (/\p{Cf}/u.test(found)) return '';
    return /\p{Zs}/u.test(found) ? ' ' : '-';
  });
}

const FULL_WIDTH_OFFSET = 0xfee0;

/** Plain punctuation, for comparing. Each character keeps its position, so a match can be cut from the original. */
export function withPlainMarks(text: string): string {
  return text
    .replace(/[\uff01-\uff5e]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[\u2012-\u2015\u2212]/g, '-')
    .replaceAll('。', '.')
    .replaceAll('【', '[')
    .replaceAll('】', ']')
    .replace(/[\u0410A][\u0421C](?=[- ]?\d)/g, 'AC'); // The Cyrillic letters that look the same.
}

export const endsInColon = (text: string) => text.endsWith(':') || text.endsWith('：');
