// Which level of an archive is its top, and which tree is the subject.
import { pathsOf } from '../../../lib/paths.ts';
import { compared, content, file, FILES, judged, loose, missing, tar, under, type Entry } from '../kit/index.ts';

const SETTINGS = file('ao-evidence.json', '{}\n');
const MOVED = file('shop/cli.py', 'print(1)\n');
const UNMOVED = { ...MOVED, path: 'cli.py' };
const wrapped = (entries: Entry[], listed = [MOVED]) => [
  ...judged(listed, { roots: pathsOf(listed) }),
  loose('shop.tar', tar(under('shop', entries))),
];

export default [
  ...Object.entries({ settings: SETTINGS, evidence: file('.evidence/notes'), git: file('.git/HEAD') }).map(
    ([name, sign]) =>
      missing.fails(
        `top-by-${name}`,
        `A wrapping folder that holds ${sign.path} is the top`,
        { inputs: wrapped([sign, UNMOVED]), subject: 'shop.tar' },
        { paths: [MOVED.path] },
      ),
  ),
  content.ok('top-after-move', 'The wrapping folder holds one of its own name', wrapped([SETTINGS, MOVED])),
  content.ok(
    'listed-settings',
    'Settings that the manifest lists are no sign of the top',
    wrapped([SETTINGS, UNMOVED], [...under('shop', [SETTINGS]), MOVED]),
  ),
  content.unchecked('tie-outer', 'Only the outer of two levels matches', wrapped([UNMOVED, file(MOVED.path)])),
  content.unchecked('tie-inner', 'Only the inner of two levels matches', wrapped([file(UNMOVED.path), MOVED])),
  content.ok('tie-both', 'Both levels match', wrapped([UNMOVED, MOVED])),
  missing.fails('settings-alone', 'A project whose judged files are all gone', compared(FILES, [SETTINGS]), {
    paths: pathsOf(FILES),
  }),
  content.unchecked('second-download', 'A second download that has lost the judged files', [
    ...judged(),
    loose('x.tar', tar(FILES)),
    loose('x (1).tar', tar([file('README.md')])),
  ]),
];
