import { gzip } from 'pako';
import {
  about,
  BLOCK,
  content,
  directory,
  executable,
  extra,
  file,
  FILES,
  flipped,
  gnuLongName,
  GREET,
  INDEX,
  judged,
  kind,
  LINK,
  loose,
  missing,
  pax,
  pipe,
  RUN,
  tar,
  under,
  zip,
  type Entry,
  type Member,
  type Scope,
} from '../kit/index.ts';

const integrity = about('archive.integrity');

/** A PASS on `listed`, and an archive as the subject. */
const packed = (extension: string, bytes: Uint8Array, listed = FILES, scope?: Scope) => [
  ...judged(listed, scope),
  loose(`project.${extension}`, bytes),
];
const asTar = (members: Member[], listed?: Entry[], scope?: Scope) => packed('tar', tar(members), listed, scope);
const asZip = (members: Member[], listed?: Entry[]) => packed('zip', zip(members), listed);

const TAR = tar(FILES);
const TAR_GZ = gzip(TAR);
const ZIP = zip(FILES);
const COMMIT = '0123456789abcdef0123456789abcdef01234567';
const LONG_FOLDER = `src/${'long-name-'.repeat(11)}folder`;
const LONG = file(`${LONG_FOLDER}/a.js`);
const APPLE_DOUBLE = '\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x00';

export default [
  integrity.ok('tar', 'A tar', asTar([directory('src'), ...FILES])),
  integrity.ok('tar-gz', 'A tar.gz', packed('tar.gz', TAR_GZ)),
  integrity.ok(
    'tgz-two-members',
    'A tgz whose gzip stream has two members',
    packed('tgz', Buffer.concat([gzip(TAR.subarray(0, 700)), gzip(TAR.subarray(700))])),
  ),
  integrity.ok(
    'tar-padding',
    'Zero blocks after the end of a tar',
    packed('tar.gz', gzip(Buffer.concat([TAR, Buffer.alloc(14 * BLOCK)]))),
  ),
  integrity.ok('zip-stored', 'A zip, not compressed', packed('zip', ZIP)),
  integrity.ok('zip-deflated', 'A compressed zip', packed('zip', zip(FILES, { deflate: true }))),
  integrity.ok('dots-in-name', 'Two dots within a name do not climb', asTar([...FILES, file('..notes'), file('a..b')])),
  integrity.ok(
    'repeated-folder',
    'A folder may be listed twice',
    asTar([directory('src'), GREET, directory('src'), INDEX]),
  ),
  integrity.fails('tar-cut-in-file', 'A tar cut inside a file', packed('tar', TAR.subarray(0, 3 * BLOCK + 10))),
  integrity.fails('tar-no-end', 'A tar with every file and no end blocks', packed('tar', TAR.subarray(0, -2 * BLOCK))),
  integrity.fails(
    'tar-header-checksum',
    'A tar header with a wrong checksum',
    packed('tar', flipped(TAR, 2 * BLOCK + 4)),
  ),
  integrity.fails('gzip-checksum', 'A whole tar in a gzip with a wrong CRC', packed('tar.gz', flipped(TAR_GZ, -8))),
  integrity.fails('gzip-length', 'A whole tar in a gzip with a wrong length', packed('tar.gz', flipped(TAR_GZ, -4))),
  integrity.fails('gzip-cut', 'A gzip without its last byte', packed('tar.gz', TAR_GZ.subarray(0, -1))),
  integrity.fails(
    'zip-checksum',
    'A zip member that does not fit its CRC',
    packed('zip', flipped(ZIP, ZIP.indexOf('Hello'))),
  ),
  integrity.fails('zip-cut', 'A zip cut inside its end record', packed('zip', ZIP.subarray(0, -5))),
  integrity.fails('tar-absolute', 'A tar member with an absolute path', asTar([...FILES, file('/notes.txt')])),
  integrity.fails('tar-climbs', 'A tar member that climbs with ..', asTar([...FILES, file('src/../../notes.txt')])),
  integrity.fails(
    'pax-climbs',
    'A pax path that climbs with ..',
    asTar([...FILES, pax('x', 'path', '../notes.txt'), file('notes.txt')]),
  ),
  integrity.fails('zip-climbs', 'A zip member that climbs with ..', asZip([...FILES, file('../notes.txt')])),
  integrity.fails('tar-repeat', 'A tar with the same file twice', asTar([...FILES, GREET])),
  integrity.fails('tar-repeat-dot', 'A path repeated behind ./', asTar([...FILES, file('./src/greet.js')])),
  integrity.fails(
    'zip-repeat',
    'A zip with a changed file and then the judged one',
    asZip([file(GREET.path), ...FILES]),
  ),

  missing.ok('tar-dot-prefix', 'Tar paths that start with ./', asTar([directory('.'), ...under('.', FILES)])),
  missing.ok('tar-wrapped', 'An archive wrapped in one folder', asTar(under('project-1.0', FILES))),
  missing.ok(
    'zip-finder',
    '__MACOSX beside the wrapping folder',
    asZip([...under('project', FILES), file('__MACOSX/project/._src', APPLE_DOUBLE)]),
  ),
  missing.ok(
    'ustar-prefix',
    'A long path in the ustar prefix field',
    asTar([{ ...LONG, prefix: LONG_FOLDER, path: 'a.js' }], [LONG]),
  ),
  missing.ok('pax-path', 'A long path in a pax header', asTar([pax('x', 'path', LONG.path), LONG], [LONG])),
  missing.ok('gnu-long-name', 'A long path in a GNU header', asTar([gnuLongName(LONG.path), LONG], [LONG])),
  content.ok(
    'tar-hard-link',
    'A hard link is a file with its target’s bytes',
    asTar([GREET, { path: 'src/copy.js', flag: '1', text: GREET.path }], [GREET, { ...GREET, path: 'src/copy.js' }]),
  ),
  content.unchecked(
    'archive-top-first',
    'A match inside the wrapping folder does not vouch for an edit outside it',
    asTar([file(GREET.path), INDEX, ...under('src', FILES)], FILES, { exclusions: ['src/src'] }),
  ),
  content.unchecked('wrapped-twice', 'An archive wrapped in two folders is not searched', asTar(under('a/b', FILES))),
  extra.ok(
    'tar-global-header',
    'Git’s global header is no file',
    asTar([pax('g', 'comment', COMMIT), ...FILES], FILES, { roots: ['.'] }),
  ),
  extra.ok('tar-empty-folder', 'An empty folder does not count', asTar([...FILES, directory('src/empty')])),
  extra.ok(
    'tar-excluded-folder',
    'An excluded folder that the tar does not list',
    asTar([...FILES, file('src/__pycache__/a.pyc')], FILES, { exclusions: ['**/__pycache__'] }),
  ),
  extra.fails(
    'apple-double',
    'A ._ file that macOS tar added',
    asTar([file('src/._greet.js', APPLE_DOUBLE), ...FILES]),
    { cause: 'apple-double', paths: ['src/._greet.js'] },
  ),
  kind.ok('tar-link', 'A link in a tar', asTar([INDEX, LINK], [INDEX, LINK])),
  kind.ok('zip-link', 'A link in a zip', asZip([INDEX, LINK], [INDEX, LINK])),
  kind.fails('tar-pipe', 'A pipe in a tar', asTar([...FILES, pipe('src/queue')]), {
    paths: ['src/queue'],
  }),
  executable.ok('tar-other-bit', 'Any one execute bit counts', asTar([{ ...RUN, mode: 0o641 }], [RUN])),
  executable.ok(
    'tar-other-modes',
    'Other mode bits are not judged',
    asTar([
      { ...GREET, mode: 0o600 },
      { ...INDEX, mode: 0o666 },
    ]),
  ),
  executable.ok('zip-mode', 'An execute bit in a zip', asZip([RUN], [RUN])),
  executable.unchecked(
    'zip-no-modes',
    'A zip with no Unix modes cannot show the bit',
    packed('zip', zip([RUN], { modes: false }), [RUN]),
  ),
  executable.ok(
    'git-zip',
    'In a zip from Git, no mode means not executable',
    packed('zip', zip(FILES, { modes: false, comment: COMMIT })),
  ),
  executable.fails(
    'git-zip-lost',
    'A zip from Git with no mode on a script',
    packed('zip', zip([RUN], { modes: false, comment: COMMIT }), [RUN]),
    { paths: [RUN.path] },
  ),
];
