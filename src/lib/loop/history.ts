// What an intent's events add up to. The loop keeps no other state, so it can go on from any point.
import { citedBases } from '../contracts/references.ts';
import { digestsCitedBy, isDoubt, isPass, standingAmong } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { canonicalJson } from '../encoding/canonical.ts';
import { fingerprintOf, type Subject, type ValidateCallbacks } from './callbacks.ts';
import type { Judged, LoopEvent } from './events.ts';

type EventOf<Type> = Extract<LoopEvent, { type: Type }>;
type Recorder = Pick<ValidateCallbacks, 'record' | 'recordedElsewhere'>;

const ofType = <Type extends LoopEvent['type']>(events: readonly LoopEvent[], type: Type) =>
  events.filter((event): event is EventOf<Type> => event.type === type);

export function conditionsOf({ references, checks, conditions }: Subject): string {
  // A check with no `report` has the conditions that earlier releases stored for it.
  const commands = checks.map(({ run, blocking, cwd, env, tests, report }) =>
    JSON.stringify([run, blocking, cwd, env, tests, ...(report ? [report] : [])]),
  );
  return canonicalJson([references, commands.sort(), conditions ?? '']);
}

/** What the earlier verdicts say of a subject, for one intent. */
export interface EarlierWork {
  /** The last PASS of the subject's manifest that stands. */
  pass?: Judged;
  /** What to report again with nothing run: a PASS whose base, checks and validators are today's, or else a doubt. */
  settled?: Judged;
  /** The verdict on the files where no PASS of this intent stands. It may be another intent's, that withdrew one. */
  refusal?: Verdict;
  /** What a new verdict must cite. */
  toCite: Verdict[];
}

export class History {
  readonly #events: LoopEvent[];
  readonly #recorder: Recorder;

  constructor(events: readonly LoopEvent[] = [], recorder: Recorder = {}) {
    this.#events = [...events];
    this.#recorder = recorder;
  }

  async record(event: LoopEvent) {
    await this.#recorder.record?.(event);
    this.#events.push(...(this.#recorder.recordedElsewhere?.() ?? []), event);
  }

  get #counted() {
    const released = new Set(ofType(this.#events, 'released').map(({ contextId }) => contextId));
    return this.#events.filter((event) => event.type !== 'launched' || !released.has(event.contextId));
  }

  get #here() {
    return this.#counted.filter(({ elsewhere }) => !elsewhere);
  }

  /** Allowances belong to the project, so a new working tree renews none. */
  get #launches() {
    return ofType(this.#counted, 'launched').filter(({ elsewhere }) => elsewhere !== 'project');
  }

  get #sinceLastPass() {
    const here = this.#here;
    return here.slice(here.findLastIndex((event) => event.type === 'judged' && isPass(event.verdict)) + 1);
  }

  get repairsUsed(): number {
    return this.#launches.filter(({ role, round }) => role === 'implement' && round > 0).length;
  }

  get helpersUsed(): number {
    return this.#launches.filter(({ role }) => role === 'helper').length;
  }

  /** The implementer's last launch in this working tree. */
  get lastAttempt() {
    return ofType(this.#here, 'launched').findLast(({ role }) => role === 'implement');
  }

  /** Whether an implementer has been launched here since the last PASS. */
  get isUnderWay(): boolean {
    return ofType(this.#sinceLastPass, 'launched').length > 0;
  }

  #sinceLastAttempt<Type extends LoopEvent['type']>(type: Type) {
    const [here, attempt] = [this.#here, this.lastAttempt];
    return ofType(attempt ? here.slice(here.indexOf(attempt)) : [], type);
  }

  /** The helper's advice, until a repair has been given it. */
  get advice(): string | undefined {
    return this.#sinceLastAttempt('advised').at(-1)?.advice;
  }

  get proposal(): string | undefined {
    return ofType(this.#here, 'planned').at(-1)?.proposal;
  }

  /** Undefined if an implementer has been launched since. */
  get lastStop() {
    return (this.lastAttempt ? this.#sinceLastAttempt('stopped') : ofType(this.#here, 'stopped')).at(-1);
  }

  get lastVerdict(): Judged | undefined {
    return ofType(this.#here, 'judged').at(-1);
  }

  /** The context that made these files, unless someone has edited them since. */
  authorOf(subject: Subject): string | undefined {
    const [left] = this.#sinceLastAttempt('implemented');
    return !left || left.files === fingerprintOf(subject) ? this.lastAttempt?.contextId : undefined;
  }

  /** The breaches of the write scope that no launch made. After a kill that cannot be told, and all count as its own. */
  foreignBreaches({ outsideScope }: Subject): string[] {
    if (!this.lastAttempt) return outsideScope;
    const own = new Set(this.lastStop?.outsideScope ?? outsideScope);
    return outsideScope.filter((path) => !own.has(path));
  }

  /** `others` are verdicts from outside this history: those on the same files, and any other that must be cited. */
  earlierWorkOn(subject: Subject, others: readonly Verdict[] = []): EarlierWork {
    const isOnFiles = (verdict: Verdict) =>
      verdict.subject_manifest_digest === subject.manifest.canonical_manifest_digest;
    const judged = ofType(this.#events, 'judged');
    const own = judged.filter(({ verdict }) => isOnFiles(verdict));
    const { withdrawn, toCite } = standingAmong([...own.map(({ verdict }) => verdict), ...others.filter(isOnFiles)]);
    const passes = own.filter(({ verdict }) => isPass(verdict));
    const standing = passes.filter(({ verdict }) => !withdrawn.has(verdict.artifact_digest));

    // The validator sees exempt files too, so an edit to one of those is a reason to ask again.
    const exact = own.filter(({ files }) => files === fingerprintOf(subject));
    const answered = new Set(passes.flatMap(({ verdict }) => [...digestsCitedBy(verdict)]));
    const open = exact.filter(({ verdict }) => isDoubt(verdict) && !answered.has(verdict.artifact_digest));
    const doubt = open.findLast(({ verdict }) => verdict.verdict === 'FAIL') ?? open.at(-1);
    const last = (doubt ?? exact.at(-1))?.verdict;
    const doubts = judged.filter(({ verdict, elsewhere }) => isDoubt(verdict) && elsewhere !== 'project');
    // A doubt on another base may be about these same files with the target merged in, which the gate would take.
    const isCurrent = ({ verdict, conditions }: Judged) =>
      conditions === conditionsOf(subject) &&
      doubts.every(
        (each) => answered.has(each.verdict.artifact_digest) || citedBases(each.verdict)[0] === citedBases(verdict)[0],
      );
    return {
      pass: standing.at(-1),
      settled: standing.findLast(isCurrent) ?? doubt,
      refusal: last && isPass(last) ? withdrawn.get(last.artifact_digest) : last,
      toCite: [...others.filter(isDoubt), ...doubts.map(({ verdict }) => verdict), ...toCite],
    };
  }

  /** The event that recorded a verdict, unless it was made for another intent. */
  eventOf(verdict: Verdict | undefined): Judged | undefined {
    return ofType(this.#events, 'judged').find((event) => event.verdict === verdict);
  }

  /** The verdicts of the run that is under way. */
  get rounds(): Judged[] {
    return ofType(this.#sinceLastPass, 'judged').filter(({ round }) => round !== undefined);
  }

  /** Whether a round of this run has left or judged these files. */
  hasSeen(subject: Subject): boolean {
    const events = [...ofType(this.#sinceLastPass, 'implemented'), ...this.rounds];
    return events.some(({ files }) => files === fingerprintOf(subject));
  }

  /** The criteria that the verdict fails, and that an earlier round had repaired. */
  regressionsIn({ verdict }: Judged): string[] {
    const wasRepaired = (id: string) => {
      const settled = this.rounds
        .map((round) => round.verdict.criteria.find((each) => each.id === id)?.result)
        .filter((result) => result === 'PASS' || result === 'FAIL');
      return settled.at(-1) === 'FAIL' && settled.at(-2) === 'PASS' && settled.slice(0, -2).includes('FAIL');
    };
    return verdict.criteria.filter(({ id, result }) => result === 'FAIL' && wasRepaired(id)).map(({ id }) => id);
  }
}
