// Says where and why text is not strict JSON. It is slow, and runs only on text that was refused.
import { printParseErrorCode, visit } from 'jsonc-parser';
import { failed, type Check } from '../rules/check.ts';
import { PROBLEMS_PER_RULE } from '../limits.ts';
import { quote, shorten } from '../wording.ts';

/** A long key is cut short: a thousand problems beneath it would each hold a copy. */
export function jsonPointer(path: readonly PropertyKey[]): string {
  return path.map((step) => `/${shorten(String(step), 200).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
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

export function findJsonProblems(padded: string): Check[] {
  const text = withoutPadding(padded);
  const problems: Check[] = [];
  const open: (Set<string> | undefined)[] = [];
  const at = (line: number, column: number) => ({ line: line + 1, column: column + 1 });

  function note(problem: Check) {
    if (problems.length < PROBLEMS_PER_RULE) problems.push(problem);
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
        onObjectBegin: () => void open.push(new Set()),
        onArrayBegin: () => void open.push(undefined),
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
        onLiteralValue(value: unknown, _offset, _length, line, column) {
          if (typeof value === 'string') checkSurrogates(value, line, column);
        },
        onError(code, offset, length, line, column) {
          const token = text.slice(offset, offset + Math.min(length, 40));
          problems.push(
            failed('json.syntax', likelyMistake(text, offset, length), {
              ...at(line, column),
              expected: EXPECTED[printParseErrorCode(code)] ?? 'a JSON value',
              found: token ? quote(token) : 'the end of the file',
            }),
          );
          throw new ScanEnded();
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (!(error instanceof ScanEnded)) throw error;
  }
  return problems;
}
