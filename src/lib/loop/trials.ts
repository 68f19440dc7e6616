// The further runs of each test check: on the base, the old tests on the new code, and the new tests on the old code.
import type { Facts, RunFacts } from '../contracts/facts-schema.ts';
import { pathMatcher } from '../contracts/pattern.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import { isTestCheck, testFileMatcher } from '../experiment/test-files.ts';
import type { CheckRun, CleanCheckout, Subject, Trial } from './callbacks.ts';
import type { RanCheck } from './checks.ts';
import { listedTests, type FixedIntent } from './fixed-intent.ts';
import { SecondTries } from './second-tries.ts';
import type { TestRuns, TrialRun } from './test-results.ts';

export type TestRunsByCheck = Map<CheckSetting, TestRuns>;

export function runFactsOf(run: CheckRun & { hasSetupFailed?: boolean }): RunFacts {
  const { exit_code, signal, timed_out, hasSetupFailed = false, altered, counts } = run;
  return {
    setup_failed: hasSetupFailed,
    exit_code,
    signal,
    timed_out,
    altered: altered !== undefined,
    counts: hasSetupFailed ? null : (counts ?? null),
  };
}

export const testChecksAmong = (checks: readonly Pick<RanCheck, 'check' | 'run'>[]) =>
  checks.filter(({ check, run }) => isTestCheck(check, run.counts !== undefined)).map(({ check }) => check);

/** A runner reads the settings in its own folder, below it and above it. */
function mayRead({ cwd = '.' }: CheckSetting, path: string): boolean {
  return cwd === '.' || path.startsWith(`${cwd}/`) || `${cwd}/`.startsWith(path.replace(/[^/]*$/, ''));
}

export class Trials<Change extends Subject> {
  readonly #checkout: CleanCheckout<Change>;
  readonly #subject: Change;
  readonly #checks: CheckSetting[];
  readonly #heads: Map<CheckSetting, CheckRun>;
  /** The other checks that come before a test check, once the tests have proved to need them. */
  #builds: CheckSetting[] = [];

  constructor(checkout: CleanCheckout<Change>, subject: Change, checks: readonly Pick<RanCheck, 'check' | 'run'>[]) {
    this.#checkout = checkout;
    this.#subject = subject;
    this.#checks = testChecksAmong(checks);
    this.#heads = new Map(checks.map(({ check, run }) => [check, run]));
  }

  /** The checks share one checkout, so that `setup` runs once for each trial. */
  async #run(trial: Trial, checks: readonly CheckSetting[]): Promise<Map<CheckSetting, TrialRun>> {
    if (checks.length === 0) return new Map();
    const result = await this.#checkout.run(this.#subject, { builds: this.#builds, ...trial }, checks);
    const runAt = (at: number): TrialRun =>
      result.kind === 'ran'
        ? { ...(result.runs[at] as CheckRun), hasSetupFailed: false }
        : { ...result.run, hasSetupFailed: true };
    return new Map(checks.map((check, at) => [check, runAt(at)]));
  }

  /** Tests that fail on the base may need what an earlier check builds. Unless they prove not to, every trial has it. */
  async #runBase(): Promise<Map<CheckSetting, TrialRun>> {
    const bases = await this.#run({ purpose: 'base' }, this.#checks);
    const failed = [...bases].filter(([, run]) => !run.hasSetupFailed && !hasPassed(run)).map(([check]) => check);
    const all = [...this.#heads.keys()];
    const lastFailed = all.findLastIndex((check) => failed.includes(check));
    const builds = all.filter((check, at) => at < lastFailed && !bases.has(check));
    if (builds.length === 0) return bases;

    const built = await this.#run({ purpose: 'base', builds }, this.#checks);
    const passesAsMany = (check: CheckSetting) => {
      const passed = bases.get(check)?.counts?.passed;
      return passed && passed === built.get(check)?.counts?.passed;
    };
    if (failed.every(passesAsMany)) return bases;
    this.#builds = builds;
    return built;
  }

  /** Runs the base, and then the head with the tests put back that the intent does not let change. */
  async runOldTests(intent: FixedIntent, facts: Pick<Facts, 'files' | 'given_tests'>): Promise<TestRunsByCheck> {
    if (this.#checks.length === 0) return new Map();
    const { before, changed, settings = [] } = await this.#checkout.compare(this.#subject);
    const isListed = pathMatcher(listedTests(intent));
    const toPutBack = (check: CheckSetting) => {
      const isTestFile = testFileMatcher([check]);
      const paths = changed.filter((path) => isTestFile(path) && !isListed(path));
      return paths.length > 0 && before.some(isTestFile) ? paths : [];
    };
    const affected = this.#checks.filter((check) => toPutBack(check).length > 0);
    const paths = [...new Set(affected.flatMap(toPutBack))];

    const bases = await this.#runBase();
    const oldTests = await this.#run({ purpose: 'old-tests', paths }, affected);

    const runs: TestRunsByCheck = new Map();
    for (const [check, base] of bases) {
      const isTestFile = testFileMatcher([check]);
      const isSettings = (path: string) => mayRead(check, path) && !isListed(path) && !isTestFile(path);
      const tries = new SecondTries({
        ...facts,
        head: runFactsOf(this.#heads.get(check) as CheckRun),
        base: runFactsOf(base),
        settings: before.some(isTestFile) ? settings.filter(isSettings) : [],
        listed: changed.filter((path) => isTestFile(path) && isListed(path)),
        run: async (paths, without) =>
          (await this.#run({ purpose: 'old-tests', paths, without }, [check])).get(check) as TrialRun,
        factsOf: runFactsOf,
      });
      const { putBack, run } = await tries.decide({ putBack: toPutBack(check), run: oldTests.get(check) });
      runs.set(check, { putBack, base, oldTests: run });
    }
    return runs;
  }

  /** Adds the run of the head's tests on the old code, where both changed. `isExempt` says which paths are no code. */
  async withOldCode(runs: TestRunsByCheck, isExempt: (path: string) => boolean): Promise<TestRunsByCheck> {
    const { changedPaths } = this.#subject;
    const isTestFile = testFileMatcher(this.#checks);
    if (changedPaths.every((path) => isTestFile(path) || isExempt(path))) return runs;
    const affected = this.#checks.filter((check) => changedPaths.some(testFileMatcher([check])));
    const oldCode = await this.#run({ purpose: 'old-code', paths: changedPaths.filter(isTestFile) }, affected);
    return new Map(Array.from(runs, ([check, each]) => [check, { ...each, oldCode: oldCode.get(check) }]));
  }
}
