// Keeps text from files as text in Markdown that a forge will render.
import { shorten, splitQuoted, visibleLine, visibleText } from '../wording.ts';
import { describeDecision, findDecisions, mentionText, onSite, type DecisionIndex, type Mention } from './decisions.ts';

/**
 * A code span is the one place where a forge makes nothing of text: escapes do not stop mentions, issue numbers or bare
 * addresses. The fence is longer than any run of backticks inside, and the summary has no table for a `|` to break.
 */
export function code(text: string): string {
  const line = visibleLine(shorten(text, 400));
  const fence = fenceFor(line, 1);
  return /^[` ]|[` ]$|^$/.test(line) ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** Lines to be copied as they stand. */
export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${visibleText(text)}\n${fence}`;
}

/** A parenthesis or a space would end the link early. `label` is Markdown already. */
export function link(label: string, address: string): string {
  const escape = (character: string) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `[${label}](${address.replace(/[()\s<>]/g, escape)})`;
}

const PLAIN_WORD = /^[\p{L}\p{M}\p{N},.;:()'"’“”?!%=+−–—·…-]*$/u;
const LINKS_ITSELF = /www\.|[0-9a-f]{7}|GH-\d|:[\w+-]+:|!\w|%[\w"]/i;

const isPlain = (word: string) =>
  PLAIN_WORD.test(word.replace(/(?<=[a-z])_(?=[a-z])/gi, '')) && !LINKS_ITSELF.test(word);

/** Two spans side by side would fuse their fences, and `!` before a link would make it an image. */
const joined = (parts: readonly string[]) =>
  parts.reduce((line, part) => line + (/``|!\[/.test(line.slice(-1) + part.slice(0, 1)) ? ' ' : '') + part, '');

/** Each word that is not plain becomes code, and the sentence around it stays readable. */
function words(text: string): string {
  return text
    .split(' ')
    .map((word) => {
      if (isPlain(word)) return word;
      const [, inner = word, ending = ''] = /^(.+?)([,.;:]?)$/s.exec(word) ?? [];
      return code(inner) + ending;
    })
    .join(' ');
}

/** A decision is a link only if it is among `decisions`, and `site` is given. */
export interface SiteRecords {
  site?: string;
  decisions?: DecisionIndex;
}

function withDecisions(text: string, records: SiteRecords): string {
  let end = 0;
  const parts = findDecisions(text).flatMap((mention) => {
    const linked = decisionLink(mention, records);
    if (!linked) return [];
    const before = words(text.slice(end, mention.start));
    end = mention.end;
    return [before, linked];
  });
  return joined([...parts, words(text.slice(end))]);
}

export function decisionLink(mention: Mention, { site, decisions = [] }: SiteRecords) {
  const known = describeDecision(decisions, mention);
  return site && known && !known.file ? link(mentionText(mention), onSite(site, mention.address)) : undefined;
}

/**
 * Text for the middle of a line, in which backticks mark code. Nothing else in it has any effect, except that with
 * `records` a decision that it names becomes a link.
 */
export function prose(text: string, records: SiteRecords = {}): string {
  const parts = text.split(/(?<!`)`([^`]+)`(?!`)/);
  return joined(parts.map((part, index) => (index % 2 === 1 ? code(part) : withDecisions(part, records))));
}

/** One of our own messages. What it quotes from the files becomes code. */
export function sentence(text: string): string {
  const parts = splitQuoted(text).map(({ text: part, isQuoted }) => (isQuoted ? code(part) : prose(part)));
  return joined(parts).trim();
}

/** More backticks than any run of them in the text. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest));
}
