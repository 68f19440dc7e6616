// Whether the old tests hold on the new code. `validate`, the verifier and the gate all decide it here, from the facts.
import type { CheckFactsEntry, FurtherRuns, RunFacts } from '../contracts/facts-schema.ts';
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import type { Results } from '../contracts/results-schema.ts';
import { NOT_BLOCKING_CLASS } from '../contracts/standing.ts';
import { parentOf } from '../paths.ts';
import { amount, count, someQuoted } from '../wording.ts';

export const passedIn = ({ counts }: RunFacts) => counts?.passed ?? 0;

/** The tests that passed or failed. */
export const ranIn = (run: RunFacts) => passedIn(run) + (run.counts?.failed ?? 0);

/** Why a run is not sound, as a clause. Undefined if it is. */
function whyUnsound(run: RunFacts, head: RunFacts): string | undefined {
  if (run.setup_failed) return '`setup` failed';
  if (run.counts?.failed) return `${amount(run.counts.failed)} failed and ${amount(run.counts.passed)} passed`;
  if (!hasPassed(run) && (!run.missed_threshold || run.timed_out)) return `the check ${describeEnding(run)}`;
  // A runner that renews its snapshots would otherwise pass whatever was put back.
  if (run.altered) return 'the check rewrote files that Git does not ignore';
  if (passedIn(run) <= passedIn(head)) return undefined;
  return `${amount(passedIn(run))} passed, and the change’s own tests pass only ${amount(passedIn(head))}`;
}

function whyTooFew(run: RunFacts, base: RunFacts): string | undefined {
  if (passedIn(run) >= ranIn(base)) return undefined;
  const now = run.counts ? `only ${amount(run.counts.passed)} passed` : (run.report_fault ?? 'the check reported none');
  return `the base has ${count(ranIn(base), 'test')}, and ${now}`;
}

function whyPartFails({ partial_runs = [] }: FurtherRuns, head: RunFacts): string | undefined {
  for (const { put_back, lost_lines, run } of partial_runs) {
    // A new test may need a helper that a file has gained, so there only a part with no count tells against the change.
    const fault = !lost_lines && run.counts?.failed ? undefined : whyUnsound(run, head);
    if (fault) return `with only ${someQuoted(put_back)} put back, ${fault}`;
  }
  return undefined;
}

/** Why the old tests do not hold, as a clause. Undefined if they do. */
export function whyNotHolding(head: RunFacts, tests: FurtherRuns): string | undefined {
  const { base, old_tests, unlisted_tests: unlisted } = tests;
  const run = (unlisted ? unlisted.run : old_tests) ?? head;
  // An intent that lets some tests change does not let the runner be switched off.
  const mayPassFewer = unlisted && (run.counts !== null || unlisted.settings_listed);
  return whyUnsound(run, head) ?? (mayPassFewer ? undefined : whyTooFew(run, base)) ?? whyPartFails(tests, head);
}

/** The check's further runs in which the old tests do not hold, and why. Undefined where they do, or were not run. */
export function oldTestsFault({ head, tests, given }: Pick<CheckFactsEntry, 'head' | 'tests' | 'given'>) {
  for (const runs of [tests, given]) {
    const why = runs && whyNotHolding(head, runs);
    if (why) return { runs, why };
  }
  return undefined;
}

const MOST_LINES = 50;

/** What to add to an intent so that these paths may change. Where they are many, their folders stand for them. */
export function linesToAllow(paths: readonly string[]): string {
  const folders = [...new Set(paths.map((path) => parentOf(path) || path))];
  if (paths.length > MOST_LINES && paths.some(parentOf)) return linesToAllow(folders);
  // A backtick or a line break would end the path early, and a space at its end would be dropped.
  const lines = paths.map((path) => `- \`${path.replace(/[`\r\n]|^[\s!]|\s$|(?<=[!@+*?])\(/g, '?')}\``);
  return ['## Tests that may change', '', ...lines].join('\n');
}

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
