// The RPI loop: implement, validate, and repair within an allowance that no call renews.
import { ANSWER_SCHEMAS, type Brief } from '../contracts/agent-protocol.ts';
import { INTEGRITY_FINDING, isPass } from '../contracts/standing.ts';
import { isObject } from '../encoding/json-object.ts';
import { EvidenceError } from '../errors.ts';
import { allOf, count, quote, shorten, someOf } from '../wording.ts';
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
  const message = `Paths outside the write scope have already changed: ${someOf(paths.map(quote), 20)}.`;
  const hint = 'Undo or stash those changes, ignore the files, or widen the intent’s write scope.';
  throw new EvidenceError('change.out-of-scope', message, { hint });
}

/** What follows a step of the run. */
type Next = { kind: 'repair' } | { kind: 'stall'; why: string } | { kind: 'stop'; stop: Stop };

const REPAIR: Next = { kind: 'repair' };
const stall = (why: string): Next => ({ kind: 'stall', why });
const stop = (stopReason: StopReason, detail?: string): Next => ({ kind: 'stop', stop: { stopReason, detail } });

/** An implementer's reason to refuse or to stall. One in another form, such as `true`, still counts. */
function reasonIn(answer: unknown, key: 'refused' | 'stalled'): string | undefined {
  if (!isObject(answer) || !answer[key]) return undefined;
  return typeof answer[key] === 'string' ? answer[key] : shorten(JSON.stringify(answer), 2000);
}

class RepairLoop<Change extends Subject> {
  readonly #loop: Loop<Change, RunCallbacks<Change>>;
  readonly #allowance: number;
  #subject: Change | undefined;
  /** The verdict on `#subject`. */
  #judged: Judged | undefined;
  /** The test files that the implementer asked to be allowed to change, in its last stall. */
  #testsAskedFor: string[] = [];

  constructor(loop: Loop<Change, RunCallbacks<Change>>, allowance: number) {
    this.#loop = loop;
    this.#allowance = allowance;
  }

  async #capture(): Promise<Change | undefined> {
    this.#judged = undefined;
    this.#subject = await this.#loop.callbacks.capture(this.#loop.intent);
    return this.#subject;
  }

  /** Files on which a validator has spoken are not put to another in the hope of a better answer. */
  async #judge(subject: Change): Promise<Next> {
    const { history, signal } = this.#loop;
    const { settled } = await earlierWorkOn(this.#loop, subject);
    const round = history.lastAttempt?.round ?? 0;
    this.#judged = settled ?? (await judgeChange(this.#loop, subject, await testChange(this.#loop, subject), round));
    const { verdict, decidedBy } = this.#judged;
    if (isPass(verdict)) return stop('converged', settled && alreadyJudged(settled));
    signal?.throwIfAborted();
    if (decidedBy !== 'nobody') return REPAIR;
    return stop('not_proven', verdict.findings.findLast(({ id }) => id === INTEGRITY_FINDING)?.summary);
  }

  /**
   * Counts a launch against its allowance, and resolves to its context id. It resolves to undefined, and counts nothing,
   * if runs in other working trees have spent the allowance meanwhile.
   */
  async #reserve(role: 'implement' | 'helper', round: number): Promise<string | undefined> {
    const { history, signal } = this.#loop;
    signal?.throwIfAborted();
    const contextId = newContextId(role);
    await history.record({ type: 'launched', role, round, contextId });
    const isOver = role === 'helper' ? history.helpersUsed > 1 : round > 0 && history.repairsUsed > this.#allowance;
    if (!isOver) return contextId;
    await history.record({ type: 'released', contextId });
    return undefined;
  }

  #brief(more: Partial<Brief>): Omit<Brief, 'diff'> {
    const { intent, history } = this.#loop;
    const { verdict, checks = [], warnings = [] } = this.#judged ?? {};
    return {
      ...briefOf(intent),
      changed_paths: this.#subject?.changedPaths ?? [],
      checks,
      warnings,
      ...((history.lastAttempt ?? verdict) && { findings: findingsToRepair(verdict) }),
      ...more,
    };
  }

  async #implement(round: number): Promise<Next> {
    const { intent, history, callbacks, signal } = this.#loop;
    const { advice } = history;
    const brief = this.#brief({ ...(advice && { advice }), ...(await callbacks.authorBrief?.(intent)) });
    const contextId = await this.#reserve('implement', round);
    if (!contextId) return this.#exhausted();
    const before = this.#subject;
    const result = await callbacks.launch({
      role: 'implement',
      round,
      contextId,
      task: intent,
      brief,
      subject: before,
    });

    const subject = await this.#capture();
    const files = subject ? fingerprintOf(subject) : null;
    const isRepeat = subject !== undefined && history.hasSeen(subject);
    const wasInVain = 'failure' in result && files === (before ? fingerprintOf(before) : null);
    await history.record(wasInVain ? { type: 'released', contextId } : { type: 'implemented', files });
    signal?.throwIfAborted();
    return this.#afterImplementer(result, isRepeat);
  }

  async #afterImplementer(result: AgentResult, isRepeat: boolean): Promise<Next> {
    const subject = this.#subject;
    if ('failure' in result) {
      return stop(result.timedOut ? 'timed_out' : 'agent_failed', `The implementer ${result.failure}`);
    }
    const [refused, stalled] = [reasonIn(result.answer, 'refused'), reasonIn(result.answer, 'stalled')];
    const words = refused ?? stalled;
    if (words) this.#testsAskedFor = testsNamedIn(words, subject);
    if (refused) return stop('refused', `The implementer refused: ${refused}`);

    const next = subject ? await this.#judge(subject) : REPAIR;
    const question = stalled && `The implementer asks: ${stalled}`;
    if (next.kind === 'stop')
      return question ? stop(next.stop.stopReason, [next.stop.detail ?? [], question].flat().join(' ')) : next;
    if (question) return stall(question);
    if (!subject) return stall('The round left the files as they are at the base.');
    if (isRepeat) return stall('The round left the files as an earlier round had them.');
    const regressions = this.#judged ? this.#loop.history.regressionsIn(this.#judged) : [];
    return regressions.length > 0 ? stall(`${allOf(regressions)} had been repaired, and failed again.`) : REPAIR;
  }

  /** The first stall earns one helper. */
  async #consult(why: string): Promise<Next> {
    const { intent, history, callbacks, signal } = this.#loop;
    const used = stop('stalled', `${why} The one helper has been used.`);
    if (history.helpersUsed > 0) return used;
    if (history.repairsUsed >= this.#allowance) return this.#exhausted(why);
    const [round, brief] = [history.lastAttempt?.round ?? 0, this.#brief({ stall: why })];
    const contextId = await this.#reserve('helper', round);
    if (!contextId) return used;
    const result = await callbacks.launch({
      role: 'helper',
      round,
      contextId,
      task: intent,
      brief,
      subject: this.#subject,
    });
    if ('failure' in result) await history.record({ type: 'released', contextId });
    signal?.throwIfAborted();

    const help = usableAnswer(result, ANSWER_SCHEMAS.helper);
    if (help.kind === 'unusable') return stop('stalled', `${why} The helper ${help.reason}`);
    if (!help.answer.advice?.trim()) return stop('stalled', `${why} The helper had no advice.`);
    await history.record({ type: 'advised', advice: help.answer.advice });
    return REPAIR;
  }

  #exhausted(why?: string): Next {
    const spent = `The allowance of ${count(this.#allowance, 'repair')} is spent.`;
    return stop('repair_budget_exhausted', why ? `${why} ${spent}` : spent);
  }

  /** Work that is already here is judged before a repair is spent on it. */
  async #resume(): Promise<Next> {
    const { history } = this.#loop;
    const subject = await this.#capture();
    if (!subject) return REPAIR;
    refuseBreaches(history.foreignBreaches(subject));
    const { pass, settled } = await earlierWorkOn(this.#loop, subject);
    this.#judged = settled;
    return (history.lastAttempt ?? pass) ? this.#judge(subject) : REPAIR;
  }

  async #advance(): Promise<Stop> {
    const { history } = this.#loop;
    let next = await this.#resume();
    while (next.kind !== 'stop') {
      const round = history.lastAttempt ? history.repairsUsed + 1 : 0;
      if (next.kind === 'stall') next = await this.#consult(next.why);
      else next = round > this.#allowance ? this.#exhausted() : await this.#implement(round);
    }
    return next.stop;
  }

  async toEnd(): Promise<LoopOutcome<Change>> {
    const { history, signal } = this.#loop;
    const end = (await unlessAborted(this.#advance(), signal)) ?? stopFor(signal);
    if (end.stopReason !== 'converged') {
      // A check, a validator or a helper may have written since the last capture.
      const subject = await this.#capture();
      this.#judged = subject && history.eventOf(history.earlierWorkOn(subject).refusal);
      end.advice = adviceOnIntent(this.#judged?.verdict, this.#testsAskedFor);
    }
    await history.record({ type: 'stopped', reason: end.stopReason, outsideScope: this.#subject?.outsideScope ?? [] });
    return outcomeOf(this.#loop, end, this.#subject, this.#judged);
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
  options: RunLoopOptions,
  callbacks: RunCallbacks<Change>,
): Promise<LoopOutcome<Change>> {
  const { task, repairRounds } = options;
  requireCriteria(task);
  if (!Number.isInteger(repairRounds) || repairRounds < 0) {
    throw new EvidenceError('request.invalid', 'repairRounds must be a whole number, 0 or more.');
  }
  return new RepairLoop(startLoop(options, callbacks), repairRounds).toEnd();
}
