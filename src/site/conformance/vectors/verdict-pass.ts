import { about, CRITERION, FAIL, FINDING, NONE_INTACT, RECORDS_FAIL, verdictFile } from '../kit/index.ts';

const identities = about('verdict.pass.identities', 'incomplete');
const freshness = about('verdict.pass.freshness', 'incomplete');
const criteria = about('verdict.pass.criteria', 'incomplete');
const evidence = about('verdict.pass.evidence', 'incomplete');
const checked = about('verdict.pass.checked', 'incomplete');
const notChecked = about('verdict.pass.not-checked', 'incomplete');

const alone = (fields = {}) => [verdictFile(fields)];
const second = (fields: object) => alone({ criteria: [CRITERION, { ...CRITERION, id: 'AC-2', ...fields }] });
const NO_SUPPORT = {
  author_context_id: null,
  validator_context_id: null,
  freshness_attestation: null,
  criteria: [{ ...CRITERION, result: 'NOT_PROVEN', evidence_refs: [] }],
  evidence_refs: [],
  checked: [],
  not_checked: ['AC-1'],
};

export default [
  identities.ok('distinct', 'An author and another validator', alone()),
  identities.ok(
    'trailing-space',
    'Identities that differ by a trailing space are distinct',
    alone({ validator_context_id: 'author-1 ' }),
  ),
  identities.ok(
    'letter-case',
    'Identities that differ in letter case are distinct',
    alone({ validator_context_id: 'Author-1' }),
  ),
  identities.none(
    'fail',
    'A FAIL may come from the author',
    alone({ ...FAIL, validator_context_id: 'author-1' }),
    RECORDS_FAIL,
  ),
  identities.fails('same', 'The author is the validator', alone({ validator_context_id: 'author-1' }), NONE_INTACT),
  identities.fails('no-author', 'A null author', alone({ author_context_id: null })),
  identities.fails('no-validator', 'A null validator', alone({ validator_context_id: null })),

  freshness.ok('runtime', 'Attested by the runtime', alone()),
  freshness.ok(
    'caller',
    'Attested by the caller, who may be the author',
    alone({ freshness_attestation: { source: 'caller', attester_identity: 'author-1' } }),
  ),
  freshness.none(
    'not-proven',
    'A NOT_PROVEN needs none of what a PASS needs',
    alone({ ...NO_SUPPORT, verdict: 'NOT_PROVEN' }),
    { verdicts: ['NOT_PROVEN'] },
  ),
  freshness.fails('null', 'A null attestation', alone({ freshness_attestation: null })),

  criteria.ok('all', 'Two criteria, both PASS', second({})),
  criteria.ok('with-finding', 'A PASS may have findings', alone({ findings: [FINDING] })),
  criteria.fails('one-fail', 'The second criterion is FAIL', second({ result: 'FAIL' })),
  criteria.fails('one-not-proven', 'The second criterion is NOT_PROVEN', second({ result: 'NOT_PROVEN' })),
  criteria.fails('every-problem', 'A PASS that breaks all six rules is told all six', alone(NO_SUPPORT), {
    also: [
      'verdict.pass.identities',
      'verdict.pass.freshness',
      'verdict.pass.evidence',
      'verdict.pass.checked',
      'verdict.pass.not-checked',
    ],
  }),

  evidence.ok(
    'free-text',
    'References are free text and need not resolve',
    alone({ evidence_refs: ['no/such/file:12'] }),
  ),
  evidence.fails('none-at-top', 'Evidence under the criteria only', alone({ evidence_refs: [] })),
  evidence.fails('none-for-criterion', 'The second criterion cites nothing', second({ evidence_refs: [] })),

  checked.ok('one', 'One thing was checked', alone()),
  checked.fails('empty', 'Nothing was checked', alone({ checked: [] })),

  notChecked.ok('empty', 'Nothing is left unchecked', alone()),
  notChecked.fails('one', 'One thing is left unchecked', alone({ not_checked: ['Windows'] })),
  notChecked.fails('the-word-none', 'The word none is an item like any other', alone({ not_checked: ['none'] })),
];
