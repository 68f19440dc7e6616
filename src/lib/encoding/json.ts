import { printParseErrorCode, visit } from 'jsonc-parser';
import { failed, unchecked, type Check } from '../rules/check.ts';
import { LIMITS, PROBLEMS_PER_RULE } from '../limits.ts';
import { byteSize, quote, shorten } from '../wording.ts';
import { decodeJsonText } from './json-text.ts';
import { parsePlainJson } from './plain-json.ts';

export interface ParsedJson {
  /** Absent where the text is not JSON at all. With `problems` it only shows what the file claims to be. */
  value?: unknown;
  problems: Check[];
  /** A number is spelled in a way that parsing loses (`1.0`, `1e2`), so the canonical form is not known. */
  lossyNumber?: boolean;
}

/** A long key is cut short: a thousand problems beneath it would each hold a copy. */
export function jsonPointer(path: readonly PropertyKey[]): string {
  return path.map((step) => `/${shorten(String(step), 200).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function jsonTooLarge(size: number): Check {
  const limit = byteSize(LIMITS.jsonBytes);
  return unchecked('input.limit', `The file is larger than the limit for JSON, ${limit}.`, {
    expected: `at most ${limit}`,
    found: byteSize(size),
  });
}

const EXPECTED: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'a key in double quotes',
  ColonExpected: 'a colon',
  CommaExpected: 'a comma',
  CloseBraceExpected: 'a closing brace',
  CloseBracketExpected: 'a closing bracket',
  EndOfFileExpected: 'nothing after the first value',
  InvalidCommentToken: 'JSON without comments',
  UnexpectedEndOfString: 'a closing double quote on the same line',
  UnexpectedEndOfNumber: 'a whole number',
  InvalidUnicode: 'four hex digits after \\u',
  InvalidEscapeCharacter: 'a JSON escape after the backslash',
  InvalidCharacter: 'control characters to be escaped',
};

/** What people really put in place of JSON, told from the text at the first error. */
function likelyMistake(text: string, offset: number, length: number): string {
  const rest = text.slice(offset, offset + 200);
  if (!/\S/.test(text)) return 'The file is empty.';
  if (rest.startsWith('<<<<<<<')) return 'The file holds a merge conflict.';
  if (/^<(!doctype|html)/i.test(rest)) return 'The file is a web page, not the raw JSON.';
  if (rest.startsWith('version https://git-lfs')) return 'The file is a Git LFS pointer, not the JSON itself.';
  if (rest.startsWith('```')) return 'The JSON is inside a Markdown code fence.';
  if (/^[“”]/.test(rest)) return 'The quotes were turned into curly ones.';
  if (rest.startsWith('\u00a0')) return 'A no-break space stands outside a string.';
  if (/^[}\]]/.test(rest) && text.slice(0, offset).trimEnd().endsWith(',')) return 'A comma follows the last item.';
  if (/^\s*[{[]/.test(text) && !/[}\]]/.test(text.slice(offset + length)) && !/[}\]]$/.test(text.trimEnd())) {
    return 'The JSON stops before its end.';
  }
  return 'This is not valid JSON.';
}

const LONGEST_BLANK_RUN = 2 ** 16;

/**
 * The scanner spends tens of bytes on each blank in a run, so a padded file would exhaust memory. Cutting such runs
 * changes no value and no line number, only the columns after them.
 */
function withoutPadding(text: string): string {
  let [kept, from, inString] = ['', 0, false];
  for (let at = 0; at < text.length; at++) {
    const start = at;
    if (!inString) while (text[at] === ' ' || text[at] === '\t') at++;
    if (at - start > LONGEST_BLANK_RUN) [kept, from] = [kept + text.slice(from, start + 1), at];
    if (text[at] === '"') inString = !inString;
    else if (text[at] === '\\') at++;
  }
  return kept + text.slice(from);
}

/** Ends a scan at a problem that leaves nothing more to find. */
class ScanEnded extends Error {}

function scan(text: string): Omit<ParsedJson, 'value'> & { readable: boolean } {
  const problems: Check[] = [];
  const open: (Set<string> | undefined)[] = [];
  let lossyNumber = false;
  const at = (line: number, column: number) => ({ line: line + 1, column: column + 1 });

  function note(problem: Check) {
    if (problems.length < PROBLEMS_PER_RULE) problems.push(problem);
  }
  function stop(problem: Check): never {
    problems.push(problem);
    throw new ScanEnded();
  }
  function enter(keys: Set<string> | undefined, line: number, column: number) {
    if (open.push(keys) <= LIMITS.jsonDepth) return;
    stop(unchecked('input.limit', `The JSON is nested deeper than ${LIMITS.jsonDepth} levels.`, at(line, column)));
  }
  function checkSurrogates(value: string, line: number, column: number) {
    if (value.isWellFormed()) return;
    const detail = { ...at(line, column), expected: 'whole characters', found: quote(value) };
    note(failed('json.encoding', 'A string holds half of a surrogate pair, which is no character.', detail));
  }

  try {
    visit(
      text,
      {
        onObjectBegin: (_offset, _length, line, column) => enter(new Set(), line, column),
        onArrayBegin: (_offset, _length, line, column) => enter(undefined, line, column),
        onObjectEnd: () => void open.pop(),
        onArrayEnd: () => void open.pop(),
        onObjectProperty(key, _offset, _length, line, column, path) {
          checkSurrogates(key, line, column);
          const keys = open.at(-1);
          if (keys?.has(key) && problems.length < PROBLEMS_PER_RULE) {
            const detail = { ...at(line, column), pointer: jsonPointer([...path(), key]) };
            note(failed('json.duplicate-key', `The key ${quote(key)} appears again in the same object.`, detail));
          }
          keys?.add(key);
        },
        onLiteralValue(value: unknown, offset, length, line, column) {
          if (typeof value === 'string') checkSurrogates(value, line, column);
          if (typeof value !== 'number') return;
          lossyNumber ||= !Number.isSafeInteger(value) || /[.e]/i.test(text.slice(offset, offset + length));
        },
        onError(code, offset, length, line, column) {
          const token = text.slice(offset, offset + Math.min(length, 40));
          stop(
            failed('json.syntax', likelyMistake(text, offset, length), {
              ...at(line, column),
              expected: EXPECTED[printParseErrorCode(code)] ?? 'a JSON value',
              found: token ? quote(token) : 'the end of the file',
            }),
          );
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (!(error instanceof ScanEnded)) throw error;
    return { problems, readable: false };
  }
  return { problems, lossyNumber, readable: true };
}

/** Strict JSON: UTF-8, one value, no repeated keys, no unpaired surrogates, within the limits. */
export function parseJson(bytes: Uint8Array): ParsedJson {
  if (bytes.length > LIMITS.jsonBytes) return { problems: [jsonTooLarge(bytes.length)] };
  const text = decodeJsonText(bytes);
  if (typeof text !== 'string') return { problems: [text] };
  const value = parsePlainJson(text);
  if (value !== undefined) return { value, problems: [] };
  const { readable, ...found } = scan(withoutPadding(text));
  return readable ? { ...found, value: JSON.parse(text) as unknown } : found;
}
