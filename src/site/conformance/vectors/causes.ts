import type { Cause } from '../../../lib/rules/causes.ts';
import { BOM, compared, content, crlf, extra, file, INDEX, missing, OTHER_DIGEST, sha256 } from '../kit/index.ts';

const PATH = 'src/notes.txt';
const TEXT = 'one\ntwo\n';
const paths = [PATH];

const rewritten = (name: string, title: string, was: string, now: string, cause?: Cause) =>
  content.fails(name, title, compared([file(PATH, was)], [file(PATH, now)]), { paths, cause });
const renamed = (was: string, now: string, text = TEXT) => compared([INDEX, file(was, TEXT)], [INDEX, file(now, text)]);
const pointerTo = (oid: string) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${TEXT.length}\n`;

export default [
  rewritten(
    'lfs-content',
    'The pointer was judged, and the content is supplied',
    pointerTo(sha256(TEXT)),
    TEXT,
    'lfs-pointer',
  ),
  missing.fails(
    'empty-not-moved',
    'An empty file is never said to have moved',
    compared([INDEX, file(PATH, '')], [INDEX, file('src/debug.log', '')]),
    { paths, also: ['subject.extra'] },
  ),
  rewritten('to-crlf', 'LF became CRLF', TEXT, crlf(TEXT), 'line-endings'),
  rewritten('to-lf', 'CRLF became LF', crlf(TEXT), TEXT, 'line-endings'),
  rewritten('bom-added', 'A byte order mark was added', TEXT, BOM + TEXT, 'bom'),
  rewritten('bom-removed', 'A byte order mark was removed', BOM + TEXT, TEXT, 'bom'),
  rewritten('newline-added', 'A final newline was added', 'one', 'one\n', 'final-newline'),
  rewritten('newline-removed', 'The final newline was removed', TEXT, 'one\ntwo', 'final-newline'),
  rewritten('crlf-file-newline', 'A CRLF file lost its final CRLF', crlf(TEXT), 'one\r\ntwo', 'final-newline'),
  rewritten('three-changes', 'Of three changes, line endings are named', TEXT, `${BOM}one\r\ntwo`, 'line-endings'),
  rewritten('bom-and-newline', 'Of a mark and a newline, the mark is named', TEXT, `${BOM}one\ntwo`, 'bom'),
  rewritten('two-newlines', 'Two added newlines have no cause', TEXT, `${TEXT}\n\n`),
  rewritten('crlf-and-edit', 'CRLF with an edit has no cause', TEXT, crlf('one\n2\n')),
  rewritten('lfs-pointer', 'A Git LFS pointer to the judged bytes', TEXT, pointerTo(sha256(TEXT)), 'lfs-pointer'),
  rewritten('lfs-other', 'A Git LFS pointer to other bytes has no cause', TEXT, pointerTo(OTHER_DIGEST)),

  missing.fails('unicode-name', 'A name was decomposed', renamed('src/caf\u00e9', 'src/cafe\u0301'), {
    paths: ['src/caf\u00e9'],
    cause: 'unicode-name',
  }),
  missing.fails('letter-case', 'A name changed case', renamed(PATH, 'src/Notes.txt'), { paths, cause: 'letter-case' }),
  missing.fails('moved', 'A moved file is one finding, not two', renamed(PATH, 'src/docs/notes.txt'), {
    paths,
    cause: 'moved',
  }),
  missing.fails(
    'case-before-moved',
    'Of two copies, the one in another case is named',
    compared([INDEX, file(PATH, TEXT)], [INDEX, file('src/A.txt', TEXT), file('src/Notes.txt', TEXT)]),
    { paths, cause: 'letter-case', also: ['subject.extra'] },
  ),
  missing.fails(
    'case-and-edit',
    'Another case and other bytes have no cause',
    renamed(PATH, 'src/Notes.txt', 'three\n'),
    { paths, also: ['subject.extra'] },
  ),
  missing.fails(
    'moved-out-of-scope',
    'A copy outside the roots is no extra file, so no cause',
    renamed(PATH, 'notes.txt'),
    { paths },
  ),

  extra.fails(
    'not-apple-double',
    'A ._ name on other content has no cause',
    compared([INDEX], [INDEX, file('src/._index.js')]),
    { paths: ['src/._index.js'] },
  ),
];
