// Judges rounds of repair. A round has one or more legs, and a leg is one validator's result.
import * as z from 'zod';
import { digest, nonEmpty, RESULTS } from '../../contracts/fields.ts';
import type { RpiReport } from '../../contracts/rpi-report-schema.ts';
import { worstResult } from '../../contracts/standing.ts';
import { reportOf } from '../../create/report.ts';
import { conforming, notBlank, violation } from './contract.ts';

const ids = z.array(notBlank).nullish();
const finding = z.looseObject({ id: notBlank, class: notBlank.optional() });
const binding = z.object({
  ref: notBlank,
  subject_digest: digest.optional(),
  resolves: ids,
  preexisting: ids,
  introduced: ids,
});

const legSchema = z.object({
  status: z.enum(RESULTS).optional(),
  verdict: z.enum(RESULTS).optional(),
  subject_digest: digest.optional(),
  subject_manifest_digest: digest.optional(),
  findings: z.array(finding),
  evidence_refs: z.array(z.union([notBlank, binding], 'a label that is not blank, or an object with ref')),
  validator_family: z.string().nullish(),
  checked: z.array(notBlank).default([]),
  not_checked: z.array(notBlank).default([]),
});

export type ValidationLeg = z.input<typeof legSchema>;
type OpenFinding = z.output<typeof finding>;
type BoundEvidence = Record<'resolves' | 'preexisting' | 'introduced', string[]> & { subject_digest?: string };

type Round = ReturnType<typeof readRound>;

function readLeg(value: unknown, what: string) {
  const leg = conforming(legSchema, value, what);
  const [status, subject] = [leg.status ?? leg.verdict, leg.subject_digest ?? leg.subject_manifest_digest];
  if (!status) throw violation(what, 'A leg needs status or verdict.');
  if (!subject) throw violation(what, 'A leg needs subject_digest or subject_manifest_digest.');
  if (status === 'PASS' && leg.findings.length > 0) throw violation(what, 'A PASS may have no findings.');
  if (status === 'FAIL' && leg.findings.length === 0) throw violation(what, 'A FAIL needs a finding.');
  if (new Set(leg.findings.map(({ id }) => id)).size < leg.findings.length)
    throw violation(what, 'A leg has one finding id twice.');
  const isSupported = leg.checked.length > 0 && leg.evidence_refs.length > 0 && leg.not_checked.length === 0;
  return { ...leg, subject, status: status === 'PASS' && !isSupported ? 'NOT_PROVEN' : status };
}

function evidenceIn(item: string | z.output<typeof binding>): [string, BoundEvidence] {
  const { ref, subject_digest, resolves, preexisting, introduced }: z.output<typeof binding> =
    typeof item === 'string' ? { ref: item } : item;
  const sorted = (list?: string[] | null) => [...new Set(list)].sort();
  return [
    ref,
    { subject_digest, resolves: sorted(resolves), preexisting: sorted(preexisting), introduced: sorted(introduced) },
  ];
}

function readRound(value: unknown, number: number) {
  const what = `Round ${number}`;
  const legs = (Array.isArray(value) ? value : [value]).map((leg) => readLeg(leg, what));
  const subject = legs[0]?.subject;
  if (!subject) throw violation(what, 'It needs at least one leg.');
  if (legs.some((leg) => leg.subject !== subject)) throw violation(what, 'Its legs disagree on the subject’s digest.');

  /** By id. */
  const findings = new Map<string, OpenFinding>();
  for (const each of legs.flatMap((leg) => leg.findings)) {
    const [before, now] = [findings.get(each.id)?.class, each.class?.trim()];
    if (before && now && before !== now) throw violation(what, `Its legs disagree on the class of ${each.id}.`);
    findings.set(each.id, before || now ? { ...each, class: before ?? now } : each);
  }
  /** By `ref`. */
  const evidence = new Map<string, BoundEvidence>();
  for (const [ref, bound] of legs.flatMap((leg) => leg.evidence_refs).map(evidenceIn)) {
    if (JSON.stringify(evidence.get(ref) ?? bound) !== JSON.stringify(bound))
      throw violation(what, `The evidence ${ref} has two different bindings.`);
    evidence.set(ref, bound);
  }
  return {
    status: worstResult(legs.map((leg) => leg.status)) ?? 'NOT_PROVEN',
    digest: subject,
    findings,
    evidence,
    families: new Set(legs.flatMap((leg) => leg.validator_family?.trim() || [])),
    checked: legs.flatMap((leg) => leg.checked),
    not_checked: legs.flatMap((leg) => leg.not_checked),
  };
}

export type RepairStopReason =
  | 'converged'
  | 'diversity_unsatisfied'
  | 'not_converged'
  | 'repair_budget_exhausted'
  | 'reopened_finding'
  | 'recurring_finding_class'
  | 'introduced_regression'
  | 'new_finding_requires_causal_review'
  | 'no_acceptance_progress';

const optionsSchema = z.strictObject({
  repair_rounds: z.int().min(0).default(2),
  cross_model: z.boolean().default(false),
  risky_surface: z.unknown().optional(),
  intent_ref: nonEmpty.nullish(),
  acceptance_digest: digest.nullish(),
  verdict_ref: z.string().nullish(),
  verdict_digest: digest.nullish(),
});

export interface RepairPhase {
  report: RpiReport;
  open_findings: OpenFinding[];
  rounds_used: number;
  stop_reason: RepairStopReason;
}

const classesOf = (round: Round) => [...round.findings.values()].flatMap((finding) => finding.class ?? []);
const closedBetween = (previous: Round, round: Round) =>
  [...previous.findings.keys()].filter((id) => !round.findings.has(id));

/** The first rule for a repair that the round breaks. */
function brokenRule(
  previous: Round,
  round: Round,
  closed: Record<'ids' | 'classes', Set<string>>,
): RepairStopReason | undefined {
  const open = [...round.findings.keys()];
  const boundTo = (subject: string) =>
    [...round.evidence].filter(([, evidence]) => evidence.subject_digest === subject);
  const listed = (subject: string, list: 'introduced' | 'preexisting') =>
    new Set(boundTo(subject).flatMap(([, evidence]) => evidence[list]));
  const [introduced, preexisting] = [listed(round.digest, 'introduced'), listed(previous.digest, 'preexisting')];

  if (open.some((id) => closed.ids.has(id))) return 'reopened_finding';
  if (classesOf(round).some((name) => closed.classes.has(name))) return 'recurring_finding_class';
  if (open.some((id) => introduced.has(id))) return 'introduced_regression';
  if (open.some((id) => !previous.findings.has(id) && !preexisting.has(id)))
    return 'new_finding_requires_causal_review';

  const justClosed = new Set(closedBetween(previous, round));
  const isProven = boundTo(round.digest).some(
    ([ref, { resolves }]) => !previous.evidence.has(ref) && resolves.some((id) => justClosed.has(id)),
  );
  // New evidence can settle a doubt about the same files. It cannot mend files that failed.
  const hasMoved = round.digest !== previous.digest || (previous.status === 'NOT_PROVEN' && round.status !== 'FAIL');
  return isProven && hasMoved ? undefined : 'no_acceptance_progress';
}

/**
 * Judges rounds of validation that have already happened by AgentOps's rules for repair. It launches nothing. The first
 * round is the first validation, and uses none of `repair_rounds`. A round that breaks its contract throws.
 *
 * @example
 * ```ts
 * import { runRepairPhase, type ValidationLeg } from 'agentops-evidence';
 *
 * declare const rounds: ValidationLeg[];
 * const { stop_reason, report } = runRepairPhase(rounds, { repair_rounds: 2 });
 * ```
 */
export function runRepairPhase(
  validations: readonly (ValidationLeg | readonly ValidationLeg[])[],
  options: z.input<typeof optionsSchema> = {},
): RepairPhase {
  const { repair_rounds, cross_model, ...passedOn } = conforming(optionsSchema, options, 'The options object');
  if (!Array.isArray(validations) || validations.length === 0)
    throw violation('The list of rounds', 'It needs round 0.');
  const closed = { ids: new Set<string>(), classes: new Set<string>() };
  let round = readRound(validations[0], 0);
  const counts = [round.findings.size];

  function stop(stop_reason: RepairStopReason): RepairPhase {
    const status = round.status === 'PASS' && stop_reason !== 'converged' ? 'NOT_PROVEN' : round.status;
    const checked = [
      ...counts.map((open, number) => `repair round ${number}: ${open} open findings`),
      ...round.checked,
    ];
    const report = reportOf(status, {
      ...passedOn,
      subject_manifest_digest: round.digest,
      checked,
      not_checked: round.not_checked,
    });
    return { report, open_findings: [...round.findings.values()], rounds_used: counts.length - 1, stop_reason };
  }

  for (let next = 1; round.status !== 'PASS'; next++) {
    const isSpent = next > repair_rounds;
    if (next === validations.length)
      return stop(isSpent && round.findings.size > 0 ? 'repair_budget_exhausted' : 'not_converged');
    if (isSpent) return stop('repair_budget_exhausted');
    const previous = round;
    round = readRound(validations[next], next);
    counts.push(round.findings.size);
    const broken = brokenRule(previous, round, closed);
    if (broken) return stop(broken);
    const stillOpen = new Set(classesOf(round));
    for (const id of closedBetween(previous, round)) closed.ids.add(id);
    for (const name of classesOf(previous)) if (!stillOpen.has(name)) closed.classes.add(name);
  }
  return stop(cross_model && round.families.size < 2 ? 'diversity_unsatisfied' : 'converged');
}
