import { pathsOf } from '../../../lib/paths.ts';
import {
  about,
  compared,
  content,
  deleted,
  executable,
  file,
  FILES,
  GREET,
  INCOMPLETE,
  INDEX,
  judged,
  kind,
  LINK,
  link,
  listed,
  loose,
  MANIFEST,
  manifestFile,
  manifestWith,
  missing,
  pipe,
  project,
  RECORDS_PASS,
  RUN,
  type Entry,
  type Folder,
} from '../kit/index.ts';

const deletion = about('subject.deletion');

/** `was` was judged and `now` is supplied, each beside one file that has not changed. */
const tree = (was: Entry[], now = was, blind?: Folder['blind']) => [
  ...judged([INDEX, ...was]),
  project([INDEX, ...now], blind),
];
const DELETIONS_ALONE = {
  inputs: compared([], [file('photo.jpg')], { base: MANIFEST, deletions: FILES.map(({ path }) => deleted(path)) }),
  subject: 'project',
};
const afterDeleting = (now: Entry[], was: Entry[] = []) =>
  compared([INDEX, ...was], [INDEX, ...now], { base: MANIFEST, deletions: [deleted(GREET.path)] });

/** The rule fails for these and no others. */
const at = (...entries: Entry[]) => ({ paths: pathsOf(entries) });
const BINARY = { path: 'src/logo.bin', base64: '//4AgA0K' };
const BROWSER: Folder['blind'] = ['modes', 'links'];
const PICKED_FOLDER: Folder['blind'] = [...BROWSER, 'linked-folders'];
const LINK_NOT_EXECUTABLE = manifestWith({ entries: [listed(INDEX), { ...listed(LINK), executable: false }] });

export default [
  content.ok('same', 'The files as they were judged', tree([GREET]), RECORDS_PASS),
  content.ok('binary-and-empty', 'Bytes that are not text, and an empty file', tree([BINARY, file('src/empty', '')])),
  content.ok('link-text', 'A link’s digest is that of its target text', tree([LINK])),
  content.ok('dangling-link', 'A link’s target need not exist', tree([link('src/config', '../../elsewhere')])),
  content.ok('without-verdict', 'A manifest and a tree, with no verdict', [manifestFile(), project()], INCOMPLETE),
  content.unchecked('no-subject', 'No tree is supplied', judged()),
  content.unchecked('loose-file', 'A loose file with an entry’s digest is no subject', [
    ...judged([GREET]),
    loose('greet.js', GREET.text ?? ''),
  ]),
  content.fails('edited', 'One file was edited', tree([GREET], [file(GREET.path)]), {
    ...at(GREET),
    verdicts: ['PASS'],
  }),
  content.fails(
    'swapped',
    'Two files have swapped contents',
    compared(FILES, [
      { ...GREET, path: INDEX.path },
      { ...INDEX, path: GREET.path },
    ]),
    at(GREET, INDEX),
  ),
  content.fails(
    'invalid-utf-8',
    'Bytes that differ and decode to the same text',
    tree([BINARY], [{ ...BINARY, base64: '/v8AgA0K' }]),
    at(BINARY),
  ),
  content.fails(
    'link-respelled',
    'A link to the same file by another spelling',
    tree([LINK], [link(LINK.path, './index.js')]),
    at(LINK),
  ),
  content.fails(
    'browser-folder',
    'A browser’s folder still shows an edit',
    tree([GREET], [file(GREET.path)], BROWSER),
    at(GREET),
  ),
  content.fails(
    'every-problem',
    'An edit, a loss, an addition and a mode are all reported',
    tree([GREET, RUN, file('src/old.js')], [file(GREET.path), file(RUN.path), file('src/new.js')]),
    { ...at(GREET), also: ['subject.missing', 'subject.extra', 'subject.executable'] },
  ),

  missing.ok('all-there', 'Every listed file is there', tree([GREET])),
  missing.fails('file', 'A file is gone', tree([GREET], []), at(GREET)),
  missing.fails('empty-file', 'An empty file is gone', tree([file('src/empty', '')], []), { paths: ['src/empty'] }),
  missing.fails('link', 'A link is gone', tree([LINK], []), at(LINK)),
  missing.fails(
    'behind-link',
    'A listed file that only a link to a folder leads to',
    tree([file('src/a/b.js', 'b')], [link('src/a', '../a'), file('a/b.js', 'b')]),
    { paths: ['src/a/b.js'], also: ['subject.extra'] },
  ),
  missing.fails(
    'picked-folder-no-links',
    'A picked folder hides nothing where no link is listed',
    tree([GREET], [], PICKED_FOLDER),
    at(GREET),
  ),
  missing.fails(
    'picked-folder-part',
    'A link hides no file from a folder that is there',
    tree([link('src/b', 'a'), GREET], [], PICKED_FOLDER),
    at(GREET),
  ),
  content.unchecked('deletions-alone', 'Any folder matches a manifest of deletions alone', DELETIONS_ALONE),
  content.ok('deletions-listed', 'A list of changed paths names the deletions', {
    ...DELETIONS_ALONE,
    changed: pathsOf(FILES),
  }),
  about('subject.coverage').unchecked('empty-list', 'An empty list, as a failed git diff prints', {
    inputs: tree([GREET]),
    changed: [],
  }),
  missing.unchecked(
    'picked-folder',
    'In a picked folder, a listed link may hide a file',
    tree([link('src/b', 'a'), file('src/a/x.js')], [], PICKED_FOLDER),
  ),

  deletion.ok('still-gone', 'A deleted file is still gone', afterDeleting([])),
  deletion.fails('back', 'A deleted file is back, and is not also extra', afterDeleting([GREET]), at(GREET)),
  deletion.fails(
    'back-as-link',
    'A deleted file is back as a link',
    afterDeleting([link(GREET.path, 'index.js')]),
    at(GREET),
  ),
  deletion.ok(
    'now-a-folder',
    'A deleted file’s path is now a folder',
    afterDeleting([file('src/greet.js/a')], [file('src/greet.js/a')]),
  ),

  kind.ok('file-and-link', 'A file and a link', tree([LINK])),
  kind.ok('pipe-outside', 'A pipe outside the roots', tree([], [pipe('queue')])),
  kind.unchecked('browser-folder', 'A browser omits links, so a listed one is not missing', tree([LINK], [], BROWSER)),
  kind.unchecked(
    'browser-folder-no-links',
    'A browser cannot show that no link was added',
    tree([GREET], [GREET], BROWSER),
  ),
  kind.fails(
    'link-to-file',
    'A link became a file that holds its target text',
    tree([LINK], [file(LINK.path, 'index.js')]),
    at(LINK),
  ),
  kind.fails(
    'file-to-link',
    'A file became a link, and fails nothing else',
    tree([GREET], [link(GREET.path, 'index.js')]),
    at(GREET),
  ),
  kind.fails('file-to-pipe', 'A file became a pipe', tree([GREET], [pipe(GREET.path)]), at(GREET)),
  kind.fails('new-pipe', 'A pipe in scope, which is not also extra', tree([], [pipe('src/queue')]), {
    paths: ['src/queue'],
  }),

  executable.ok('as-recorded', 'A script and a plain file', tree([RUN])),
  executable.ok(
    'link-not-judged',
    'A link’s bit is not judged',
    [manifestFile(LINK_NOT_EXECUTABLE), project([INDEX, { ...LINK, executable: true }])],
    INCOMPLETE,
  ),
  executable.unchecked('no-modes', 'A folder that shows no modes', [...judged(), project(FILES, ['modes'])]),
  executable.unchecked(
    'no-modes-script',
    'A script in a folder that shows no modes',
    tree([RUN], [file(RUN.path)], ['modes']),
  ),
  executable.fails('lost', 'A script lost its bit', tree([RUN], [file(RUN.path)]), at(RUN)),
  executable.fails('gained', 'A file gained the bit', tree([GREET], [{ ...GREET, executable: true }]), at(GREET)),
];
