// Makes the further runs of each test check: on the base, the old tests on the new code, and the new tests on the old code.
import { remember } from '../collections.ts';
import type { FurtherRuns } from '../contracts/facts-schema.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import { ranIn, whyNotHolding } from '../experiment/old-tests.ts';
import { isTestCheck, mayRunTests } from '../experiment/test-files.ts';
import { brokenTests, newFailingTests } from '../experiment/test-summary.ts';
import { isRunnerSettings } from '../experiment/test-parts.ts';
import type { CheckRun, CleanCheckout, Subject, Trial, TrialResult } from './callbacks.ts';
import type { ChangedTests } from './changed-tests.ts';
import { runFactsOf } from './test-results.ts';

/** How one check did in one trial. Where `setup` failed, the run is that command's. */
type TrialRun = CheckRun & { hasSetupFailed?: boolean; wasKept?: boolean };

/** `check` is one of `checks`, which all run. */
export type RunTrial = (trial: Trial, checks: readonly CheckSetting[], check: CheckSetting) => Promise<TrialRun>;

/** Checks share each trial, so that `setup` runs once for it. It is made only once, and its repeat only once. */
export function trialRunner(checkout: CleanCheckout, subject: Subject): RunTrial {
  const results = new Map<string, Promise<TrialResult>>();
  return async (trial, checks, check) => {
    const key = JSON.stringify([trial, checks.map(({ id }) => id)]);
    const result = await remember(results, key, () => checkout.run(subject, trial, checks));
    if (result.kind === 'setup-failed') return { ...result.run, hasSetupFailed: true };
    return { ...(result.runs[checks.indexOf(check)] as CheckRun), wasKept: result.wasKept };
  };
}

interface TestCheck {
  check: CheckSetting;
  head: CheckRun;
  base: TrialRun;
  /** What the run of its old tests puts back. */
  putBack: string[];
}

export interface Compared {
  runs: FurtherRuns;
  /** The run that decided, if the old tests do not hold. */
  refusedRun?: CheckRun;
}

/** A check's further runs, of which only the base's has been made. */
export const onlyBase = (base: TrialRun): FurtherRuns => ({
  put_back: [],
  base: runFactsOf(base),
  old_tests: null,
  old_code: null,
});

export function oldTestRuns(
  runTrial: RunTrial,
  heads: Map<CheckSetting, CheckRun>,
  changed: ChangedTests,
  withGivenTests: boolean,
) {
  const testChecks: TestCheck[] = [];
  /** The checks that may prove to run tests. Those that do not may build what the others need. */
  const candidates = [...heads.keys()].filter(mayRunTests);

  function runBase(check: CheckSetting, isRepeat = false) {
    return runTrial({ purpose: 'base', withGivenTests, isRepeat }, candidates, check);
  }

  /** One trial serves every test check that `pathsOf` gives a path, after the checks that come before and run no tests. */
  function runMixed(
    purpose: 'old-tests' | 'old-code',
    check: CheckSetting,
    pathsOf: (each: TestCheck) => string[],
    isRepeat = false,
  ) {
    const affected = testChecks.filter((each) => pathsOf(each).length > 0);
    const isAmong = (some: TestCheck[], one: CheckSetting) => some.some((each) => each.check === one);
    const last = candidates.findLastIndex((each) => isAmong(affected, each));
    const checks = candidates
      .slice(0, last + 1)
      .filter((each) => isAmong(affected, each) || !isAmong(testChecks, each));
    const paths = [...new Set(affected.flatMap(pathsOf))];
    return runTrial({ purpose, paths, withGivenTests, isRepeat }, checks, check);
  }

  /** `repeat` is the place, in order, of the one run that is to be made again. */
  async function attempt(own: TestCheck, repeat?: number): Promise<Compared & { made: number }> {
    const { check, head, base, putBack } = own;
    const made: TrialRun[] = [];
    const runWith = async (pathsOf: (each: TestCheck) => string[]) => {
      if (pathsOf(own).length === 0) return undefined;
      made.push(await runMixed('old-tests', check, pathsOf, repeat === made.length));
      return made.at(-1);
    };
    const holds = (runs: FurtherRuns) => whyNotHolding(runFactsOf(head), runs) === undefined;

    // A missed threshold stops the rest of `a && b`, which must then be tried with the new tests there.
    const withPartialRuns = async (runs: FurtherRuns, run: TrialRun | undefined, paths: string[]) => {
      const partial_runs: FurtherRuns['partial_runs'] = [];
      for (const { paths: put_back, lostLines } of run && !hasPassed(run) ? changed.partsOf(paths) : []) {
        if (!holds({ ...runs, partial_runs })) break;
        const partial =
          put_back.length === paths.length ? run : await runWith((each) => (each === own ? put_back : []));
        partial_runs.push({ put_back, lost_lines: lostLines, run: runFactsOf(partial ?? head) });
      }
      return partial_runs.length > 0 ? { ...runs, partial_runs } : runs;
    };

    const old = await runWith((each) => each.putBack);
    const first = { ...onlyBase(base), put_back: putBack, old_tests: old ? runFactsOf(old) : null };
    let runs = await withPartialRuns(first, old, putBack);
    if (holds(runs)) return { runs, made: made.length };

    let deciding = made.at(-1) ?? head;
    if (changed.isListedChanged) {
      const unlistedOf = (each: TestCheck) => each.putBack.filter((path) => !changed.isAllowed(path));
      const run = await runWith(unlistedOf);
      const unlisted_tests = {
        put_back: unlistedOf(own),
        run: run ? runFactsOf(run) : null,
        settings_listed: changed.areSettingsListed,
      };
      runs = await withPartialRuns({ ...first, unlisted_tests }, run, unlistedOf(own));
      deciding = (run && made.at(-1)) ?? head;
    }
    const refusedRun = holds(runs) ? undefined : deciding;
    // Where the intent's list lets them hold, the reviewer is told what the change breaks on purpose.
    const broken = brokenTests((refusedRun ?? old ?? head).names, base.names, head.names);
    return { runs: { ...runs, ...(broken && { broken }) }, refusedRun, made: made.length };
  }

  /** Before it refuses, it makes sure that a kept base is not out of date, and that the deciding run is not flaky. */
  async function compare(own: TestCheck): Promise<Compared> {
    let result = await attempt(own);
    if (result.refusedRun && own.base.wasKept) {
      own.base = await runBase(own.check, true);
      result = await attempt(own);
    }
    if (!result.refusedRun || result.refusedRun === own.head) return result;
    const again = await attempt(own, result.made - 1);
    return again.refusedRun ? result : { runs: { ...again.runs, flaky: true } };
  }

  return {
    /** Runs the base and the old tests, and resolves to what they showed for each test check. */
    async runOldTests(): Promise<Map<CheckSetting, Compared>> {
      for (const check of candidates) {
        const [head, base] = [heads.get(check) as CheckRun, await runBase(check)];
        if (!isTestCheck(check, (head.counts ?? runFactsOf(base).counts) !== null)) continue;
        const hadTests = ranIn(runFactsOf(base)) > 0 || changed.hadTestFile(check);
        testChecks.push({ check, head, base, putBack: hadTests ? changed.of(check) : [] });
      }
      const results = new Map<CheckSetting, Compared>();
      for (const each of testChecks) results.set(each.check, await compare(each));
      return results;
    },

    /** The run of the head's tests on the old code, where both changed. */
    async runOldCode(check: CheckSetting): Promise<Partial<FurtherRuns>> {
      const testsOf = (each: TestCheck) =>
        changed.of(each.check).every(isRunnerSettings) ? [] : changed.of(each.check);
      const own = testChecks.find((each) => each.check === check);
      if (!own || testsOf(own).length === 0 || !changed.hasCodeChanged(testChecks.map((each) => each.check))) return {};
      const run = await runMixed('old-code', check, testsOf);
      const new_failing = newFailingTests(run.names, own.base.names, own.head.names);
      return { old_code: runFactsOf(run), ...(new_failing && { new_failing }) };
    },
  };
}
