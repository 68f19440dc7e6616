// Whether the old tests hold on the new code. `validate`, the verifier and the gate all decide it here, from the facts.
import type { CheckFactsEntry, Facts, RunFacts } from '../contracts/facts-schema.ts';
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import { amount, count } from '../wording.ts';

type Files = Facts['files'];

export const passedIn = ({ counts }: RunFacts) => counts?.passed ?? 0;

/** The tests that passed or failed. */
export const ranIn = (run: RunFacts) => passedIn(run) + (run.counts?.failed ?? 0);

/** The check failed though none of its counted tests did: by a coverage threshold, or a part that prints no count. */
export const hasUncountedFailure = (run: RunFacts) => run.counts?.failed === 0 && !hasPassed(run);

/** Those of the paths from which the change may have taken something. `given` are the facts' `given_tests`. */
export function rewrittenAmong(paths: readonly string[], files: Files, given: readonly string[]): string[] {
  const onlyGrew = files.filter(({ change, removed }) => change === 'added' || removed === 0).map(({ path }) => path);
  const intact = new Set(onlyGrew);
  for (const path of given) intact.delete(path);
  return paths.filter((path) => !intact.has(path));
}

function shortOfBase(run: RunFacts, base: RunFacts, listed: Files): string | undefined {
  // Leave to change some tests is no leave to switch the runner off.
  const isSwitchedOff = base.counts !== null && run.counts === null && listed.every(({ kind }) => kind === 'test');
  if (base.counts === null || (listed.length > 0 && !isSwitchedOff)) {
    const isCounted = base.counts !== null && passedIn(run) > 0;
    return hasPassed(run) || isCounted ? undefined : `the check ${describeEnding(run)}`;
  }
  if (passedIn(run) >= ranIn(base)) return undefined;
  const now = run.counts ? `only ${amount(run.counts.passed)} passed` : 'the check reported none';
  return `the base has ${count(ranIn(base), 'test')}, and ${now}`;
}

/** Why the check's old tests do not hold, as a clause. Undefined if they do, or if it has no test runs. */
export function oldTestsFault(
  { head, tests }: Pick<CheckFactsEntry, 'head' | 'tests'>,
  files: Files,
  given: readonly string[],
): string | undefined {
  if (!tests) return undefined;
  const run = tests.old_tests ?? head;
  if (run.setup_failed) return '`setup` failed';
  if (run.timed_out) return 'the check timed out';
  // A runner that renews its snapshots would otherwise pass whatever was put back.
  if (run.altered) return 'the check rewrote files that Git does not ignore';
  if (run.counts?.failed) return `${amount(run.counts.failed)} failed and ${amount(run.counts.passed)} passed`;

  const listed = files.filter((file) => file.listed);
  const shortfall = shortOfBase(run, tests.base, listed);
  if (shortfall) return shortfall;
  if (passedIn(head) < passedIn(run)) {
    return `${amount(passedIn(run))} passed, and the change’s own tests pass only ${amount(passedIn(head))}`;
  }

  // A coverage threshold fails for want of the new tests. Otherwise what failed is something that the change rewrote.
  const lacksNewTests = listed.length === 0 && passedIn(head) > passedIn(run);
  const isRewritten = rewrittenAmong(tests.put_back, files, given).length > 0;
  if (!hasUncountedFailure(run) || lacksNewTests || !isRewritten) return undefined;
  return `no counted test failed, but the check ${describeEnding(run)}`;
}

/** What to add to an intent so that these paths may change. */
export function linesToAllow(paths: readonly string[]): string {
  // A backtick or a line break would end the path early, so a wildcard stands for it.
  const lines = paths.map((path) => `- \`${path.replace(/[`\r\n]/g, '?')}\``);
  return ['## Tests that may change', '', ...lines].join('\n');
}
