// Reads one round of validation, and merges its legs. A leg is one validator's result.
import * as z from 'zod';
import { digest, RESULTS } from '../../contracts/fields.ts';
import { worstResult } from '../../contracts/standing.ts';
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
export type OpenFinding = z.output<typeof finding>;
type BoundEvidence = Record<'resolves' | 'preexisting' | 'introduced', string[]> & { subject_digest?: string };

export type Round = ReturnType<typeof readRound>;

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

export function readRound(value: unknown, number: number) {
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
