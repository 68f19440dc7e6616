import { countedRun, plainPass, results } from '../../examples/reviews.ts';
import {
  about,
  FAIL,
  json,
  loose,
  MANIFEST,
  NONE_INTACT,
  OTHER_DIGEST,
  sha256,
  stored,
  VERDICT,
  wholeChain,
} from '../kit/index.ts';

const evidence = about('chain.evidence');
const shape = about('facts.shape');
const chain = about('chain.facts');
const resultsShape = about('results.shape');
const resultsChain = about('chain.results');
const tests = about('verdict.pass.tests');

/** A test check whose base passes two tests. */
const withRuns = (head: object, old_tests: object | null, more = {}) => ({
  checks: [
    {
      ...plainPass.facts.checks[0],
      head,
      tests: { put_back: [], base: countedRun(2), old_tests, old_code: null, ...more },
    },
  ],
});

const FACTS = {
  ...plainPass.facts,
  acceptance_digest: VERDICT.acceptance_digest,
  subject_manifest_digest: MANIFEST.canonical_manifest_digest,
  files: [],
  ...withRuns(countedRun(3), countedRun(2)),
  validators: [],
};

function citingFacts(fields = {}, verdictFields = {}) {
  const text = stored({ ...FACTS, ...fields });
  const evidence_refs = [`facts:/evidence/facts.json#sha256=${sha256(text)}`];
  return [...wholeChain({ evidence_refs, ...verdictFields }), loose('facts.json', text)];
}

const FIRST = { schema_version: 'ao-evidence-facts.v1' };
const EXITED = { ...countedRun(2), exit_code: 1 };
const UNLISTED = { unlisted_tests: { put_back: [], run: null, settings_listed: false } };
const BROKEN = withRuns(countedRun(2), countedRun(1, 1));

const withResults = (facts = {}, fields = {}, verdictFields = {}) => [
  ...wholeChain(verdictFields),
  json('results.json', { ...results, facts: { ...FACTS, ...facts }, ...fields }),
];

export default [
  evidence.unchecked('facts-absent', 'Cited facts that are nowhere', citingFacts().slice(0, -1)),

  shape.ok('whole', 'The facts of a change with one test check', citingFacts()),
  shape.fails('place', 'A place that is not one of the two', citingFacts({ place: 'ci' }), { pointer: '/place' }),
  shape.fails('unknown-field', 'Facts that hold a log', citingFacts({ log: 'ok 1' })),

  chain.ok('same', 'Facts about the judged files and intent', citingFacts()),
  chain.fails('other-subject', 'Facts about other files', citingFacts({ subject_manifest_digest: OTHER_DIGEST })),
  chain.fails('other-intent', 'Facts about another intent', citingFacts({ acceptance_digest: OTHER_DIGEST })),
  chain.unchecked(
    'other-format',
    'Facts in a format that is not read',
    citingFacts({ schema_version: 'ao-evidence-facts.v9' }),
  ),

  resultsShape.ok('whole', 'The results of one test check', withResults()),
  resultsShape.fails('no-runs', 'Results without their runs', withResults({}, { runs: undefined })),
  resultsShape.fails('verdict', 'Results that hold a verdict', withResults({}, { verdict: 'PASS' })),

  resultsChain.ok('hold', 'A PASS, and results that hold on the same files', withResults()),
  resultsChain.ok('fail', 'A FAIL, and results that fail on the same files', withResults(BROKEN, {}, FAIL)),
  resultsChain.fails('old-test', 'A PASS, and results in which an old test fails', withResults(BROKEN)),
  resultsChain.fails('check', 'A PASS, and results in which a check fails', withResults(withRuns(EXITED, null))),
  resultsChain.unchecked(
    'other-subject',
    'Results about other files',
    withResults({ subject_manifest_digest: OTHER_DIGEST }),
  ),

  tests.ok('held', 'A PASS whose old tests all pass', citingFacts()),
  tests.ok(
    'listed',
    'Only tests that the intent lists fail',
    citingFacts(withRuns(countedRun(2), countedRun(1, 1), UNLISTED)),
  ),
  tests.ok(
    'threshold',
    'They miss only a coverage threshold',
    citingFacts(withRuns(countedRun(3), { ...EXITED, missed_threshold: true })),
  ),
  tests.fails('exited', 'Their run exits 1, and names no threshold', citingFacts(withRuns(countedRun(3), EXITED))),
  tests.ok(
    'first-format',
    'The first format did not record a threshold',
    citingFacts({ ...FIRST, ...withRuns(countedRun(3), EXITED) }),
  ),
  tests.none('fail', 'A FAIL may record old tests that fail', citingFacts(BROKEN, FAIL)),
  tests.fails('failing', 'A PASS although an old test fails', citingFacts(BROKEN), NONE_INTACT),
  tests.fails(
    'switched-off',
    'A PASS although fewer tests ran than on the base',
    citingFacts(withRuns(countedRun(1), null)),
  ),
];
