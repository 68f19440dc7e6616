// The RPI loop: implement, validate, and repair within an allowance that no call renews.
import { ANSWER_SCHEMAS, type Brief } from '../contracts/agent-protocol.ts';
import { EvidenceError } from '../errors.ts';
import { allOf, count, quote, someOf } from '../wording.ts';
import { usableAnswer } from './answer.ts';
import type { Judged, LoopOptions, RunCallbacks, Subject } from './callbacks.ts';
import { INTEGRITY_FINDING } from './decide.ts';
import { History } from './history.ts';
import { judge, newContextId, type Loop } from './judge.ts';
import { outcomeOf, stopFor, type LoopOutcome, type Stop } from './outcome.ts';
import { findingsToRepair } from './repair.ts';
import { briefOf, requireCriteria } from './task.ts';

export interface RunLoopOptions extends LoopOptions {
  /** How many repairs the intent may have in all, those in `history` included. */
  repairRounds: number;
}

export function refuseBreaches(paths: readonly string[]): void {
  if (paths.length === 0) return;
  const message = `Paths outside the write scope have already changed: ${someOf(paths.map(quote), 20)}.`;
  const hint = 'Undo or stash those changes, ignore the files, or widen the intent’s write scope.';
  throw new EvidenceError('change.out-of-scope', message, { hint });
}

class Run<Change extends Subject> {
  readonly #loop: Loop<Change, RunCallbacks<Change>>;
  readonly #allowance: number;
  #subject: Change | undefined;
  /** The verdict on `#subject`. */
  #judged: Judged | undefined;

  constructor(loop: Loop<Change, RunCallbacks<Change>>, allowance: number) {
    this.#loop = loop;
    this.#allowance = allowance;
  }

  async #capture(): Promise<Change | undefined> {
    this.#judged = undefined;
    return (this.#subject = await this.#loop.callbacks.capture(this.#loop.task));
  }

  /** Files on which a validator has spoken are not put to another in the hope of a better answer. */
  async #judge(subject: Change): Promise<Stop | undefined> {
    const { history, signal } = this.#loop;
    const latest = history.latestOn(subject);
    const doubted = latest?.decidedBy === 'validator' && latest.verdict.verdict === 'NOT_PROVEN' ? latest : undefined;
    const known = history.currentPass(subject) ?? history.standingFail(subject) ?? doubted;
    this.#judged = known ?? (await judge(this.#loop, subject, history.lastAttempt?.round ?? 0));
    const { verdict, decidedBy } = this.#judged;
    if (verdict.verdict === 'PASS') {
      return {
        stopReason: 'converged',
        detail: known && 'These files had passed already, so they were not judged again.',
      };
    }
    signal?.throwIfAborted();
    const detail = verdict.findings.findLast(({ id }) => id === INTEGRITY_FINDING)?.summary;
    return decidedBy === 'nobody' ? { stopReason: 'not_proven', detail } : undefined;
  }

  async #launch(role: 'implement' | 'helper', round: number, more: Partial<Brief>) {
    const { task, history, callbacks, signal } = this.#loop;
    const subject = this.#subject;
    const brief = {
      ...briefOf(task),
      changed_paths: subject?.changedPaths ?? [],
      checks: this.#judged?.checks ?? [],
      ...((history.lastAttempt ?? this.#judged) && { findings: findingsToRepair(this.#judged) }),
      ...more,
    };
    signal?.throwIfAborted();
    const contextId = newContextId(role);
    await history.record({ type: 'launched', role, round, contextId });
    return callbacks.launch({ role, round, contextId, task, brief, subject });
  }

  /** One round. It resolves to a stop, to the words for a stall, or to undefined if there is something to repair. */
  async #round(round: number): Promise<Stop | string | undefined> {
    const { task, history, callbacks, signal } = this.#loop;
    const { advice } = history;
    const result = await this.#launch('implement', round, {
      ...(advice && { advice }),
      ...(await callbacks.authorBrief?.(task)),
    });
    const subject = await this.#capture();
    const isRepeat = subject && history.hasSeen(subject);
    await history.record({ type: 'implemented', files: subject?.files ?? null });
    signal?.throwIfAborted();
    if ('failure' in result) {
      return {
        stopReason: result.timedOut ? 'timed_out' : 'agent_failed',
        detail: `The implementer ${result.failure}`,
      };
    }
    const { refused, stalled } = ANSWER_SCHEMAS.implement.safeParse(result.answer).data ?? {};
    if (refused) return { stopReason: 'refused', detail: `The implementer refused: ${refused}` };

    const stop = subject && (await this.#judge(subject));
    if (stop) return stop;
    if (stalled) return `The implementer asks: ${stalled}`;
    if (!subject) return 'The round left the files as they are at the base.';
    if (isRepeat) return 'The round left the files as an earlier round had them.';
    const regressions = this.#judged ? history.regressionsIn(this.#judged) : [];
    return regressions.length > 0 ? `${allOf(regressions)} had been repaired, and failed again.` : undefined;
  }

  /** The first stall earns one helper. */
  async #consult(stall: string, round: number): Promise<Stop | undefined> {
    const { history, signal } = this.#loop;
    if (history.isHelperUsed) return { stopReason: 'stalled', detail: `${stall} The one helper has been used.` };
    if (history.repairsUsed >= this.#allowance) return this.#exhausted(stall);
    const answer = usableAnswer(await this.#launch('helper', round, { stall }), ANSWER_SCHEMAS.helper);
    signal?.throwIfAborted();
    if (typeof answer === 'string') return { stopReason: 'stalled', detail: `${stall} The helper ${answer}` };
    if (!answer.advice?.trim()) return { stopReason: 'stalled', detail: `${stall} The helper had no advice.` };
    await history.record({ type: 'advised', advice: answer.advice });
    return undefined;
  }

  #exhausted(stall?: string): Stop {
    const spent = `The allowance of ${count(this.#allowance, 'repair')} is spent.`;
    return { stopReason: 'repair_budget_exhausted', detail: stall ? `${stall} ${spent}` : spent };
  }

  async #advance(): Promise<Stop> {
    const { history } = this.#loop;
    const subject = await this.#capture();
    if (subject) refuseBreaches(history.foreignBreaches(subject));
    // Work that is already here is judged before a repair is spent on it.
    const isBuilt = subject && (history.lastAttempt !== undefined || history.standingPasses(subject).length > 0);
    this.#judged = subject && history.standingFail(subject);
    let stop = isBuilt ? await this.#judge(subject) : undefined;
    while (!stop) {
      const round = history.lastAttempt ? history.repairsUsed + 1 : 0;
      if (round > this.#allowance) return this.#exhausted();
      const end = await this.#round(round);
      stop = typeof end === 'string' ? await this.#consult(end, round) : end;
    }
    return stop;
  }

  async toEnd(): Promise<LoopOutcome<Change>> {
    const { history, signal } = this.#loop;
    const stop = await this.#advance().catch((error: unknown) => {
      if (!signal?.aborted || error !== signal.reason) throw error;
      return stopFor(signal);
    });
    if (stop.stopReason !== 'converged') {
      // A check, a validator or a helper may have written since the last capture.
      const subject = await this.#capture();
      this.#judged = subject && history.standingDoubt(subject);
    }
    await history.record({ type: 'stopped', reason: stop.stopReason, outsideScope: this.#subject?.outsideScope ?? [] });
    return outcomeOf(this.#loop, stop, this.#subject, this.#judged);
  }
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
  { task, history: events, signal, repairRounds }: RunLoopOptions,
  callbacks: RunCallbacks<Change>,
): Promise<LoopOutcome<Change>> {
  requireCriteria(task);
  if (!Number.isInteger(repairRounds) || repairRounds < 0) {
    throw new EvidenceError('request.invalid', 'repairRounds must be a whole number, 0 or more.');
  }
  const history = new History(events, (event) => callbacks.record?.(event));
  return new Run({ task, history, callbacks, signal }, repairRounds).toEnd();
}
