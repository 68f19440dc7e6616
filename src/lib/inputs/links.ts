// Finds review links in text as mail, chat and Markdown leave them: wrapped, escaped, and among other words.
import { base64urlnopad } from '@scure/base';
import { gzipLength } from '../sources/archive/inflate.ts';

/** A GitHub comment holds 65,536 characters, and the link should fit in one with a summary. */
export const LINK_CHARACTERS = 60_000;
export const LINK_UNPACKED_BYTES = 4 * 2 ** 20;

export interface LinkParts {
  /** It is given as written, so it may be no digest at all. */
  pin?: string;
  packed?: string;
}

/** A line may be broken anywhere, and the next one indented or quoted. */
const BREAK = /(?:\n[\s>]*|[\s\u00ad\u200b]|<w?br ?\/?>)+/g;

/** Undoes the escapes of addresses, HTML, JSON and Markdown, and leaves one space for each break. */
const unescaped = (text: string) =>
  text
    .replace(/%(?:25)*([0-7][0-9a-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/&(?:amp;|#0*38;|#x26;)+|\\u0026/gi, '&')
    .replace(/\\([#&=._-])/g, '$1')
    .replace(BREAK, ' ');

const breakable = (word: string) => `${word.split('').join(' ?')} ?`;
const KEY = `(?:(${breakable('verdict=')})|${breakable('files=')})`;
const FIRST_KEY = new RegExp(`# ?${KEY}`, 'g');
const SECOND_KEY = new RegExp(`^ ?& ?(?:${breakable('amp;')})?${KEY}`);
/** An address that ends where more must follow: in its second key, or before its first value can be recognised. */
const CUT_IN_SECOND_KEY = /^&(f(i(l(es?)?)?)?)?(?![\w=])/;
const CUT_AT_START = /verify\/?#(v[erdict]{0,6}|verdict=[0-9a-f]{0,7}|f[iles]{0,4}|files=\d?) ?$/;
const PIN = /^(?:(?:[0-9a-f] ?){63}[0-9a-f](?![0-9a-z])|\w*)/i;
const PACKED = /^(\d+ ?\.)?([\w -]*)/;

const withoutBreaks = (text: string) => text.replaceAll(' ', '');

/** A word after a break looks like more of the link, so only the compressed data can say where it ends. */
function packedAtStart(text: string): string {
  const [, version = '', data = ''] = PACKED.exec(text) ?? [];
  const joined = withoutBreaks(data).slice(0, LINK_CHARACTERS);
  const bytes = base64urlnopad.decode(joined.padEnd(4 * Math.ceil(joined.length / 4), 'A'));
  let left = Math.ceil((4 * (gzipLength(bytes, LINK_UNPACKED_BYTES) ?? 0)) / 3);
  let end = 0;
  while (left > 0 && end < data.length) if (data[end++] !== ' ') left--;
  const isWhole = end > 0 && !/^[_-]*[a-z0-9]/i.test(data.slice(end));
  return version + (isWhole ? data.slice(0, end) : data.replace(/ .*/, ''));
}

/** Reads the value after a key, and then the other key with its value, if that follows. */
function partsAt(text: string, isPin: boolean, before: LinkParts = {}): LinkParts {
  const written = isPin ? (PIN.exec(text)?.[0] ?? '') : packedAtStart(text);
  const value = withoutBreaks(written);
  const parts = { ...before, ...(isPin ? { pin: value.toLowerCase() } : { packed: value }) };
  const rest = text.slice(written.length);
  if (CUT_IN_SECOND_KEY.test(rest) && !SECOND_KEY.test(rest)) return { packed: '', ...parts };
  const [key, pinKey] = SECOND_KEY.exec(rest) ?? [];
  const isNew = (pinKey ? parts.pin : parts.packed) === undefined;
  return key && isNew ? partsAt(rest.slice(key.length), Boolean(pinKey), parts) : parts;
}

/** The review links in any text, damaged ones included. A placeholder such as `#verdict=DIGEST` is none. */
export function linksIn(text: string): LinkParts[] {
  const plain = unescaped(text);
  const links = Array.from(plain.matchAll(FIRST_KEY), (key) =>
    partsAt(plain.slice(key.index + key[0].length), Boolean(key[1])),
  ).filter(({ pin = '', packed = '' }) => /^[0-9a-f]{8}/.test(pin) || /^\d+\./.test(packed));
  return CUT_AT_START.test(plain) ? [...links, { pin: '' }] : links;
}
