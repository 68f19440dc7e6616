import { isPass } from '../contracts/standing.ts';
import type { LoopOptions, Subject, ValidateCallbacks } from './callbacks.ts';
import { requireCriteria } from './fixed-intent.ts';
import { earlierWorkOn, judgeChange } from './judge.ts';
import { startLoop, unlessAborted } from './loop.ts';
import { alreadyJudged, outcomeOf, stopFor, type LoopOutcome, type Stop } from './outcome.ts';
import { testChange } from './test-change.ts';
import type { TestResults } from './test-results.ts';

export interface ValidateOptions<Change extends Subject = Subject> extends LoopOptions {
  subject: Change;
  /** Asks even if a validator has answered for these files. The new verdict cites a FAIL or NOT_PROVEN. */
  again?: boolean;
  /** What another machine found when it tested the change. With this, no check is run here. */
  tested?: TestResults;
}

const STOP_REASONS = { PASS: 'converged', FAIL: 'not_converged', NOT_PROVEN: 'not_proven' } as const;

/**
 * Validate: runs the subject's checks, asks the validator, and makes a verdict. Files that already have a validator's
 * FAIL or NOT_PROVEN, or a PASS that still stands, get that verdict again.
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
  options: ValidateOptions<Change>,
  callbacks: ValidateCallbacks<Change>,
): Promise<LoopOutcome<Change>> {
  const { subject, signal, again } = options;
  const loop = startLoop(options, callbacks);
  requireCriteria(loop.intent);
  const { settled } = await earlierWorkOn(loop, subject);
  // Results that were handed in may be newer than a PASS, and must be weighed.
  if (settled && !again && !(options.tested && isPass(settled.verdict))) {
    const result = settled.verdict.verdict;
    return outcomeOf(loop, { stopReason: STOP_REASONS[result], detail: alreadyJudged(settled) }, subject, settled);
  }
  const judging = Promise.resolve(options.tested ?? testChange(loop, subject)).then((results) =>
    judgeChange(loop, subject, results),
  );
  const judged = await unlessAborted(judging, signal);
  const result = judged?.verdict.verdict ?? 'NOT_PROVEN';
  const cut: Partial<Stop> = signal?.aborted && result === 'NOT_PROVEN' ? stopFor(signal) : {};
  const stopReason = cut.stopReason === 'cancelled' ? 'cancelled' : STOP_REASONS[result];
  return outcomeOf(loop, { stopReason, detail: cut.detail }, subject, judged);
}
