// The first half of validating: runs the checks, and then the old tests. It asks no agent and stores no verdict.
import { hasPassed } from '../contracts/receipt-ending.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import { mayRunTests } from '../experiment/test-files.ts';
import { failingTests } from '../experiment/test-summary.ts';
import type { CheckRun, Subject, TrialResult } from './callbacks.ts';
import { changedTestsIn } from './changed-tests.ts';
import type { Tester } from './loop.ts';
import { oldTestRuns, onlyBase, trialRunner, type Compared, type RunTrial } from './old-test-runs.ts';
import type { TestedCheck, TestResults } from './test-results.ts';

async function runInPlace({ callbacks, signal }: Tester, subject: Subject) {
  const runs: CheckRun[] = [];
  for (const check of subject.checks) {
    signal?.throwIfAborted();
    const run = await callbacks.runCheck(check, subject);
    signal?.throwIfAborted();
    runs.push(run.altered || (await callbacks.isUnchanged(subject)) ? run : { ...run, altered: [] });
  }
  return { kind: 'ran', runs } satisfies TrialResult;
}

/** A check that fails is run on the base too, so that the change is not blamed for a failure that was there before. */
async function withBaseOfFailed(runTrial: RunTrial, heads: Map<CheckSetting, CheckRun>) {
  const hasFailed = (check: CheckSetting) => check.blocking && !hasPassed(heads.get(check) as CheckRun);
  const all = [...heads.keys()];
  const checks = all
    .slice(0, all.findLastIndex(hasFailed) + 1)
    .filter((check) => hasFailed(check) || mayRunTests(check));
  const tested: TestedCheck[] = [];
  for (const [check, run] of heads) {
    const base = hasFailed(check) && (await runTrial({ purpose: 'base' }, checks, check));
    const broken = base && failingTests(run.names, base.names);
    const tests = base && { ...onlyBase(base), ...(broken && { broken }) };
    tested.push({ run, tests: tests || null });
  }
  return tested;
}

export async function testChange(loop: Tester, subject: Subject): Promise<TestResults> {
  const { intent, callbacks } = loop;
  const { checkout } = callbacks;
  const isInPlace = checkout === undefined;
  if (subject.checks.length === 0) return { isInPlace, checks: [] };
  const head = await (checkout?.run(subject, { purpose: 'head' }, subject.checks) ?? runInPlace(loop, subject));
  if (head.kind === 'setup-failed') return { isInPlace, failedSetup: head.run, checks: [] };

  const isSettled = subject.outsideScope.length > 0 || head.runs.some(({ altered }) => altered);
  if (!checkout || !callbacks.measure || isSettled)
    return { isInPlace, checks: head.runs.map((run) => ({ run, tests: null })) };
  const heads = new Map(subject.checks.map((check, at) => [check, head.runs[at] as CheckRun]));
  const runTrial = trialRunner(checkout, subject);
  if ([...heads].some(([check, run]) => check.blocking && !hasPassed(run))) {
    return { isInPlace, checks: await withBaseOfFailed(runTrial, heads) };
  }

  const measured = await callbacks.measure(subject);
  const runsAgainst = async (withGivenTests: boolean) => {
    const changed = await changedTestsIn(
      await checkout.compare(subject, withGivenTests),
      intent,
      measured,
      withGivenTests,
    );
    return oldTestRuns(runTrial, heads, changed, withGivenTests);
  };
  const doHold = (results?: Map<CheckSetting, Compared>) =>
    ![...(results?.values() ?? [])].some(({ refusedRun }) => refusedRun);
  const againstBase = await runsAgainst(false);
  const old = await againstBase.runOldTests();
  // In a run, the implementer is also held to the tests that the user wrote first.
  const given =
    doHold(old) && measured.given_tests.length > 0 ? await (await runsAgainst(true)).runOldTests() : undefined;

  const checks: TestedCheck[] = [];
  for (const [check, run] of heads) {
    const [own, ownGiven] = [old.get(check), given?.get(check)];
    const onOldCode = doHold(old) && doHold(given) ? await againstBase.runOldCode(check) : {};
    const refusedRun = own?.refusedRun ?? ownGiven?.refusedRun;
    checks.push({ run, tests: own ? { ...own.runs, ...onOldCode } : null, given: ownGiven?.runs, refusedRun });
  }
  return { isInPlace, checks };
}
