// What a summary says where the tests were run by `ao-evidence test`.
import type { Results } from '../contracts/results-schema.ts';
import { testStatusOf } from '../experiment/old-tests.ts';
import { isFailed } from '../rules/check.ts';
import { measuredLine } from './check-lines.ts';
import type { SummaryLine } from './summary-line.ts';
import { wordsOfFinding } from './verdict-lines.ts';
import type { Verification } from './verification.ts';

const NOT_JUDGED = 'No validator judged whether the change does what was asked.';

export const TESTED_LEADS = {
  TESTS_FAIL: 'Each failure below needs a fix.',
  NOT_TESTED: `No blocking check ran, so nothing shows that the change works. ${NOT_JUDGED}`,
  TESTS_CHANGED: `The blocking checks pass, but some old tests do not. The intent allows that, so see whether it is right to. ${NOT_JUDGED}`,
  TESTS_HOLD: `The blocking checks pass, and so do the old tests. ${NOT_JUDGED}`,
};

/** Undefined where something else leads: a verdict that the tests bear out, or a fault in the evidence. */
export function testedStatus({ tested, checks, verdicts }: Verification) {
  const status = tested && testStatusOf(tested);
  if (status === 'TESTS_FAIL') return status;
  return checks.some(isFailed) || verdicts.length > 0 || !tested?.facts ? undefined : status;
}

export function testedLines({ findings, facts }: Results): SummaryLine[] {
  return [
    ...findings.map(({ id, summary }): SummaryLine => ({
      kind: 'finding',
      mark: 'fail',
      label: id,
      ...wordsOfFinding(summary),
    })),
    ...(facts?.checks.map(measuredLine) ?? []),
  ];
}
