// Runs checks on mixtures of the head's and the base's files. Checks share each run, so that `setup` runs once for it.
import { remember } from '../collections.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import type { CheckRun, CleanCheckout, Subject, Trial, TrialResult } from './callbacks.ts';

/** How one check did in one trial. Where `setup` failed, the run is that command's. */
export type TrialRun = CheckRun & { hasSetupFailed?: boolean; wasKept?: boolean };

export class Trials<Change extends Subject> {
  readonly #run: (trial: Trial, checks: readonly CheckSetting[]) => Promise<TrialResult>;
  readonly #results = new Map<string, Promise<TrialResult>>();

  constructor(checkout: CleanCheckout<Change>, subject: Change) {
    this.#run = (trial, checks) => checkout.run(subject, trial, checks);
  }

  /** `check` is one of `checks`, which all run. A trial is made only once, and its repeat only once. */
  async run(trial: Trial, checks: readonly CheckSetting[], check: CheckSetting): Promise<TrialRun> {
    const key = JSON.stringify([trial, checks.map(({ id }) => id)]);
    const result = await remember(this.#results, key, () => this.#run(trial, checks));
    if (result.kind === 'setup-failed') return { ...result.run, hasSetupFailed: true };
    return { ...(result.runs[checks.indexOf(check)] as CheckRun), wasKept: result.wasKept };
  }
}
