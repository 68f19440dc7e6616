/**
 * What happened to one set of files, in order, and the result that then stands. Every command and the page are held to it.
 * PASS, FAIL and UNSURE are a validator's answers, CRASH is none, and RED is a failed check. Each cites those before it.
 */
export const STANDING_CASES: [steps: string, stands: string][] = [
  ['PASS', 'PASS'],
  ['PASS FAIL', 'FAIL'],
  ['PASS UNSURE', 'NOT_PROVEN'],
  ['PASS RED', 'FAIL'],
  ['PASS CRASH', 'PASS'],
  ['FAIL UNSURE', 'FAIL'],
  ['FAIL PASS', 'PASS'],
  ['UNSURE PASS', 'PASS'],
  ['RED PASS', 'PASS'],
  ['PASS UNSURE PASS', 'PASS'],
  ['FAIL PASS UNSURE', 'NOT_PROVEN'],
];

/** The steps as verdicts, for a test that runs no command. `make` takes the fields that differ from a plain PASS. */
export function verdictsFor(steps: string, make: (fields: object) => any) {
  const finding = (id) => [{ id, summary: 'It is so.', evidence_refs: ['runtime'] }];
  const FIELDS = {
    PASS: {},
    FAIL: { verdict: 'FAIL' },
    UNSURE: { verdict: 'NOT_PROVEN' },
    CRASH: { verdict: 'NOT_PROVEN', findings: finding('validate.integrity') },
    RED: { verdict: 'FAIL', validator_context_id: null, findings: finding('check.test') },
  };
  const verdicts = [];
  for (const [at, step] of steps.split(' ').entries()) {
    const cited = verdicts.filter(({ verdict }) => verdict !== 'PASS');
    const evidence_refs = [
      'test:all',
      ...cited.map((each) => `earlier-verdict:verdicts/sha256/${each.artifact_digest}.json`),
    ];
    verdicts.push(make({ ...FIELDS[step], evidence_refs, validated_at: `2026-09-09T12:0${at}:00Z` }));
  }
  return verdicts;
}
