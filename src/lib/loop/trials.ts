// Runs checks on mixtures of the head's and the base's files. Checks share each run, so that `setup` runs once for it.
import { remember } from '../collections.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import type { CheckRun, CleanCheckout, Subject, Trial, TrialResult } from './callbacks.ts';

/** How one check did in one trial. Where `setup` failed, the run is that command's. */
export type TrialRun = CheckRun & { hasSetupFailed?: boolean; wasKept?: boolean };

/** `check` is one of `checks`, which all run. */
export type RunTrial = (trial: Trial, checks: readonly CheckSetting[], check: CheckSetting) => Promise<TrialRun>;

/** A trial is made only once, and its repeat only once. */
export function trialRunner(checkout: CleanCheckout, subject: Subject): RunTrial {
  const results = new Map<string, Promise<TrialResult>>();
  return async (trial, checks, check) => {
    const key = JSON.stringify([trial, checks.map(({ id }) => id)]);
    const result = await remember(results, key, () => checkout.run(subject, trial, checks));
    if (result.kind === 'setup-failed') return { ...result.run, hasSetupFailed: true };
    return { ...(result.runs[checks.indexOf(check)] as CheckRun), wasKept: result.wasKept };
  };
}
