// Plan: an intent with no criteria gets a proposal, which only the user can accept.
import { ANSWER_SCHEMAS } from '../contracts/agent-protocol.ts';
import { utf8 } from '../encoding/bytes.ts';
import { EvidenceError } from '../errors.ts';
import { usableAnswer } from './answer.ts';
import type { LoopOptions, RunCallbacks, Subject } from './callbacks.ts';
import { History } from './history.ts';
import { newContextId } from './judge.ts';
import { outcomeOf, stopFor, type LoopOutcome, type Stop } from './outcome.ts';
import { refuseBreaches } from './run.ts';
import { briefOf, readTask, requireCriteria, type Task } from './task.ts';

export interface PlanCallbacks<Change extends Subject = Subject> extends Pick<
  RunCallbacks<Change>,
  'capture' | 'launch' | 'record' | 'authorBrief'
> {
  /** Shows the proposal to the user, and resolves to whether they accept it. */
  accept(proposal: Task): Promise<boolean>;
}

/** The proposal, or the words for why it cannot be used. */
async function readProposal(text: string): Promise<Task | string> {
  try {
    const proposal = await readTask(utf8(text), 'Its proposal');
    requireCriteria(proposal, 'Its proposal');
    return proposal;
  } catch (error) {
    if (error instanceof EvidenceError) return `gave no usable intent. ${error.message}`;
    throw error;
  }
}

async function propose<Change extends Subject>(task: Task, history: History, callbacks: PlanCallbacks<Change>) {
  const subject = await callbacks.capture(task);
  refuseBreaches(subject?.outsideScope ?? []);
  const known = { ...briefOf(task), changed_paths: subject?.changedPaths ?? [], checks: [] };
  const brief = { ...known, ...(await callbacks.authorBrief?.(task)) };
  const result = await callbacks.launch({
    role: 'plan',
    round: 0,
    contextId: newContextId('plan'),
    task,
    brief,
    subject,
  });
  const answer = usableAnswer(result, ANSWER_SCHEMAS.plan);
  if (typeof answer === 'string') return answer;
  const proposal = await readProposal(answer.intent);
  if (typeof proposal !== 'string') await history.record({ type: 'planned', proposal: answer.intent });
  return proposal;
}

/**
 * Resolves to the task to run, or to the outcome of a run that stops here. A task with criteria is never planned. A
 * proposal in `history` is offered again, so that what the user accepts is what they were shown.
 *
 * @example
 * ```ts
 * import { planTask, type PlanCallbacks, type Task } from 'agentops-evidence';
 *
 * declare const task: Task, callbacks: PlanCallbacks;
 * const planned = await planTask({ task }, callbacks);
 * if ('status' in planned) console.log(planned.detail);
 * ```
 */
export async function planTask<Change extends Subject>(
  { task, history: events, signal }: LoopOptions,
  callbacks: PlanCallbacks<Change>,
): Promise<Task | LoopOutcome<Change>> {
  if (task.criteria.length > 0) return task;
  const history = new History(events, (event) => callbacks.record?.(event));
  const saved = history.proposal;
  const proposal = await (saved === undefined ? propose(task, history, callbacks) : readProposal(saved));
  if (typeof proposal !== 'string' && !signal?.aborted && (await callbacks.accept(proposal))) return proposal;

  const detail = typeof proposal === 'string' ? `The planner ${proposal}` : 'The proposal has not been accepted.';
  const stop: Stop = signal?.aborted ? stopFor(signal) : { stopReason: 'not_planned', detail };
  await history.record({ type: 'stopped', reason: stop.stopReason, outsideScope: [] });
  return outcomeOf({ task, history }, stop, signal?.aborted ? await callbacks.capture(task) : undefined);
}
