// Plan: an intent with no criteria gets a proposal, which only the user can accept.
import { ANSWER_SCHEMAS } from '../contracts/agent-protocol.ts';
import { utf8 } from '../encoding/bytes.ts';
import { ownError } from '../errors.ts';
import { usableAnswer, type Usable } from './answer.ts';
import type { LoopOptions, RunCallbacks, Subject } from './callbacks.ts';
import { briefOf, readTask, requireCriteria, type FixedIntent } from './fixed-intent.ts';
import { newContextId, startLoop, type Loop } from './loop.ts';
import { outcomeOf, stopFor, type LoopOutcome, type Stop } from './outcome.ts';
import { refuseBreaches } from './run.ts';

export interface PlanCallbacks<Change extends Subject = Subject> extends Pick<
  RunCallbacks<Change>,
  'capture' | 'launch' | 'record' | 'authorBrief'
> {
  /** Shows the proposal to the user, and resolves to whether they accept it. */
  accept(proposal: FixedIntent): Promise<boolean>;
}

async function readProposal(text: string): Promise<Usable<FixedIntent>> {
  try {
    const proposal = await readTask(utf8(text), 'Its proposal');
    requireCriteria(proposal, 'Its proposal');
    return { answer: proposal };
  } catch (error) {
    return { failure: `gave no usable intent. ${ownError(error).message}` };
  }
}

/** The fence keeps the request's own headings and lists from being read as the proposal's. */
function withRequest(proposal: string, { bytes }: FixedIntent): string {
  const request = new TextDecoder().decode(bytes).trimEnd();
  let fence = '```';
  while (request.includes(fence)) fence += '`';
  return `${proposal.trimEnd()}\n\n# Request\n\nWhatever else this asks for counts too.\n\n${fence}text\n${request}\n${fence}\n`;
}

async function propose({ intent, history, callbacks }: Loop<PlanCallbacks>): Promise<Usable<FixedIntent>> {
  const subject = await callbacks.capture(intent);
  refuseBreaches(subject?.outsideScope ?? []);
  const brief = { ...briefOf(intent, subject), ...(await callbacks.authorBrief?.(intent)) };
  const contextId = newContextId('plan');
  const result = await callbacks.launch({ role: 'plan', round: 0, contextId, task: intent, brief, subject });
  const plan = usableAnswer(result, ANSWER_SCHEMAS.plan);
  if ('failure' in plan) return plan;
  const text = withRequest(plan.answer.intent, intent);
  const proposal = await readProposal(text);
  if ('answer' in proposal) await history.record({ type: 'planned', proposal: text });
  return proposal;
}

/**
 * Resolves to the intent to run, or to the outcome of a run that stops here. One with criteria is never planned. A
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
  options: LoopOptions,
  callbacks: PlanCallbacks<Change>,
): Promise<FixedIntent | LoopOutcome<Change>> {
  const loop = startLoop(options, callbacks);
  const { intent, history, signal } = loop;
  if (intent.criteria.length > 0) return intent;
  const saved = history.proposal;
  const proposal = await (saved === undefined ? propose(loop) : readProposal(saved));
  if ('answer' in proposal && !signal?.aborted && (await callbacks.accept(proposal.answer))) return proposal.answer;

  const detail = 'failure' in proposal ? `The planner ${proposal.failure}` : 'The proposal has not been accepted.';
  const stop: Stop = signal?.aborted ? stopFor(signal) : { stopReason: 'not_planned', detail };
  await history.record({ type: 'stopped', reason: stop.stopReason, outsideScope: [] });
  return outcomeOf(loop, stop, signal?.aborted ? await callbacks.capture(intent) : undefined);
}
