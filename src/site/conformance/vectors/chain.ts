import {
  about,
  besideChain,
  compared,
  deleted,
  FAIL,
  FAILED,
  file,
  FILES,
  GREET,
  INCOMPLETE,
  INDEX,
  intentFile,
  json,
  judged,
  link,
  MANIFEST,
  manifestFile,
  manifestOf,
  NONE_INTACT,
  OTHER_DIGEST,
  pinnedTo,
  project,
  RECORDS_FAIL,
  RECORDS_PASS,
  script,
  stored,
  VERDICT,
  verdictFile,
  wholeChain,
  type Scope,
  type SealedManifest,
} from '../kit/index.ts';

const verdict = about('chain.verdict');
const manifest = about('chain.manifest');
const nonempty = about('chain.nonempty', 'incomplete');
const base = about('chain.base');
const expected = about('chain.expected');

const OTHER = manifestOf([GREET]);
const FORGED = { ...OTHER, canonical_manifest_digest: MANIFEST.canonical_manifest_digest };
const OLD = file('src/old.js');
const OLD_DELETED = [deleted(OLD.path)];
const BASE = manifestOf([...FILES, OLD]);

const since = (from: SealedManifest, deletions?: Scope['deletions'], scope?: Scope) =>
  compared(FILES, FILES, { base: from, deletions, ...scope });
const withoutBase = since(BASE, OLD_DELETED).filter(({ name }) => name !== 'base.json');
const BASE_WITH_DELETION = manifestOf(FILES, { base: BASE, deletions: OLD_DELETED });

export default [
  verdict.ok('pass', 'A whole chain that records PASS', wholeChain(), RECORDS_PASS),
  verdict.ok('fail', 'An intact FAIL is consistent', wholeChain(FAIL), RECORDS_FAIL),
  verdict.ok('not-proven', 'An intact NOT_PROVEN is consistent', wholeChain({ verdict: 'NOT_PROVEN' }), {
    verdicts: ['NOT_PROVEN'],
  }),
  verdict.ok('reversed', 'The order of the inputs does not matter', wholeChain().toReversed()),
  verdict.ok('twice', 'The same verdict twice counts once', besideChain(json('copy.json', VERDICT)), RECORDS_PASS),
  verdict.ok('any-name', 'Content decides what a file is, not its name', [
    json('manifest.txt', VERDICT),
    intentFile,
    json('verdict.json', MANIFEST),
    project(),
  ]),
  verdict.unchecked('absent', 'Everything but the verdict', [intentFile, manifestFile(), project()], NONE_INTACT),

  manifest.ok('named', 'The manifest that the verdict names', [verdictFile(), manifestFile()], INCOMPLETE),
  manifest.ok(
    'other-notes',
    'The same manifest with other Git notes',
    [verdictFile(), manifestFile({ ...MANIFEST, git_metadata: { head: 'fedcba9' } })],
    INCOMPLETE,
  ),
  manifest.ok('among-others', 'The right manifest beside another', besideChain(json('other.json', OTHER))),
  manifest.ok('in-tree', 'A manifest inside the subject, outside its roots', [
    verdictFile(),
    intentFile,
    project([...FILES, file('out/m.json', stored(MANIFEST))]),
  ]),
  manifest.unchecked('absent', 'No manifest', [verdictFile(), intentFile]),
  manifest.unchecked('other-in-tree', 'Another manifest in a tree is not taken for the judged one', [
    verdictFile(),
    project([file('manifest.json', stored(OTHER))]),
  ]),
  manifest.unchecked('stated-digest-in-tree', 'A digest that a file only states pairs nothing', [
    verdictFile(),
    intentFile,
    project([GREET, file('manifest.json', stored(FORGED))]),
  ]),
  manifest.unchecked('two-verdicts', 'With two verdicts, another manifest is not taken for the judged one', [
    verdictFile(),
    json('fail.json', FAILED),
    manifestFile(OTHER),
  ]),
  manifest.fails('other', 'Another manifest', [verdictFile(), manifestFile(OTHER)], RECORDS_PASS),
  manifest.fails(
    'stated-digest',
    'An edited manifest that still states the named digest',
    [verdictFile(), manifestFile(FORGED)],
    { also: ['manifest.digest'] },
  ),

  nonempty.ok('files', 'A manifest that lists files', judged()),
  nonempty.ok('only-deletion', 'A deletion is an entry', judged([], { base: OTHER, deletions: [deleted(GREET.path)] })),
  nonempty.none('no-verdict', 'An empty manifest that no verdict names', [manifestFile(manifestOf([]))]),
  nonempty.fails('empty', 'A PASS on an empty manifest', judged([])),

  base.ok('deletion', 'One file was deleted since the base', since(BASE, OLD_DELETED)),
  base.ok('no-deletion', 'Files were only added or edited', since(manifestOf([file(INDEX.path)]))),
  base.ok(
    'link',
    'A deleted link keeps its recorded bit',
    since(manifestOf([link('src/a', 'b')]), [deleted('src/a', true)]),
  ),
  base.ok(
    'outside-roots',
    'A base entry outside the roots is no deletion',
    since(manifestOf([file('README')], { roots: ['.'] })),
  ),
  base.ok(
    'excluded',
    'A base entry that is now excluded is no deletion',
    since(BASE, [], { exclusions: ['*/old.js'] }),
  ),
  base.ok(
    'carried-over',
    'A base’s own deletion is carried over, and its base is not needed',
    since(BASE_WITH_DELETION, OLD_DELETED),
  ),
  base.none('no-base', 'A manifest that names no base', wholeChain()),
  base.unchecked('absent', 'The base is not supplied', withoutBase),
  base.fails('other', 'Another manifest where only the base is lacking', [...withoutBase, json('base.json', OTHER)]),
  base.fails('deletion-omitted', 'A file is gone and no deletion says so', since(BASE)),
  base.fails('deletion-invented', 'A deletion of a path that the base lacks', since(OTHER, OLD_DELETED)),
  base.fails('not-carried-over', 'A base’s own deletion is dropped', since(BASE_WITH_DELETION)),
  base.fails(
    'executable',
    'A deletion with another bit than the base’s',
    since(manifestOf([script(OLD.path)]), OLD_DELETED),
  ),
  base.fails(
    'root-as-pattern',
    'A base entry that a root matches as a pattern must be a deletion',
    since(manifestOf([file('s')], { roots: ['.'] }), [], { roots: ['[slug]', 'src'] }),
  ),

  expected.ok('pinned', 'The pinned verdict', pinnedTo(VERDICT, wholeChain())),
  expected.ok(
    'one-of-two',
    'A pin picks one of two loose verdicts',
    pinnedTo(FAILED, besideChain(json('fail.json', FAILED))),
    RECORDS_FAIL,
  ),
  expected.none('no-pin', 'With no pin there is no check', wholeChain()),
  expected.unchecked('no-verdict', 'A pin and no verdict yet', { inputs: [manifestFile()], expect: OTHER_DIGEST }),
  expected.fails('resealed', 'A pinned FAIL, edited into a PASS and resealed', pinnedTo(FAILED, wholeChain())),
  expected.fails(
    'stated-digest',
    'An edited verdict that still states the pinned digest',
    pinnedTo(FAILED, [json('verdict.json', { ...VERDICT, artifact_digest: FAILED.artifact_digest })]),
    { also: ['verdict.digest'], verdicts: [] },
  ),
];
