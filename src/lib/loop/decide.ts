// Validate's decision table. It can lower what a validator says, and never raises it.
import { groupBy } from '../collections.ts';
import type { Result } from '../contracts/fields.ts';
import { criteriaLeftOut, criterionKey } from '../contracts/intent.ts';
import { worstResult } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { faultsOfPass, worstClaimed, type Claim } from '../create/result.ts';
import { quote } from '../wording.ts';
import type { FixedIntent } from './fixed-intent.ts';
import type { ResolvedReference } from './resolve-references.ts';
import { integrityFinding, type Objection } from './runtime-findings.ts';

export type Decision = Pick<Verdict, 'verdict' | 'criteria' | 'findings' | 'not_checked'>;
type Criterion = Decision['criteria'][number];

const notProven = (id: string, reason: string): Criterion => ({ id, result: 'NOT_PROVEN', evidence_refs: [], reason });

function unjudged({ criteria }: FixedIntent, verdict: Result): Decision {
  const ids = criteria.map(({ id }) => id);
  return {
    verdict,
    criteria: ids.map((id) => notProven(id, 'No validator judged it.')),
    findings: [],
    not_checked: ids,
  };
}

/** `reason` follows "The validator". */
export function withoutAnswer(intent: FixedIntent, reason: string): Decision {
  return { ...unjudged(intent, 'NOT_PROVEN'), findings: [integrityFinding(`The validator ${reason}`)] };
}

function referenceFaults({ criteria }: Claim, targets: ReadonlyMap<string, ResolvedReference>): string[] {
  const isLost = (reference: string) => targets.get(reference) === 'not-found';
  const unsupported = criteria.filter(({ evidence_refs }) => evidence_refs.length > 0 && evidence_refs.every(isLost));
  return [
    ...unsupported.map(({ id }) => `Nothing that it cites for ${quote(id)} exists.`),
    ...[...targets]
      .filter(([, target]) => target === 'false')
      .map(([each]) => `It cites ${quote(each)}, which is no part of this change’s evidence.`),
  ];
}

/** What one validator's answer comes to. `targets` has what each of its references points to. */
export function weigh(claim: Claim, intent: FixedIntent, targets: ReadonlyMap<string, ResolvedReference>): Decision {
  const leftOut = criteriaLeftOut(intent, claim.criteria);
  const receiptAt = (reference: string) => {
    const target = targets.get(reference);
    return (typeof target === 'object' && target.receipt?.receipt) || 'other';
  };
  const claimed = worstClaimed(claim);
  const faults =
    claimed === 'PASS' ? [...faultsOfPass(claim, { leftOut, receiptAt }), ...referenceFaults(claim, targets)] : [];
  const lowered =
    faults.length > 0 ? [integrityFinding(`The validator’s PASS does not hold. ${faults.join(' ')}`)] : [];
  return {
    verdict: faults.length > 0 ? 'NOT_PROVEN' : claimed,
    criteria: [...claim.criteria, ...leftOut.map((id) => notProven(id, 'It was left out.'))],
    findings: [...claim.findings, ...lowered],
    not_checked: [...new Set([...claim.not_checked, ...leftOut])],
  };
}

function worseCriterion(judged: Criterion[]): Criterion {
  const result = worstResult(judged.map((each) => each.result));
  const worst = judged.filter((each) => each.result === result);
  return { ...(worst[0] as Criterion), evidence_refs: [...new Set(worst.flatMap((each) => each.evidence_refs))] };
}

/** The worse of two validators' decisions, criterion by criterion, with the findings of both. */
function worseOf(first: Decision, second: Decision): Decision {
  const taken = new Set(first.findings.map(({ id }) => id));
  const more = second.findings.map((each) => (taken.has(each.id) ? { ...each, id: `second.${each.id}` } : each));
  const byId = groupBy([...first.criteria, ...second.criteria], ({ id }) => criterionKey(id));
  return {
    verdict: worstResult([first.verdict, second.verdict]) ?? 'NOT_PROVEN',
    criteria: Array.from(byId.values(), worseCriterion),
    findings: [...first.findings, ...more],
    not_checked: [...new Set([...first.not_checked, ...second.not_checked])],
  };
}

/** The result that is settled before a validator is launched, if any. */
export const forcedResult = (objections: readonly Objection[]) => worstResult(objections.map(({ forces }) => forces));

/** `answers` is empty where the objections force the result. */
export function decide(intent: FixedIntent, objections: readonly Objection[], answers: readonly Decision[]): Decision {
  const forced = forcedResult(objections);
  const decision = forced ? unjudged(intent, forced) : answers.reduce(worseOf);
  return { ...decision, findings: [...decision.findings, ...objections.map(({ finding }) => finding)] };
}
