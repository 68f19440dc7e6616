import {
  about,
  BOM,
  canonical,
  crlf,
  edit,
  loose,
  MANIFEST,
  manifestFile,
  NONE_INTACT,
  RECORDS_PASS,
  stored,
  VERDICT,
  verdictWith,
} from '../kit/index.ts';

const encoding = about('json.encoding', 'incomplete');
const syntax = about('json.syntax', 'incomplete');
const duplicate = about('json.duplicate-key', 'incomplete');

const TEXT = stored(VERDICT);
const INDENTED = JSON.stringify(VERDICT, null, 2);
const saved = (content: string | Uint8Array) => [loose('verdict.json', content)];
const edited = (from: string, to: string) => saved(edit(TEXT, from, to));
/** A verdict sealed with `value` as its author, which the file then spells as `spelling`. */
const spelled = (value: string, spelling = value) =>
  saved(edit(stored(verdictWith({ author_context_id: value })), JSON.stringify(value), `"${spelling}"`));
/** Each character of `bytes` is one byte of the author's name. */
const withBytes = (bytes: string) => saved(Buffer.from(edit(TEXT, 'author-1', bytes), 'latin1'));
/** A manifest whose Git notes hold this JSON text between their braces. */
const withNotes = (members: string) => [
  loose('manifest.json', edit(stored({ ...MANIFEST, git_metadata: {} }), '{}', `{${members}}`)),
];

export default [
  encoding.ok('utf-8', 'UTF-8 text beyond ASCII', spelled('Zoë 日本 🙂')),
  encoding.ok('bom', 'A leading byte order mark is dropped', saved(BOM + TEXT), RECORDS_PASS),
  encoding.ok('surrogate-pair', 'An escaped surrogate pair', spelled('🙂', '\\ud83d\\ude42')),
  encoding.ok('replacement-character', 'A real U+FFFD', spelled('\ufffd')),
  encoding.ok('escaped-backslash', 'An escaped backslash before ud800 is plain text', spelled('\\ud800', '\\\\ud800')),
  encoding.fails('lone-high-surrogate', 'An unpaired high surrogate escape', spelled('\ufffd', '\\ud83d'), NONE_INTACT),
  encoding.fails('lone-low-surrogate', 'An unpaired low surrogate escape', spelled('\ufffd', '\\ude42')),
  encoding.fails(
    'reversed-surrogates',
    'A surrogate pair in the wrong order',
    spelled('\ufffd\ufffd', '\\ude42\\ud83d'),
  ),
  encoding.fails(
    'surrogate-in-key',
    'A lone surrogate in a key that is outside the digest',
    withNotes('"\\ud800":null'),
  ),
  encoding.fails('latin-1', 'A Latin-1 byte', withBytes('Zo\xeb')),
  encoding.fails('overlong', 'An overlong UTF-8 sequence', withBytes('\xc0\xaf')),
  encoding.fails('encoded-surrogate', 'A surrogate encoded as three bytes', withBytes('\xed\xa0\x80')),
  encoding.fails('utf-16', 'UTF-16 with a byte order mark', saved(Buffer.from(BOM + TEXT, 'utf16le'))),

  syntax.ok('indented-crlf', 'Indented, with CRLF line ends', saved(crlf(INDENTED)), RECORDS_PASS),
  syntax.ok('no-final-newline', 'No newline at the end', saved(canonical(VERDICT))),
  syntax.ok('outer-white-space', 'White space before and after the value', saved(` \t\r\n${TEXT}\n\t `)),
  syntax.fails('empty', 'An empty file', saved('')),
  syntax.fails('cut', 'A file that stops halfway', saved(TEXT.slice(0, 300)), NONE_INTACT),
  syntax.fails('trailing-comma', 'A comma before a closing bracket', edited('["src"]', '["src",]')),
  syntax.fails('comment', 'A comment on the second line', saved(edit(INDENTED, '{\n', '{\n  // judged\n')), {
    line: 2,
  }),
  syntax.fails('second-value', 'A second value after the first', saved(TEXT + TEXT), { line: 2 }),
  syntax.fails('trailing-text', 'Text after the value', saved(`${TEXT}done\n`), { line: 2 }),
  syntax.fails('single-quotes', 'A string in single quotes', edited('"author-1"', "'author-1'")),
  syntax.fails('raw-tab', 'A tab in a string, not escaped', spelled('a\tb')),
  syntax.fails('unknown-escape', 'An escape that JSON does not have', spelled('A', '\\x41')),
  syntax.fails('nan', 'NaN, which Python reads by default', edited('"author-1"', 'NaN')),
  syntax.fails('no-break-space', 'A no-break space between tokens', edited('"verdict":', '"verdict":\u00a0')),
  syntax.fails('form-feed', 'A form feed between tokens', edited('"verdict":', '"verdict":\f')),
  syntax.fails('two-boms', 'Only one byte order mark is dropped', saved(BOM + BOM + TEXT)),

  duplicate.ok('sibling-objects', 'The same key in different objects', saved(TEXT)),
  duplicate.ok('normal-forms', 'Keys that differ in Unicode form or letter case are distinct', [
    manifestFile({ ...MANIFEST, git_metadata: { '\u00e9': null, 'e\u0301': null, '\u00c9': null } }),
  ]),
  duplicate.fails(
    'last-wins',
    'FAIL, then a PASS that the digest fits',
    edited('"verdict":', '"verdict":"FAIL","verdict":'),
    NONE_INTACT,
  ),
  duplicate.fails(
    'equal-values',
    'A repeated key with equal values',
    edited('"verdict":', '"verdict":"PASS","verdict":'),
  ),
  duplicate.fails(
    'escaped',
    'A key repeated in an escaped spelling',
    edited('"verdict":', '"\\u0076erdict":"PASS","verdict":'),
  ),
  duplicate.fails('nested', 'A repeated key inside a criterion', edited('"result":', '"result":"FAIL","result":')),
  duplicate.fails('empty-key', 'The empty key twice, outside the digest', withNotes('"":null,"":null')),
  duplicate.fails('proto', 'The key __proto__ twice', withNotes('"__proto__":null,"__proto__":null')),
];
