// Which verdicts are selected, and which tree is the subject.
import {
  about,
  besideChain,
  compared,
  content,
  FAIL,
  FAILED,
  file,
  FILES,
  folder,
  GREET,
  INDEX,
  INTENT,
  judged,
  loose,
  MANIFEST,
  manifestOf,
  missing,
  OTHER_DIGEST,
  pinnedTo,
  project,
  RECORDS_FAIL,
  RECORDS_PASS,
  stored,
  storeOf,
  tar,
  under,
  VERDICT,
  verdictFile,
  verdictOn,
  type Entry,
} from '../kit/index.ts';

const verdict = about('chain.verdict');
const expected = about('chain.expected');

const STORE = storeOf([VERDICT]);
const store = (entries: Entry[]) => folder('evidence', entries);
const storeWith = (text: string, path = `verdicts/sha256/${OTHER_DIGEST}.json`) => [
  store([...STORE, file(path, text)]),
  project(),
];

const FIRST_TRY = [file(GREET.path), INDEX];
const FIRST_MANIFEST = manifestOf(FIRST_TRY);
// 13:00+02:00 is an hour before the PASS at 12:00Z, though it sorts after it as text.
const FIRST = verdictOn(FIRST_MANIFEST, { ...FAIL, validated_at: '2026-09-09T13:00:00+02:00' });
const HISTORY = store(storeOf([FIRST, VERDICT], [FIRST_MANIFEST, MANIFEST]));
const TWO_TREES = [...judged(), project(FIRST_TRY), folder('backup', FILES)];
const IN_GREET = { paths: [GREET.path] };

export default [
  verdict.ok('store', 'A store and a tree', [store(STORE), project()], RECORDS_PASS),
  verdict.ok('store-archive', 'A store in a tar, wrapped in a folder', [
    loose('evidence.tar', tar(under('evidence', STORE))),
    project(),
  ]),
  verdict.ok('workspace', 'One tree that is the subject and holds .agents/ao', [
    project([...FILES, ...under('.agents/ao', STORE)]),
  ]),
  verdict.ok('top-of-folder', 'A verdict at a folder’s top makes it a store, where any file may be the intent', [
    store([file('result.json', stored(VERDICT)), file('a/m.json', stored(MANIFEST)), file('a/plan.md', INTENT)]),
    project(),
  ]),
  verdict.ok(
    'loose-before-store',
    'A loose verdict is selected, and the store is history',
    [verdictFile(), HISTORY, project()],
    RECORDS_PASS,
  ),
  verdict.ok(
    'fixture-beside',
    'A broken verdict among a tree’s fixtures is just content',
    compared(FILES, [...FILES, file(`tests/${OTHER_DIGEST}.json`, stored({ ...VERDICT, verdict: 'FAIL' }))]),
    RECORDS_PASS,
  ),
  verdict.unchecked(
    'only-fixture',
    'A verdict among a tree’s fixtures is not selected',
    [project([file('tests/verdict.json', stored(VERDICT))])],
    { outcome: 'unchecked', verdicts: [] },
  ),

  about('verdict.address').fails(
    'in-store',
    'A stored verdict under another digest',
    storeWith(stored(FAILED)),
    RECORDS_PASS,
  ),
  about('json.syntax').fails(
    'in-store',
    'A stored verdict that was cut short',
    storeWith('{"schema_version":'),
    RECORDS_PASS,
  ),
  about('intent.address').fails(
    'in-store',
    'A stored intent under another digest',
    storeWith('Another plan.\n', `intents/sha256/${OTHER_DIGEST}.intent`),
  ),
  about('input.format').unchecked('in-store', 'A stored file that is no verdict is reported', storeWith('{}\n')),

  expected.ok(
    'history',
    'A pin on the last verdict of a history',
    pinnedTo(VERDICT, [HISTORY, project()]),
    RECORDS_PASS,
  ),
  expected.ok(
    'before-loose',
    'A pin on a stored verdict outranks a loose one',
    pinnedTo(FIRST, [verdictFile(), HISTORY, project(FIRST_TRY)]),
    RECORDS_FAIL,
  ),
  expected.ok(
    'broken-history',
    'A broken verdict in a store’s history adds no check',
    pinnedTo(VERDICT, storeWith(stored({ ...VERDICT, verdict: 'FAIL' }))),
    RECORDS_PASS,
  ),
  about('verdict.digest').fails(
    'loose-under-pin',
    'A broken loose verdict fails even under a pin',
    pinnedTo(VERDICT, besideChain(loose('copy.json', stored({ ...VERDICT, checked: ['all'] })))),
  ),
  expected.fails('not-in-store', 'A pin on a verdict that the store lacks', {
    inputs: [store(STORE), project()],
    expect: OTHER_DIGEST,
  }),

  content.unchecked('history', 'The older verdict of a history judged other content', [HISTORY, project()], {
    verdicts: ['FAIL', 'PASS'],
  }),
  content.fails(
    'history-newest',
    'The tree matches only the older verdict, by instant and not by text',
    [HISTORY, project(FIRST_TRY)],
    IN_GREET,
  ),
  content.fails(
    'history-pinned',
    'A pinned older verdict is held to the tree',
    pinnedTo(FIRST, [HISTORY, project()]),
    IN_GREET,
  ),
  content.ok(
    'unrelated-tree',
    'The subject is the only tree with a listed path',
    besideChain(folder('other', [file('README')])),
  ),
  content.unchecked('two-trees', 'Of two possible trees, the one that matches is not preferred', TWO_TREES),
  content.ok('chosen-tree', 'The user chooses the tree that matches', { inputs: TWO_TREES, subject: 'backup' }),
  content.fails(
    'chosen-changed-tree',
    'The user chooses the tree that has changed',
    { inputs: TWO_TREES, subject: 'project' },
    IN_GREET,
  ),
  content.fails(
    'copy-in-store',
    'A copy in the store does not vouch for the tree',
    [store([...STORE, ...FILES]), project(FIRST_TRY)],
    IN_GREET,
  ),
  content.fails(
    'backup-inside',
    'A pristine backup/ does not vouch for the tree around it',
    compared(FILES, [...FIRST_TRY, ...under('backup', FILES)]),
    IN_GREET,
  ),
  content.unchecked('parent-folder', 'A folder, unlike an archive, is never unwrapped', [
    ...judged(),
    folder('work', under('project', FILES)),
  ]),
  content.unchecked('root-folder', 'The folder src, given in place of its parent', [
    ...judged(),
    folder('src', [{ ...GREET, path: 'greet.js' }]),
  ]),
  missing.fails(
    'chosen-wrong-tree',
    'A chosen tree with no listed path',
    { inputs: compared(FILES, [file('README')]), subject: 'project' },
    { paths: [GREET.path, INDEX.path] },
  ),
];
