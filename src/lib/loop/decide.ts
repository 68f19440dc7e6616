// Validate's decision table. It can lower what a validator says, and never raises it.
import type { BriefCheck, Judgment } from '../contracts/agent-protocol.ts';
import { NOT_BLANK, type Result } from '../contracts/fields.ts';
import { criteriaLeftOut } from '../contracts/intent.ts';
import { isLive } from '../contracts/manifest-schema.ts';
import { isMalformedReceipt, isReceiptReference, parseCitation } from '../contracts/references.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { fileName } from '../paths.ts';
import { quote, someOf } from '../wording.ts';
import type { Judged, Subject } from './callbacks.ts';
import type { Task } from './task.ts';

export type Finding = Verdict['findings'][number];

export interface CheckResult extends BriefCheck {
  passed: boolean;
}

/** Everything that the table looks at. */
export interface Facts {
  task: Task;
  subject: Subject;
  checks: CheckResult[];
  /** The id of the check after which the files were no longer the subject's. */
  alteredByCheck?: string;
  /** Its answer, or the words for why there is none to use. Undefined if it was not launched. */
  validator?: Judgment | string;
}

export type Decision = Pick<Verdict, 'verdict' | 'criteria' | 'findings' | 'not_checked'> & Pick<Judged, 'decidedBy'>;

export const INTEGRITY_FINDING = 'validate.integrity';
const MOST_PATHS_NAMED = 50;

const integrity = (summary: string): Finding => ({ id: INTEGRITY_FINDING, summary, evidence_refs: ['runtime'] });

function checkFinding({ id, exit_code, timed_out, blocking, reference }: CheckResult): Finding {
  const ending = timed_out ? 'timed out' : exit_code === null ? 'was ended by a signal' : `exited ${exit_code}`;
  const summary = `The check ${quote(id)} ${ending}.${blocking ? '' : ' It is not blocking.'}`;
  return { id: `check.${id}`, summary, evidence_refs: [reference] };
}

/** Failed checks, whether they block or not, and breaches of the write scope. */
function runtimeFindings({ subject: { outsideScope }, checks }: Facts): Finding[] {
  const summary = `Changed outside the write scope: ${someOf(outsideScope.map(quote), MOST_PATHS_NAMED)}.`;
  const breach = { id: 'validate.scope', class: 'write-scope', summary, evidence_refs: ['runtime-scope'] };
  return [...(outsideScope.length > 0 ? [breach] : []), ...checks.filter(({ passed }) => !passed).map(checkFinding)];
}

function unjudged(facts: Facts, verdict: Result, decidedBy: Decision['decidedBy'], doubt?: string): Decision {
  const ids = facts.task.criteria.map(({ id }) => id);
  return {
    verdict,
    decidedBy,
    criteria: ids.map((id) => ({ id, result: 'NOT_PROVEN', evidence_refs: [], reason: 'No validator judged it.' })),
    findings: [...runtimeFindings(facts), ...(doubt ? [integrity(doubt)] : [])],
    not_checked: ids,
  };
}

/** The rows that are settled before a validator is launched. */
export function decideWithoutValidator(facts: Facts): Decision | undefined {
  const { subject, checks, alteredByCheck: id } = facts;
  const doubt =
    id && `The check ${quote(id)} altered the change. Have it write only to ignored paths, or run it first.`;
  if (subject.outsideScope.length > 0 || checks.some(({ blocking, passed }) => blocking && !passed)) {
    return unjudged(facts, 'FAIL', 'runtime', doubt);
  }
  return doubt ? unjudged(facts, 'NOT_PROVEN', 'runtime', doubt) : undefined;
}

const stated = (texts?: string[] | null) => (texts ?? []).filter((text) => NOT_BLANK.test(text));

/** The answer in the verdict's own shape. */
function tidy(judgment: Judgment): Omit<Decision, 'decidedBy'> {
  return {
    verdict: judgment.verdict,
    criteria: (judgment.criteria ?? []).map(({ id, result, evidence_refs, reason }) => ({
      id,
      result,
      evidence_refs: stated(evidence_refs),
      ...(reason && { reason }),
    })),
    findings: (judgment.findings ?? []).map(({ id, summary, evidence_refs, class: kind }) => ({
      id,
      summary,
      evidence_refs: stated(evidence_refs).length > 0 ? stated(evidence_refs) : ['validator'],
      ...(kind && NOT_BLANK.test(kind) && { class: kind }),
    })),
    not_checked: stated(judgment.not_checked),
  };
}

/** Whether `verify` could not confirm the reference: a receipt that this validation did not make, or a wrong digest. */
function isUnfounded(reference: string, { checks, subject }: Facts): boolean {
  const citation = parseCitation(reference);
  if (!citation) return isMalformedReceipt(reference);
  if (checks.some((check) => check.reference === reference)) return false;
  const named = subject.manifest.entries.filter(isLive).filter(({ path }) => fileName(path) === citation.name);
  const isWrong = named.length > 0 && named.every(({ digest }) => digest !== citation.digest);
  return isWrong || isReceiptReference(reference);
}

/** The rules for a PASS that the answer breaks by its form, so that no edit to the files could mend them. */
function formFaults({ criteria, findings }: Omit<Decision, 'decidedBy'>, facts: Facts): string[] {
  const failed = facts.checks.filter(({ passed }) => !passed);
  const references = [...criteria, ...findings].flatMap(({ evidence_refs }) => evidence_refs);
  return [
    ...criteriaLeftOut(facts.task, criteria).map((id) => `It leaves out ${id}.`),
    ...criteria.flatMap(({ id, evidence_refs }) => [
      ...(evidence_refs.length === 0 ? [`It cites no evidence for ${quote(id)}.`] : []),
      ...failed
        .filter(({ reference }) => evidence_refs.includes(reference))
        .map((check) => `It cites the failed check ${quote(check.id)} for ${quote(id)}.`),
    ]),
    ...references.filter((each) => isUnfounded(each, facts)).map((each) => `Nothing here is ${quote(each)}.`),
  ];
}

/** The first row that applies. */
export function decide(facts: Facts): Decision {
  const { task, validator = 'was not launched.' } = facts;
  const settled = decideWithoutValidator(facts);
  if (settled) return settled;
  if (typeof validator === 'string') return unjudged(facts, 'NOT_PROVEN', 'nobody', `The validator ${validator}`);

  const answer = tidy(validator);
  const leftOut = criteriaLeftOut(task, answer.criteria);
  const conclude = (verdict: Result, decidedBy: Decision['decidedBy'], ...doubts: Finding[]): Decision => ({
    verdict,
    decidedBy,
    criteria: [
      ...answer.criteria,
      ...leftOut.map((id) => ({ id, result: 'NOT_PROVEN' as const, evidence_refs: [], reason: 'It was left out.' })),
    ],
    findings: [...answer.findings, ...runtimeFindings(facts), ...doubts],
    not_checked: [...new Set([...answer.not_checked, ...leftOut])],
  });
  const results = [answer.verdict, ...answer.criteria.map(({ result }) => result)];
  if (results.includes('FAIL')) return conclude('FAIL', 'validator');
  if (results.includes('NOT_PROVEN') || answer.not_checked.length > 0) return conclude('NOT_PROVEN', 'validator');
  const faults = formFaults(answer, facts);
  if (faults.length === 0) return conclude('PASS', 'validator');
  return conclude('NOT_PROVEN', 'nobody', integrity(`The validator’s PASS does not hold. ${faults.join(' ')}`));
}
