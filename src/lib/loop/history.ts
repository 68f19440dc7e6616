// What an intent's events add up to. The loop keeps no other state, so it can go on from any point.
import { canonicalJson } from '../encoding/canonical.ts';
import type { Judged, LoopEvent, Subject } from './callbacks.ts';

type EventOf<Type> = Extract<LoopEvent, { type: Type }>;

const ofType = <Type extends LoopEvent['type']>(events: readonly LoopEvent[], type: Type) =>
  events.filter((event): event is EventOf<Type> => event.type === type);

const isPass = ({ verdict }: Judged) => verdict.verdict === 'PASS';
const hasManifestOf = ({ verdict }: Judged, { manifest }: Subject) =>
  verdict.subject_manifest_digest === manifest.canonical_manifest_digest;

export const isValidatorFail = ({ decidedBy, verdict }: Judged) =>
  decidedBy === 'validator' && verdict.verdict === 'FAIL';

export function conditionsOf({ references, checks }: Subject): string {
  return canonicalJson([references, checks.map(({ run, blocking }) => canonicalJson([run, blocking])).sort()]);
}

export class History {
  readonly #events: LoopEvent[];
  readonly #keep: ((event: LoopEvent) => Promise<void> | undefined) | undefined;

  constructor(events: readonly LoopEvent[] = [], keep?: (event: LoopEvent) => Promise<void> | undefined) {
    this.#events = [...events];
    this.#keep = keep;
  }

  async record(event: LoopEvent): Promise<void> {
    await this.#keep?.(event);
    this.#events.push(event);
  }

  get #here() {
    return this.#events.filter(({ elsewhere }) => !elsewhere);
  }

  /** Allowances belong to the project, so a new working tree renews none. */
  get #launches() {
    return ofType(this.#events, 'launched').filter(({ elsewhere }) => elsewhere !== 'project');
  }

  get #sinceLastPass() {
    const here = this.#here;
    return here.slice(here.findLastIndex((event) => event.type === 'judged' && isPass(event)) + 1);
  }

  get repairsUsed(): number {
    return this.#launches.filter(({ role, round }) => role === 'implement' && round > 0).length;
  }

  get isHelperUsed(): boolean {
    return this.#launches.some(({ role }) => role === 'helper');
  }

  /** The implementer's last launch in this working tree. */
  get lastAttempt() {
    return ofType(this.#here, 'launched').findLast(({ role }) => role === 'implement');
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
  authorOf({ files }: Subject): string | undefined {
    const [left] = this.#sinceLastAttempt('implemented');
    return !left || left.files === files ? this.lastAttempt?.contextId : undefined;
  }

  /** The breaches of the write scope that no launch made. After a kill that cannot be told, and all count as its own. */
  foreignBreaches({ outsideScope }: Subject): string[] {
    if (!this.lastAttempt) return outsideScope;
    const own = new Set(this.lastStop?.outsideScope ?? outsideScope);
    return outsideScope.filter((path) => !own.has(path));
  }

  /** Every verdict on the subject's manifest, wherever it was made. */
  verdictsOn(subject: Subject): Judged[] {
    return ofType(this.#events, 'judged').filter((judged) => hasManifestOf(judged, subject));
  }

  /** The last verdict on exactly these files. */
  latestOn(subject: Subject): Judged | undefined {
    return this.verdictsOn(subject).findLast(({ files }) => files === subject.files);
  }

  /** A validator's FAIL of exactly these files, unless one that was asked again has passed them since. */
  standingFail(subject: Subject): Judged | undefined {
    const last = this.verdictsOn(subject).findLast(
      (judged) => judged.files === subject.files && (isPass(judged) || isValidatorFail(judged)),
    );
    return last && !isPass(last) ? last : undefined;
  }

  /** What stands against exactly these files: a validator's FAIL, or else the last verdict if it is no PASS. */
  standingDoubt(subject: Subject): Judged | undefined {
    const last = this.standingFail(subject) ?? this.latestOn(subject);
    return last && !isPass(last) ? last : undefined;
  }

  /** The PASSes of the subject's manifest that no FAIL has followed. */
  standingPasses(subject: Subject): Judged[] {
    if (this.standingFail(subject)) return [];
    const verdicts = this.verdictsOn(subject);
    return verdicts.slice(verdicts.findLastIndex(({ verdict }) => verdict.verdict === 'FAIL') + 1).filter(isPass);
  }

  /** A standing PASS for the same base commit and checks. */
  currentPass(subject: Subject): Judged | undefined {
    return this.standingPasses(subject).findLast(({ conditions }) => conditions === conditionsOf(subject));
  }

  /** The verdicts of the run that is under way. */
  get rounds(): Judged[] {
    return ofType(this.#sinceLastPass, 'judged').filter(({ round }) => round !== undefined);
  }

  /** Whether a round of this run has left or judged these files. */
  hasSeen({ files }: Subject): boolean {
    return [...ofType(this.#sinceLastPass, 'implemented'), ...this.rounds].some((event) => event.files === files);
  }

  /** The criteria that the verdict fails, and that an earlier round had repaired. */
  regressionsIn({ verdict }: Judged): string[] {
    const resultsFor = (id: string) =>
      this.rounds.flatMap((round) => round.verdict.criteria.find((each) => each.id === id)?.result ?? []).join();
    return verdict.criteria
      .filter(({ id, result }) => result === 'FAIL' && /FAIL.*PASS(,NOT_PROVEN)*,FAIL$/.test(resultsFor(id)))
      .map(({ id }) => id);
  }
}
