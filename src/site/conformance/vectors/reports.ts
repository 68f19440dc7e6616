import {
  about,
  besideChain,
  FAIL,
  FAILED,
  INCOMPLETE,
  json,
  NONE_INTACT,
  OTHER_DIGEST,
  RECORDS_FAIL,
  VERDICT,
  verdictFile,
} from '../kit/index.ts';

const shape = about('report.shape', 'incomplete');
const chain = about('chain.report');

const REPORT = {
  schema_version: 'rpi-report.v1',
  status: 'PASS',
  intent_ref: 'intent.md',
  acceptance_digest: VERDICT.acceptance_digest,
  subject_manifest_digest: VERDICT.subject_manifest_digest,
  verdict_ref: 'verdict.json',
  verdict_digest: VERDICT.artifact_digest,
  checked: ['src'],
  not_checked: [],
};
const NO_REFERENCES = {
  intent_ref: null,
  acceptance_digest: null,
  subject_manifest_digest: null,
  verdict_ref: null,
  verdict_digest: null,
};

const report = (fields = {}) => json('report.json', { ...REPORT, ...fields });

export default [
  shape.ok('current', 'A report in the current shape', [report()]),
  shape.ok('not-planned', 'NOT_PLANNED, with every reference null', [
    report({ ...NO_REFERENCES, status: 'NOT_PLANNED' }),
  ]),
  shape.ok(
    'pass-without-references',
    'A PASS with every reference null has the shape, and proves nothing',
    [report(NO_REFERENCES)],
    NONE_INTACT,
  ),
  shape.ok('empty-strings', 'Unlike a verdict, a report may list empty strings', [
    report({ checked: [''], verdict_ref: '' }),
  ]),
  shape.fails('unknown-status', 'The status DONE', [report({ status: 'DONE' })], { pointer: '/status' }),
  shape.fails('empty-intent-ref', 'An empty intent_ref', [report({ intent_ref: '' })], { pointer: '/intent_ref' }),
  shape.fails('short-digest', 'A shortened digest', [report({ verdict_digest: OTHER_DIGEST.slice(0, 12) })], {
    pointer: '/verdict_digest',
  }),
  shape.fails('missing-nullable', 'No verdict_ref', [report({ verdict_ref: undefined })]),
  shape.fails('unknown-field', 'An unknown field', [report({ summary: 'Done.' })]),

  chain.ok('agrees', 'A report that agrees with its verdict', besideChain(report())),
  chain.ok(
    'ref-is-a-claim',
    'The digest pairs a report, not verdict_ref',
    [verdictFile(), report({ verdict_ref: 'elsewhere.json' })],
    INCOMPLETE,
  ),
  chain.unchecked('alone', 'A report alone', [report()]),
  chain.unchecked(
    'other-verdict',
    'A report on a verdict that is not supplied',
    besideChain(report({ verdict_digest: OTHER_DIGEST })),
  ),
  chain.fails(
    'status',
    'A report says PASS of a FAIL',
    [verdictFile(FAIL), report({ verdict_digest: FAILED.artifact_digest })],
    RECORDS_FAIL,
  ),
  chain.fails('intent', 'A report names another intent', [verdictFile(), report({ acceptance_digest: OTHER_DIGEST })]),
  chain.fails('manifest', 'A report names another manifest', [
    verdictFile(),
    report({ subject_manifest_digest: OTHER_DIGEST }),
  ]),
];
