import { about } from '../kit/about.ts';
import { INDEX, judged, OTHER_DIGEST, project } from '../kit/evidence.ts';
import { BOM, crlf, file, sha256 } from '../kit/files.ts';

const content = about('subject.content');
const missing = about('subject.missing');
const extra = about('subject.extra');

const PATH = 'src/notes.txt';
const TEXT = 'one\ntwo\n';
const paths = [PATH];

const rewritten = (was: string, now: string) => [...judged([file(PATH, was)]), project([file(PATH, now)])];
const renamed = (was: string, now: string, text = TEXT) => [
  ...judged([INDEX, file(was, TEXT)]),
  project([INDEX, file(now, text)]),
];
const pointerTo = (oid: string) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${TEXT.length}\n`;

export const causeVectors = [
  content.fails(
    'lfs-content',
    'The pointer was judged, and the content is supplied',
    rewritten(pointerTo(sha256(TEXT)), TEXT),
    { paths, cause: 'lfs-pointer' },
  ),
  missing.fails(
    'empty-not-moved',
    'An empty file is never said to have moved',
    [...judged([INDEX, file(PATH, '')]), project([INDEX, file('src/debug.log', '')])],
    { paths, also: ['subject.extra'] },
  ),
  content.fails('to-crlf', 'LF became CRLF', rewritten(TEXT, crlf(TEXT)), { paths, cause: 'line-endings' }),
  content.fails('to-lf', 'CRLF became LF', rewritten(crlf(TEXT), TEXT), { paths, cause: 'line-endings' }),
  content.fails('bom-added', 'A byte order mark was added', rewritten(TEXT, BOM + TEXT), { paths, cause: 'bom' }),
  content.fails('bom-removed', 'A byte order mark was removed', rewritten(BOM + TEXT, TEXT), { paths, cause: 'bom' }),
  content.fails('newline-added', 'A final newline was added', rewritten('one', 'one\n'), {
    paths,
    cause: 'final-newline',
  }),
  content.fails('newline-removed', 'The final newline was removed', rewritten(TEXT, 'one\ntwo'), {
    paths,
    cause: 'final-newline',
  }),
  content.fails('crlf-file-newline', 'A CRLF file lost its final CRLF', rewritten(crlf(TEXT), 'one\r\ntwo'), {
    paths,
    cause: 'final-newline',
  }),
  content.fails('three-changes', 'Of three changes, line endings are named', rewritten(TEXT, `${BOM}one\r\ntwo`), {
    paths,
    cause: 'line-endings',
  }),
  content.fails('bom-and-newline', 'Of a mark and a newline, the mark is named', rewritten(TEXT, `${BOM}one\ntwo`), {
    paths,
    cause: 'bom',
  }),
  content.fails('two-newlines', 'Two added newlines have no cause', rewritten(TEXT, `${TEXT}\n\n`), { paths }),
  content.fails('crlf-and-edit', 'CRLF with an edit has no cause', rewritten(TEXT, crlf('one\n2\n')), { paths }),
  content.fails('lfs-pointer', 'A Git LFS pointer to the judged bytes', rewritten(TEXT, pointerTo(sha256(TEXT))), {
    paths,
    cause: 'lfs-pointer',
  }),
  content.fails(
    'lfs-other',
    'A Git LFS pointer to other bytes has no cause',
    rewritten(TEXT, pointerTo(OTHER_DIGEST)),
    { paths },
  ),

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
    [...judged([INDEX, file(PATH, TEXT)]), project([INDEX, file('src/A.txt', TEXT), file('src/Notes.txt', TEXT)])],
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
    [...judged([INDEX]), project([INDEX, file('src/._index.js')])],
    { paths: ['src/._index.js'] },
  ),
];
