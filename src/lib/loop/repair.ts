// What a repair is told, and what only the user can mend.
import { deciderOf } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { linesToAllow } from '../experiment/old-tests.ts';
import { mayRunTests, testFileMatcher } from '../experiment/test-files.ts';
import type { Subject } from './callbacks.ts';
import { BY_VALIDATOR } from './claim.ts';
import { OLD_TESTS_CLASS, runtimeFinding, type Finding } from './runtime-findings.ts';

const NO_CHANGE = runtimeFinding('run.no-change', 'No file has been changed.');

/** The verdict's findings, and one for each thing that the validator held against the change without making one. */
export function findingsIn(judged: Verdict): Finding[] {
  const { findings, criteria, not_checked, verdict } = judged;
  if (deciderOf(judged) !== 'validator') return findings;
  const unmet = criteria.filter(({ result }) => result !== 'PASS');
  const more = [
    ...unmet
      .filter(({ id, reason }) => reason !== undefined || !findings.some(({ summary }) => summary.includes(id)))
      .map(({ id, result, reason = '' }) => ({
        id: `criterion.${id}`,
        summary: `${id} is ${result}. ${reason}`.trim(),
      })),
    ...not_checked
      .filter((text) => !unmet.some(({ id }) => id === text))
      .map((text, index) => ({ id: `not-checked.${index + 1}`, summary: `The validator could not verify: ${text}` })),
  ];
  if (findings.length + more.length === 0) {
    more.push({ id: 'validate.verdict', summary: `The validator answered ${verdict}, and gave no reason.` });
  }
  return [...findings, ...more.map((finding) => ({ ...finding, evidence_refs: [BY_VALIDATOR] }))];
}

/** `verdict` is the one on the files as they are, and undefined where nothing has changed. */
export const findingsToRepair = (verdict: Verdict | undefined) => (verdict ? findingsIn(verdict) : [NO_CHANGE]);

/** The test files that an implementer names in the words of a stall. */
export function testsNamedIn(stall: string, subject: Subject | undefined): string[] {
  const usual = { id: 'test', blocking: true };
  const isTestFile = testFileMatcher([usual, ...(subject?.checks.filter(mayRunTests) ?? [])]);
  const words = stall.match(/[\p{L}\p{N}_@./+-]+/gu) ?? [];
  const paths = words.map((word) => word.replace(/\.+$/, '').replace(/^\.\//, ''));
  return [...new Set(paths.filter((path) => /[./]/.test(path) && isTestFile(path)))];
}

const NOT_JUDGED_ADVICE =
  'If a criterion cannot be shown before a merge, such as someone’s approval, put it in the intent under a heading "Not judged".';

/** What the user may have to add to the intent. `testsAskedFor` are those that an implementer stalled over. */
export function adviceOnIntent(
  verdict: Verdict | undefined,
  testsAskedFor: readonly string[] = [],
): string | undefined {
  if (testsAskedFor.length > 0) {
    return `If those tests are meant to change, add these lines to the intent:\n\n${linesToAllow(testsAskedFor)}`;
  }
  if (!verdict) return undefined;
  const decider = deciderOf(verdict);
  if (decider === 'validator') return verdict.verdict === 'NOT_PROVEN' ? NOT_JUDGED_ADVICE : undefined;
  const oldTests = verdict.findings.filter((finding) => decider === 'runtime' && finding.class === OLD_TESTS_CLASS);
  return oldTests.map(({ summary }) => summary).join('\n\n') || undefined;
}
