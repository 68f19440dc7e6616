// Measures JSON from its bytes, in one pass and constant memory, so that a limit refuses before anything is built.
import { attempt } from '../errors.ts';
import { LIMITS, JSON_LIMITS } from '../limits.ts';
import { startsWithBytes, UTF8_BOM } from './bytes.ts';

export interface JsonMeasure {
  /** How many keys the text spells out, repeated ones included. */
  keys: number;
  /** A number has a fraction or an exponent. */
  hasDecimal: boolean;
  isManifest: boolean;
  /** The limit that ended the pass, and at which byte. */
  passed?: { limit: 'depth' | 'values'; offset: number };
}

const [QUOTE, BACKSLASH, OPEN_BRACE] = [0x22, 0x5c, 0x7b];
const [INVALID, BLANK, OPEN, CLOSE, COLON, COMMA, STRING, LITERAL] = [0, 1, 2, 3, 4, 5, 6, 7];
const KINDS = new Uint8Array(256);
['', ' \t\r\n', '{[', '}]', ':', ',', '"', '0123456789+-.Etruefalsn'].forEach((characters, kind) => {
  for (const character of characters) KINDS[character.charCodeAt(0)] = kind;
});

/** Room for the longest name looked for, with every letter escaped. */
const LONGEST_NAME = 128;
const decoder = new TextDecoder();

const shortString = (token: Uint8Array) =>
  token.length > LONGEST_NAME ? undefined : attempt((): unknown => JSON.parse(decoder.decode(token)));

function closingQuote(bytes: Uint8Array, opening: number): number {
  let at = opening + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}

/** A manifest has seven fields, so its name is among the first strings at its top. */
const TOP_STRINGS = 64;

/** It stops at a byte that no JSON has there. A parser gets no further, so what lies beyond costs nothing. */
export function measureJson(bytes: Uint8Array): JsonMeasure {
  const topStrings: unknown[] = [];
  let [keys, values, depth, hasDecimal, isObject] = [0, 0, 0, false, false];
  let passed: JsonMeasure['passed'];
  for (let at = startsWithBytes(bytes, UTF8_BOM) ? UTF8_BOM.length : 0; at < bytes.length; at++) {
    const kind = KINDS[bytes[at] ?? 0];
    if (kind === BLANK || kind === COMMA) continue;
    if (kind === INVALID) break;
    if (kind === STRING) {
      const start = at;
      at = closingQuote(bytes, at);
      if (depth === 1 && isObject && topStrings.length < TOP_STRINGS)
        topStrings.push(shortString(bytes.subarray(start, at + 1)));
    } else if (kind === LITERAL) {
      const isNumber = (bytes[at] ?? 0) <= 0x39;
      for (; KINDS[bytes[at + 1] ?? 0] === LITERAL; at++) {
        const byte = bytes[at + 1] ?? 0;
        hasDecimal ||= isNumber && (byte < 0x30 || byte > 0x39);
      }
    } else if (kind === OPEN) {
      if (values === 0) isObject = bytes[at] === OPEN_BRACE;
      depth++;
    } else {
      if (kind === COLON) keys++;
      if (kind === CLOSE && --depth <= 0) break;
      continue;
    }
    // Keys were counted as strings.
    if (++values - keys > JSON_LIMITS.values || depth > LIMITS.jsonDepth) {
      passed = { limit: depth > LIMITS.jsonDepth ? 'depth' : 'values', offset: at };
      break;
    }
  }
  const named = topStrings.indexOf('schema_version');
  // Sorted keys put the name last, where a manifest that is cut short or damaged does not get to.
  const isManifest =
    named >= 0 ? topStrings[named + 1] === 'subject-manifest.v1' : depth > 0 && topStrings.includes('declared_roots');
  return { keys, hasDecimal, isManifest, passed };
}
