// Which verdict stands, and what a validator's answer comes to.
import { expect, test } from 'vitest';
import { withdrawnAmong } from '../../../src/lib/contracts/standing.ts';
import { worstClaimed } from '../../../src/lib/create/result.ts';

const verdictOf = (verdict, more = {}) => ({
  verdict,
  artifact_digest: `digest-of-${verdict}`,
  acceptance_digest: 'intent',
  subject_manifest_digest: 'files',
  validator_context_id: 'validator',
  validated_at: '2026-02-01T00:00:00Z',
  criteria: [],
  findings: [],
  evidence_refs: [],
  ...more,
});
const [PASS, UNSURE] = [verdictOf('PASS'), verdictOf('NOT_PROVEN')];

const RED = verdictOf('FAIL', { validator_context_id: null, findings: [{ id: 'check.test', evidence_refs: [] }] });
const OTHER_INTENT = { acceptance_digest: 'other' };
const withFinding = (finding) => ({ ...RED, ...OTHER_INTENT, findings: [{ ...finding, evidence_refs: [] }] });

test.each([
  ['a validator’s NOT_PROVEN', UNSURE, true],
  ['an earlier one that it does not cite', { ...UNSURE, validated_at: '2026-01-01T00:00:00Z' }, true],
  ['a validator’s FAIL under another intent', verdictOf('FAIL', OTHER_INTENT), true],
  ['a NOT_PROVEN that no validator gave', { ...UNSURE, validator_context_id: null }, false],
  ['a doubt about other files', { ...UNSURE, subject_manifest_digest: 'other' }, false],
  ['a failed check under another intent', { ...RED, ...OTHER_INTENT }, true],
  ['a check that failed before it', { ...RED, validated_at: '2026-01-01T00:00:00Z' }, false],
  ['another intent’s write scope', withFinding({ id: 'validate.scope' }), false],
  ['a check that is not blocking', withFinding({ id: 'check.style', class: 'not-blocking' }), false],
])('whether a PASS is withdrawn by %s', (_, other, expected) => {
  expect(withdrawnAmong([other, PASS]).size > 0).toBe(expected);
});

test('two passes that each cite only one of two doubts are both withdrawn', () => {
  const doubts = ['a', 'b'].map((digit) => ({ ...UNSURE, artifact_digest: digit.repeat(64) }));
  const passes = doubts.map(({ artifact_digest }, at) => ({
    ...PASS,
    artifact_digest: `${at}`,
    evidence_refs: [artifact_digest],
  }));
  expect([...withdrawnAmong([...doubts, ...passes]).values()]).toEqual(doubts.toReversed());
});

test('a PASS that leaves something unchecked is not proven', () => {
  expect(worstClaimed({ verdict: 'PASS', criteria: [], not_checked: ['the migration'] })).toBe('NOT_PROVEN');
});
