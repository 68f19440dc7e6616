import {
  about,
  canonical,
  edit,
  FAILED,
  json,
  loose,
  NONE_INTACT,
  OTHER_DIGEST,
  RECORDS_PASS,
  sha256,
  stored,
  VERDICT,
  verdictFile,
  verdictWith,
} from '../kit/index.ts';

const digest = about('verdict.digest', 'incomplete');
const address = about('verdict.address', 'incomplete');

const { artifact_digest: DIGEST, ...BODY } = VERDICT;
const stating = (artifact_digest: string, fields = {}) => [
  json('verdict.json', { ...BODY, ...fields, artifact_digest }),
];

/** A verdict whose author is `value`, with its digest taken of a text that spells the value as `spelling`. */
const hashedAs = (value: string, spelling = value) =>
  stating(sha256(edit(canonical(BODY), 'author-1', spelling)), { author_context_id: value });

export default [
  digest.ok('stored-form', 'A verdict as a store writes it', [verdictFile()], RECORDS_PASS),
  digest.ok('key-order', 'Keys in another order', [loose('verdict.json', JSON.stringify(VERDICT))]),
  digest.ok('escape-spelling', 'Needless escapes in the file', [
    loose('verdict.json', edit(stored(VERDICT), '"checked":["src"]', '"\\u0063hecked":["\\u0073rc"]')),
  ]),
  digest.ok('raw-unicode', 'Letters beyond ASCII are hashed raw', hashedAs('é🙂')),
  digest.ok('raw-html', 'The characters <, >, & and / are hashed raw', hashedAs('</a&b>')),
  digest.ok('raw-separators', 'U+2028, U+2029 and DEL are hashed raw', hashedAs('\u2028\u2029\x7f')),
  digest.ok('short-escapes', 'The seven short escapes', hashedAs('"\\\b\f\n\r\t', String.raw`\"\\\b\f\n\r\t`)),
  digest.ok(
    'control-escapes',
    'Other controls are escaped in lowercase hex',
    hashedAs('\x00\x0b\x1f', '\\u0000\\u000b\\u001f'),
  ),
  digest.ok('decomposed', 'Decomposed text is hashed as it is', hashedAs('e\u0301')),
  digest.fails('ascii-escapes', 'A digest taken with ensure_ascii, Python’s default', hashedAs('é', '\\u00e9')),
  digest.fails('html-escapes', 'A digest taken with < escaped, Go’s default', hashedAs('<', '\\u003c')),
  digest.fails('escaped-separator', 'A digest taken with U+2028 escaped', hashedAs('\u2028', '\\u2028')),
  digest.fails('escaped-slash', 'A digest taken with / escaped', hashedAs('a/b', 'a\\/b')),
  digest.fails('uppercase-escape', 'A digest taken with uppercase hex in an escape', hashedAs('\x1f', '\\u001F')),
  digest.fails('normalised', 'A digest taken after Unicode normalisation', hashedAs('e\u0301', '\u00e9')),
  digest.fails('unsorted', 'A digest taken without sorting the keys', stating(sha256(JSON.stringify(BODY)))),
  digest.fails('with-newline', 'A digest taken with the file’s final newline', stating(sha256(stored(BODY)))),
  digest.fails(
    'field-blanked',
    'A digest taken with artifact_digest emptied, not removed',
    stating(sha256(canonical({ ...BODY, artifact_digest: '' }))),
  ),
  digest.fails('made-to-pass', 'A FAIL edited into a PASS', stating(FAILED.artifact_digest), NONE_INTACT),
  digest.fails(
    'list-order',
    'A list put in another order',
    stating(verdictWith({ checked: ['a', 'b'] }).artifact_digest, { checked: ['b', 'a'] }),
  ),

  address.ok('own-digest', 'A verdict named by its digest', [json(`${DIGEST}.json`, VERDICT)]),
  address.none('plain-name', 'Another name is not judged', [json('result.json', VERDICT)], RECORDS_PASS),
  address.none('download-suffix', 'A digest followed by (1) is no address', [
    json(`${OTHER_DIGEST} (1).json`, VERDICT),
  ]),
  address.none('63-digits', 'A name of 63 hex digits is no address', [json(`${OTHER_DIGEST.slice(1)}.json`, VERDICT)]),
  address.fails(
    'resealed',
    'A resealed PASS under the name of a FAIL',
    [json(`${FAILED.artifact_digest}.json`, VERDICT)],
    NONE_INTACT,
  ),
  address.fails('hash-of-bytes', 'A verdict named by the hash of its bytes', [
    json(`${sha256(stored(VERDICT))}.json`, VERDICT),
  ]),
];
