import type { LoopOptions, Subject, ValidateCallbacks } from './callbacks.ts';
import { History } from './history.ts';
import { judge } from './judge.ts';
import { outcomeOf, stopFor, type LoopOutcome, type Stop } from './outcome.ts';
import { requireCriteria } from './task.ts';

export interface ValidateOptions<Change extends Subject = Subject> extends LoopOptions {
  subject: Change;
  /** Asks even if a validator has failed these files. The new verdict cites that FAIL. */
  again?: boolean;
}

const STOP_REASONS = { PASS: 'converged', FAIL: 'not_converged', NOT_PROVEN: 'not_proven' } as const;

/**
 * Validate: runs the subject's checks, launches at most one validator, and makes a verdict. Files that a validator has
 * already failed get that FAIL again.
 *
 * @example
 * ```ts
 * import { validateSubject, type Subject, type Task, type ValidateCallbacks } from 'agentops-evidence';
 *
 * declare const task: Task, subject: Subject, callbacks: ValidateCallbacks;
 * const { status, judged } = await validateSubject({ task, subject }, callbacks);
 * ```
 */
export async function validateSubject<Change extends Subject>(
  { task, subject, history: events, signal, again }: ValidateOptions<Change>,
  callbacks: ValidateCallbacks<Change>,
): Promise<LoopOutcome<Change>> {
  requireCriteria(task);
  const history = new History(events, (event) => callbacks.record?.(event));
  const loop = { task, history, callbacks, signal };
  const failed = again ? undefined : history.standingFail(subject);
  if (failed) {
    const detail = 'A validator has already failed these exact files, so none was launched.';
    return outcomeOf(loop, { stopReason: 'not_converged', detail }, subject, failed);
  }
  const judged = await judge(loop, subject).catch((error: unknown) => {
    if (!signal?.aborted || error !== signal.reason) throw error;
  });
  const result = judged?.verdict.verdict ?? 'NOT_PROVEN';
  const cut: Partial<Stop> = signal?.aborted && result === 'NOT_PROVEN' ? stopFor(signal) : {};
  const stopReason = cut.stopReason === 'cancelled' ? 'cancelled' : STOP_REASONS[result];
  return outcomeOf(loop, { stopReason, detail: cut.detail }, subject, judged ?? undefined);
}
