// What testing a change gives. It is plain data, so testing and judging can run on different machines.
import type { CheckRun } from './callbacks.ts';

/** How one check did in one trial. Where `setup` failed, the run is that command's. */
export type TrialRun = CheckRun & { hasSetupFailed: boolean };

export interface TestRuns {
  putBack: string[];
  base: TrialRun;
  oldTests?: TrialRun;
  oldCode?: TrialRun;
}

export interface TestedCheck {
  /** Its run on the change. */
  run: CheckRun;
  /** Its further runs, if it is a test check. */
  tests?: TestRuns;
}

export interface TestResults {
  isInPlace: boolean;
  /** The command of `setup` that failed or altered the files. No check has run then. */
  failedSetup?: CheckRun;
  /** In the order of the subject's checks. */
  checks: TestedCheck[];
}
