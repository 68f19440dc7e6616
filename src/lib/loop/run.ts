// The RPI loop: implement, validate, and repair within an allowance that no call renews.
import { ANSWER_SCHEMAS, type Brief } from '../contracts/agent-protocol.ts';
import { INTEGRITY_FINDING, isPass } from '../contracts/standing.ts';
import { isObject } from '../encoding/json-object.ts';
import { EvidenceError, invalidRequest } from '../errors.ts';
import { allOf, count, shorten, someQuoted } from '../wording.ts';
import { usableAnswer } from './answer.ts';
import { fingerprintOf, type AgentResult, type LoopOptions, type RunCallbacks, type Subject } from './callbacks.ts';
import type { Judged } from './events.ts';
import { briefOf, requireCriteria } from './fixed-intent.ts';
import { earlierWorkOn, judgeChange } from './judge.ts';
import { newContextId, startLoop, unlessAborted, type Loop } from './loop.ts';
import { alreadyJudged, outcomeOf, stopFor, type LoopOutcome, type Stop, type StopReason } from './outcome.ts';
import { adviceOnIntent, findingsToRepair, testsNamedIn } from './repair.ts';
import { testChange } from './test-change.ts';

export interface RunLoopOptions extends LoopOptions {
  /** How many repairs the intent may have in all, those in `history` included. */
  repairRounds: number;
}

export function refuseBreaches(paths: readonly string[]): void {
  if (paths.length === 0) return;
  const message = `Paths outside the write scope have already changed: ${someQuoted(paths, 20)}.`;
  const hint = 'Undo or stash those changes, ignore the files, or widen the intent’s write scope.';
  throw new EvidenceError('change.out-of-scope', message, { hint });
}

/** What follows a step of the run. */
type Next = 'repair' | { stall: string } | Stop;

const stop = (stopReason: StopReason, detail?: string): Stop => ({ stopReason, detail });
const isStop = (next: Next) => next !== 'repair' && 'stopReason' in next;

/** An implementer's reason to refuse or to stall. One in another form, such as `true`, still counts. */
function reasonIn(answer: unknown, key: 'refused' | 'stalled'): string | undefined {
  if (!isObject(answer) || !answer[key]) return undefined;
  return typeof answer[key] === 'string' ? answer[key] : shorten(JSON.stringify(answer), 2000);
}

async function repairLoop<Change extends Subject>(loop: Loop<RunCallbacks<Change>>, allowance: number) {
  const { intent, history, callbacks, signal } = loop;
  let current: Change | undefined;
  /** The verdict on `#current`. */
  let judged: Judged | undefined;
  /** The test files that the implementer asked to be allowed to change, in its last stall. */
  let testsAskedFor: string[] = [];

  async function capture(): Promise<Change | undefined> {
    judged = undefined;
    current = await callbacks.capture(intent);
    return current;
  }

  /** Files on which a validator has spoken are not put to another in the hope of a better answer. */
  async function judge(subject: Change): Promise<Next> {
    const { settled } = await earlierWorkOn(loop, subject);
    const round = history.lastAttempt?.round ?? 0;
    judged = settled ?? (await judgeChange(loop, subject, await testChange(loop, subject), round));
    const { verdict, decidedBy } = judged;
    if (isPass(verdict)) return stop('converged', settled && alreadyJudged(settled));
    signal?.throwIfAborted();
    if (decidedBy !== 'nobody') return 'repair';
    return stop('not_proven', verdict.findings.findLast(({ id }) => id === INTEGRITY_FINDING)?.summary);
  }

  /**
   * Counts a launch against its allowance, and resolves to its context id. It resolves to undefined, and counts nothing,
   * if runs in other working trees have spent the allowance meanwhile.
   */
  async function reserve(role: 'implement' | 'helper', round: number): Promise<string | undefined> {
    signal?.throwIfAborted();
    const contextId = newContextId(role);
    await history.record({ type: 'launched', role, round, contextId });
    const isOver = role === 'helper' ? history.helpersUsed > 1 : round > 0 && history.repairsUsed > allowance;
    if (!isOver) return contextId;
    await history.record({ type: 'released', contextId });
    return undefined;
  }

  function briefWith(more: Partial<Brief>): Omit<Brief, 'diff'> {
    const { verdict, checks = [], warnings = [] } = judged ?? {};
    return {
      ...briefOf(intent, current),
      checks,
      warnings,
      ...((history.lastAttempt ?? verdict) && { findings: findingsToRepair(verdict) }),
      ...more,
    };
  }

  async function implement(round: number): Promise<Next> {
    const { advice } = history;
    const brief = briefWith({ ...(advice && { advice }), ...(await callbacks.authorBrief?.(intent)) });
    const contextId = await reserve('implement', round);
    if (!contextId) return exhausted();
    const before = current;
    const result = await callbacks.launch({
      role: 'implement',
      round,
      contextId,
      task: intent,
      brief,
      subject: before,
    });

    const subject = await capture();
    const files = subject ? fingerprintOf(subject) : null;
    const isRepeat = subject !== undefined && history.hasSeen(subject);
    const wasInVain = 'failure' in result && files === (before ? fingerprintOf(before) : null);
    await history.record(wasInVain ? { type: 'released', contextId } : { type: 'implemented', files });
    signal?.throwIfAborted();
    return afterImplementer(result, isRepeat);
  }

  async function afterImplementer(result: AgentResult, isRepeat: boolean): Promise<Next> {
    if ('failure' in result) {
      return stop(result.timedOut ? 'timed_out' : 'agent_failed', `The implementer ${result.failure}`);
    }
    const [refused, stalled] = [reasonIn(result.answer, 'refused'), reasonIn(result.answer, 'stalled')];
    const words = refused ?? stalled;
    if (words) testsAskedFor = testsNamedIn(words, current);
    if (refused) return stop('refused', `The implementer refused: ${refused}`);

    const next = current ? await judge(current) : 'repair';
    const question = stalled && `The implementer asks: ${stalled}`;
    if (isStop(next)) return question ? stop(next.stopReason, [next.detail ?? [], question].flat().join(' ')) : next;
    if (question) return { stall: question };
    if (!current) return { stall: 'The implementer left no change.' };
    if (isRepeat) return { stall: 'The round left the files as an earlier round had them.' };
    const regressions = judged ? history.regressionsIn(judged) : [];
    return regressions.length > 0 ? { stall: `${allOf(regressions)} had been repaired, and failed again.` } : 'repair';
  }

  /** The first stall earns one helper. */
  async function consult(why: string): Promise<Next> {
    const used = stop('stalled', `${why} The one helper has been used.`);
    if (history.helpersUsed > 0) return used;
    if (history.repairsUsed >= allowance) return exhausted(why);
    const [round, brief] = [history.lastAttempt?.round ?? 0, briefWith({ stall: why })];
    const contextId = await reserve('helper', round);
    if (!contextId) return used;
    const result = await callbacks.launch({
      role: 'helper',
      round,
      contextId,
      task: intent,
      brief,
      subject: current,
    });
    if ('failure' in result) await history.record({ type: 'released', contextId });
    signal?.throwIfAborted();

    const help = usableAnswer(result, ANSWER_SCHEMAS.helper);
    if ('failure' in help) return stop('stalled', `${why} The helper ${help.failure}`);
    if (!help.answer.advice?.trim()) return stop('stalled', `${why} The helper had no advice.`);
    await history.record({ type: 'advised', advice: help.answer.advice });
    return 'repair';
  }

  function exhausted(why?: string): Next {
    const spent = `The allowance of ${count(allowance, 'repair')} is spent.`;
    return stop('repair_budget_exhausted', why ? `${why} ${spent}` : spent);
  }

  /** Work that is already here is judged before a repair is spent on it. */
  async function resume(): Promise<Next> {
    const subject = await capture();
    if (!subject) return 'repair';
    refuseBreaches(history.foreignBreaches(subject));
    const { pass, settled } = await earlierWorkOn(loop, subject);
    judged = settled;
    return (history.lastAttempt ?? pass) ? judge(subject) : 'repair';
  }

  async function advance(): Promise<Stop> {
    let next = await resume();
    while (!isStop(next)) {
      const round = history.lastAttempt ? history.repairsUsed + 1 : 0;
      if (next !== 'repair') next = await consult(next.stall);
      else next = round > allowance ? exhausted() : await implement(round);
    }
    return next;
  }

  const end = (await unlessAborted(advance(), signal)) ?? stopFor(signal);
  if (end.stopReason !== 'converged') {
    // A check, a validator or a helper may have written since the last capture.
    const subject = await capture();
    judged = subject && history.eventOf(history.earlierWorkOn(subject).refusal);
    end.advice = adviceOnIntent(judged?.verdict, testsAskedFor);
  }
  await history.record({ type: 'stopped', reason: end.stopReason, outsideScope: current?.outsideScope ?? [] });
  return outcomeOf(loop, end, current, judged);
}

/**
 * Implements, validates and repairs until a PASS or a stop. All that it remembers is in the events that it records, so
 * a later call with those as its `history` goes on from there.
 *
 * @example
 * ```ts
 * import { runLoop, type RunCallbacks, type Task } from 'agentops-evidence';
 *
 * declare const task: Task, callbacks: RunCallbacks;
 * const { status, stopReason, roundsUsed } = await runLoop({ task, repairRounds: 2 }, callbacks);
 * ```
 */
export async function runLoop<Change extends Subject>(
  options: RunLoopOptions,
  callbacks: RunCallbacks<Change>,
): Promise<LoopOutcome<Change>> {
  const { task, repairRounds } = options;
  requireCriteria(task);
  if (!Number.isInteger(repairRounds) || repairRounds < 0) {
    throw invalidRequest('repairRounds must be a whole number, 0 or more.');
  }
  return repairLoop(startLoop(options, callbacks), repairRounds);
}
