// The first half of validating: runs the checks, and then the old tests. It asks no agent and stores no verdict.
import { hasPassed } from '../contracts/receipt-ending.ts';
import { oldTestsFault } from '../experiment/old-tests.ts';
import type { CheckRun, Subject, TrialResult } from './callbacks.ts';
import { describeFiles, describeRuns } from './facts.ts';
import type { Loop } from './loop.ts';
import type { TestResults } from './test-results.ts';
import { Trials } from './trials.ts';

async function runInPlace<Change extends Subject>({ callbacks, signal }: Loop<Change>, subject: Change) {
  const runs: CheckRun[] = [];
  for (const check of subject.checks) {
    signal?.throwIfAborted();
    const run = await callbacks.runCheck(check, subject);
    signal?.throwIfAborted();
    runs.push(run.altered || (await callbacks.isUnchanged(subject)) ? run : { ...run, altered: [] });
  }
  return { kind: 'ran', runs } satisfies TrialResult;
}

export async function testChange<Change extends Subject>(loop: Loop<Change>, subject: Change): Promise<TestResults> {
  const { intent, callbacks } = loop;
  const { checkout } = callbacks;
  const isInPlace = checkout === undefined;
  if (subject.checks.length === 0) return { isInPlace, checks: [] };
  const head = await (checkout?.run(subject, { purpose: 'head' }, subject.checks) ?? runInPlace(loop, subject));
  if (head.kind === 'setup-failed') return { isInPlace, failedSetup: head.run, checks: [] };

  const checks = subject.checks.map((check, at) => ({ check, run: head.runs[at] as CheckRun }));
  const havePassed = checks.every(({ check, run }) => !run.altered && (hasPassed(run) || !check.blocking));
  if (!checkout || !callbacks.measure || !havePassed || subject.outsideScope.length > 0) return { isInPlace, checks };

  const { files: measured, given_tests } = await callbacks.measure(subject);
  const { files } = describeFiles(measured, intent, checks);
  const trials = new Trials(checkout, subject, checks);
  let runs = await trials.runOldTests(intent, { files, given_tests });
  const doHold = checks.every(
    ({ check, run }) => !oldTestsFault(describeRuns({ run, tests: runs.get(check) }), files, given_tests),
  );
  const exempt = new Set(measured.filter(({ isExempt }) => isExempt).map(({ path }) => path));
  if (doHold) runs = await trials.withOldCode(runs, (path) => exempt.has(path));
  return { isInPlace, checks: checks.map(({ check, run }) => ({ run, tests: runs.get(check) })) };
}
