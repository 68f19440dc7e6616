import { describe, expect, test } from 'vitest';
import { invokeOnce, rpiReportSchema, runRepairPhase } from '../../../src/lib/index.ts';

const [A, B, C, D] = ['a', 'b', 'c', 'd'].map((digit) => digit.repeat(64));
const violation = (message) =>
  expect.objectContaining({ code: 'callback.invalid', message: expect.stringMatching(message) });

describe('invokeOnce', () => {
  const USUAL = {
    guard: {
      decision: 'CONTINUE',
      reason: 'It serves users.',
      frozen_outcome: 'x',
      parked_process_work: [],
      remaining_proof: ['tests'],
      stop_condition: 'y',
    },
    plan: { acceptance_digest: A, notes: 'kept' },
    implement: { subject_manifest_digest: B },
    validate: {
      verdict: 'FAIL',
      acceptance_digest: A,
      subject_manifest_digest: B,
      author_context_id: 'author',
      validator_context_id: 'judge',
      freshness_attestation: { source: 'runtime', attester_identity: 'ci' },
      verdict_ref: 'v.json',
      verdict_digest: C,
      checked: ['AC-1'],
      not_checked: ['AC-2'],
    },
  };
  const UNKNOWN = {
    schema_version: 'rpi-report.v1',
    intent_ref: null,
    acceptance_digest: null,
    subject_manifest_digest: null,
    verdict_ref: null,
    verdict_digest: null,
  };

  async function invoke(changes = {}) {
    const calls = [];
    const phases = Object.entries(USUAL).map(([name, result]) => (...args) => {
      calls.push([name, ...args]);
      return changes[name] === null ? null : { ...result, ...changes[name] };
    });
    return { report: rpiReportSchema.parse(await invokeOnce('intent', ...phases)), calls };
  }

  test('calls each phase once, and reports the verdict', async () => {
    const { report, calls } = await invoke();
    expect(calls).toEqual([
      ['guard', 'intent'],
      ['plan', 'intent'],
      ['implement', USUAL.plan],
      ['validate', USUAL.plan, USUAL.implement],
    ]);
    const digests = { acceptance_digest: A, subject_manifest_digest: B, verdict_digest: C };
    expect(report).toEqual({
      ...UNKNOWN,
      ...digests,
      status: 'FAIL',
      intent_ref: 'caller',
      verdict_ref: 'v.json',
      checked: ['AC-1'],
      not_checked: ['AC-2'],
    });
  });

  test.each([
    [
      { guard: { decision: 'STOP' } },
      1,
      {
        status: 'NOT_PLANNED',
        checked: ['anti-ceremony guard: STOP — It serves users.'],
        not_checked: ['plan', 'implement', 'validate'],
      },
    ],
    [{ plan: null }, 2, { status: 'NOT_PLANNED', checked: [], not_checked: ['implement', 'validate'] }],
    [
      { plan: { intent_ref: 'i.md' }, implement: null },
      3,
      { status: 'NOT_BUILT', intent_ref: 'i.md', acceptance_digest: A, checked: ['plan'], not_checked: ['validate'] },
    ],
  ])('ends early on %j', async (changes, phases, fields) => {
    const { report, calls } = await invoke(changes);
    expect([report, calls.length]).toEqual([{ ...UNKNOWN, ...fields }, phases]);
  });

  test.each([
    ['guard', null, /guard/],
    ['guard', { extra: 1 }, /extra/],
    ['guard', { decision: 'GO' }, /decision/],
    ...['No stop', 'One. Two.', 'One\nline.', 'Ends.\n'].map((reason) => ['guard', { reason }, /reason/]),
    ['guard', { frozen_outcome: ' ' }, /frozen_outcome/],
    ['guard', { stop_condition: undefined }, /stop_condition/],
    ['guard', { parked_process_work: [''] }, /parked_process_work/],
    ['guard', { remaining_proof: 'tests' }, /remaining_proof/],
    ['plan', { acceptance_digest: undefined }, /Plan.*acceptance_digest/],
    ['implement', { subject_manifest_digest: 'x' }, /Implement/],
    ['validate', null, /Validate/],
    ['validate', { verdict: 'OK' }, /verdict/],
    ['validate', { acceptance_digest: D }, /not Plan’s/],
    ['validate', { subject_manifest_digest: D }, /not Implement’s/],
    ['validate', { subject_manifest_digest: undefined }, /subject_manifest_digest/],
    ['validate', { author_context_id: 'judge' }, /the same/],
    ['validate', { validator_context_id: '' }, /validator_context_id/],
    ['validate', { freshness_attestation: { source: 'self', attester_identity: 'x' } }, /freshness_attestation/],
    ['validate', { verdict_ref: null }, /or neither/],
    ['validate', { verdict_digest: undefined }, /or neither/],
  ])('throws where %s gives %j', async (phase, change, message) => {
    await expect(invoke({ [phase]: change })).rejects.toEqual(violation(message));
  });
});

describe('runRepairPhase', () => {
  /** A finding is written `id` or `id:class`. */
  const leg = (status, subject_digest, findings = [], evidence_refs = ['log'], fields = {}) => ({
    status,
    subject_digest,
    findings: findings.map((each) => each.split(':')).map(([id, kind]) => (kind ? { id, class: kind } : { id })),
    evidence_refs,
    checked: ['tests'],
    ...fields,
  });
  const fixes = (subject_digest, ...resolves) => ({ ref: `fix-${resolves}`, subject_digest, resolves });
  const FIRST = leg('FAIL', A, ['f1:x', 'f2:y']);
  const SECOND = leg('FAIL', B, ['f2:y'], [fixes(B, 'f1')]);
  const LAST = leg('PASS', C, [], [fixes(C, 'f2')]);
  const of = (validator_family) => leg('PASS', A, [], ['log'], { validator_family });
  const wasThere = (subject_digest) => ({ ref: 'old', subject_digest, preexisting: ['f3'] });
  const withNew = (...evidence) => leg('FAIL', B, ['f2:y', 'f3'], [fixes(B, 'f1'), ...evidence]);
  const DOUBT = leg('NOT_PROVEN', A, ['f1', 'f2']);

  test.each([
    ['converged', 'PASS', 0, [leg('PASS', A), 'never read'], { repair_rounds: 0, risky_surface: true }],
    ['converged', 'PASS', 2, [FIRST, SECOND, LAST]],
    ['converged', 'PASS', 1, [DOUBT, leg('PASS', A, [], [fixes(A, 'f1')])]],
    ['converged', 'PASS', 0, [[of('one'), of('two')]], { cross_model: true }],
    ['diversity_unsatisfied', 'NOT_PROVEN', 0, [[of('one'), of('one')]], { cross_model: true }],
    ['not_converged', 'FAIL', 1, [FIRST, SECOND]],
    ['not_converged', 'FAIL', 1, [FIRST, withNew(wasThere(A))]],
    ['not_converged', 'FAIL', 0, [[leg('PASS', A), FIRST, DOUBT]]],
    ['not_converged', 'NOT_PROVEN', 0, [leg('PASS', A, [], [])], { repair_rounds: 0 }],
    ['not_converged', 'NOT_PROVEN', 0, [leg('PASS', A, [], ['log'], { checked: undefined })]],
    ['not_converged', 'NOT_PROVEN', 0, [leg('PASS', A, [], ['log'], { not_checked: ['AC-2'] })]],
    ['repair_budget_exhausted', 'FAIL', 1, [FIRST, SECOND, 'never read'], { repair_rounds: 1 }],
    ['repair_budget_exhausted', 'FAIL', 0, [FIRST], { repair_rounds: 0 }],
    ['reopened_finding', 'FAIL', 2, [FIRST, SECOND, leg('FAIL', C, ['f1:x'], [fixes(C, 'f2')])]],
    ['recurring_finding_class', 'FAIL', 2, [FIRST, SECOND, leg('FAIL', C, ['f3:x'], [fixes(C, 'f2')])]],
    [
      'introduced_regression',
      'FAIL',
      1,
      [FIRST, withNew(wasThere(A), { ref: 'new', subject_digest: B, introduced: ['f3'] })],
    ],
    ['new_finding_requires_causal_review', 'FAIL', 1, [FIRST, withNew()]],
    ['new_finding_requires_causal_review', 'FAIL', 1, [FIRST, withNew(wasThere(B))]],
    ['new_finding_requires_causal_review', 'FAIL', 2, [FIRST, SECOND, leg('FAIL', C, ['f3:y'], [fixes(C, 'f2')])]],
    ['no_acceptance_progress', 'NOT_PROVEN', 1, [FIRST, leg('PASS', B, [], ['a label'])]],
    ['no_acceptance_progress', 'NOT_PROVEN', 1, [FIRST, leg('PASS', A, [], [fixes(A, 'f1')])]],
    ['no_acceptance_progress', 'FAIL', 1, [DOUBT, leg('FAIL', A, ['f2'], [fixes(A, 'f1')])]],
    ['no_acceptance_progress', 'FAIL', 1, [FIRST, { ...SECOND, evidence_refs: [fixes(A, 'f1')] }]],
    ['no_acceptance_progress', 'FAIL', 1, [FIRST, { ...SECOND, evidence_refs: [fixes(B, 'f2')] }]],
    ['no_acceptance_progress', 'FAIL', 1, [{ ...FIRST, evidence_refs: ['fix-f1'] }, SECOND]],
  ])('%#: stops as %s, with %s after %i repairs', (stop_reason, status, rounds_used, rounds, options = undefined) => {
    expect(runRepairPhase(rounds, options)).toMatchObject({ stop_reason, rounds_used, report: { status } });
  });

  test('reports the last counted round, with the legs’ findings united', () => {
    const other = {
      verdict: 'NOT_PROVEN',
      subject_manifest_digest: B,
      findings: [{ id: 'f2' }],
      evidence_refs: [],
      not_checked: ['AC-2'],
    };
    const passedOn = { intent_ref: 'i.md', acceptance_digest: D, verdict_ref: 'v.json', verdict_digest: C };
    const { report, open_findings } = runRepairPhase([FIRST, [SECOND, other], LAST], { repair_rounds: 1, ...passedOn });
    expect(open_findings).toEqual([{ id: 'f2', class: 'y' }]);
    expect(rpiReportSchema.parse(report)).toMatchObject({
      ...passedOn,
      subject_manifest_digest: B,
      checked: ['repair round 0: 2 open findings', 'repair round 1: 1 open findings', 'tests'],
      not_checked: ['AC-2'],
    });
  });

  test.each([
    [/round 0/, []],
    [/at least one leg/, [[]]],
    [/repair_rounds/, [FIRST], { repair_rounds: -1 }],
    [/repair_rounds/, [FIRST], { repair_rounds: 1.5 }],
    [/needs status/, [{ ...FIRST, status: undefined }]],
    [/needs subject_digest/, [{ ...FIRST, subject_digest: undefined }]],
    [/findings/, [{ ...FIRST, findings: undefined }]],
    [/evidence_refs/, [{ ...FIRST, evidence_refs: [{ resolves: ['f1'] }] }]],
    [/findings.0.id/, [leg('FAIL', A, [' '])]],
    [/findings.0.class/, [leg('FAIL', A, ['f1: '])]],
    [/Round 1.*PASS may have no findings/, [FIRST, leg('PASS', B, ['f1'])]],
    [/FAIL needs a finding/, [leg('FAIL', A)]],
    [/id twice/, [leg('FAIL', A, ['f1', 'f1'])]],
    [/subject’s digest/, [[FIRST, SECOND]]],
    [/class of f1/, [[FIRST, leg('FAIL', A, ['f1:z'])]]],
    [/two different bindings/, [leg('PASS', A, [], [fixes(A, 'f1'), fixes(B, 'f1')])]],
  ])('throws %s', (message, rounds, options = undefined) => {
    expect(() => runRepairPhase(rounds, options)).toThrow(violation(message));
  });
});
