// Puts a validator's answer into the verdict's own shape.
import { ANSWER_SCHEMAS, judgedCriterion, reportedFinding, type ValidatorAnswer } from '../contracts/agent-protocol.ts';
import { NOT_BLANK } from '../contracts/fields.ts';
import { INTEGRITY_FINDING } from '../contracts/standing.ts';
import type { Claim } from '../create/result.ts';
import { isObject } from '../encoding/json-object.ts';
import { shorten } from '../wording.ts';
import { usableAnswer, type Usable } from './answer.ts';
import type { AgentResult } from './callbacks.ts';

/** The reference of a finding for which the validator gave none. */
export const BY_VALIDATOR = 'validator';

const asText = (value: unknown) => shorten(typeof value === 'string' ? value : JSON.stringify(value), 2000);
const listOf = (value: unknown): unknown[] => [value ?? []].flat().filter((item) => item !== '');

/** A doubt must not be lost to its form, so what cannot be read of one is kept as a finding in its own words. */
function withWhatCanBeRead(answer: unknown): unknown {
  if (!isObject(answer) || ANSWER_SCHEMAS.validate.safeParse(answer).success) return answer;
  const results = [answer.verdict, ...listOf(answer.criteria).map((item) => isObject(item) && item.result)];
  const words = results.map((result) => String(result).trim().toUpperCase().replace(' ', '_'));
  const verdict = ['FAIL', 'NOT_PROVEN'].find((doubt) => words.some((word) => word.startsWith(doubt)));
  if (!verdict) return answer;
  const isCriterion = (item: unknown) => judgedCriterion.safeParse(item).success;
  const findings = [...listOf(answer.findings), ...listOf(answer.criteria).filter((item) => !isCriterion(item))];
  return {
    verdict,
    criteria: listOf(answer.criteria).filter(isCriterion),
    findings: findings.map(
      (item, at) => reportedFinding.safeParse(item).data ?? { id: `finding.${at + 1}`, summary: asText(item) },
    ),
    not_checked: listOf(answer.not_checked).map(asText),
  };
}

const stated = (texts?: string[] | null) => (texts ?? []).filter((text) => NOT_BLANK.test(text));

function claimOf({ verdict, criteria, findings, not_checked }: ValidatorAnswer): Claim {
  return {
    verdict,
    criteria: (criteria ?? []).map(({ id, result, evidence_refs, reason }) => ({
      id,
      result,
      evidence_refs: stated(evidence_refs),
      ...(reason && { reason }),
    })),
    findings: (findings ?? []).map(({ id, summary, evidence_refs, class: kind }) => ({
      // That id is the runtime's way to say that there was no answer.
      id: id === INTEGRITY_FINDING ? `${BY_VALIDATOR}.${id}` : id,
      summary,
      evidence_refs: stated(evidence_refs).length > 0 ? stated(evidence_refs) : [BY_VALIDATOR],
      ...(kind && NOT_BLANK.test(kind) && { class: kind }),
    })),
    not_checked: stated(not_checked),
  };
}

export function readClaim(result: AgentResult): Usable<Claim> {
  const readable = 'failure' in result ? result : { answer: withWhatCanBeRead(result.answer) };
  const usable = usableAnswer(readable, ANSWER_SCHEMAS.validate);
  return 'answer' in usable ? { answer: claimOf(usable.answer) } : usable;
}
