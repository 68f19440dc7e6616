import { hasPassed } from '../contracts/receipt-ending.ts';
import type { Results } from '../contracts/results-schema.ts';
import { NOT_BLOCKING_CLASS } from '../contracts/standing.ts';
import { oldTestsFault } from './old-tests.ts';

/** What results come to. `TESTS_CHANGED`: the old tests hold only because the intent lets some of them change. */
export function testStatusOf({ findings, facts, failed_setup }: Results) {
  const checks = facts?.checks ?? [];
  const hasFailed =
    failed_setup !== undefined ||
    findings.some((finding) => finding.class !== NOT_BLOCKING_CLASS) ||
    checks.some((check) => check.head.altered || (check.blocking && (!hasPassed(check.head) || oldTestsFault(check))));
  if (hasFailed) return 'TESTS_FAIL';
  if (!checks.some(({ blocking }) => blocking)) return 'NOT_TESTED';
  return checks.some(({ tests }) => tests?.unlisted_tests) ? 'TESTS_CHANGED' : 'TESTS_HOLD';
}
