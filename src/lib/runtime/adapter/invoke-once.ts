import * as z from 'zod';
import { digest, nonEmpty, RESULTS } from '../../contracts/fields.ts';
import type { RpiReport } from '../../contracts/rpi-report-schema.ts';
import { reportOf } from '../../create/report.ts';
import { conforming, notBlank, violation } from './contract.ts';

const guardSchema = z.strictObject({
  decision: z.enum(['CONTINUE', 'STOP']),
  reason: z.string().regex(/^[^.!?\r\n]*[.!?]$/, 'one line, whose only ".", "!" or "?" ends it'),
  frozen_outcome: notBlank,
  parked_process_work: z.array(notBlank),
  remaining_proof: z.array(notBlank),
  stop_condition: notBlank,
});

const planSchema = z.object({ acceptance_digest: digest, intent_ref: z.string().nullish() });
const subjectSchema = z.object({ subject_manifest_digest: digest.nullish() });

const validationSchema = z.object({
  verdict: z.enum(RESULTS),
  acceptance_digest: digest,
  subject_manifest_digest: digest,
  author_context_id: nonEmpty,
  validator_context_id: nonEmpty,
  freshness_attestation: z.object({ source: z.enum(['runtime', 'caller']), attester_identity: nonEmpty }),
  verdict_ref: nonEmpty.nullish(),
  verdict_digest: digest.nullish(),
  checked: z.array(z.string()).nullish(),
  not_checked: z.array(z.string()).nullish(),
});

export type GuardDecision = z.input<typeof guardSchema>;
export type PhaseValidation = z.input<typeof validationSchema>;
type Eventually<Value> = Value | Promise<Value>;

/**
 * One pass of AgentOps's fixed-dispatch adapter. Each callback is called at most once, in order. A STOP from the guard, or
 * null from `plan` or `implement`, ends the pass early. A result that breaks its contract throws `callback.invalid`.
 *
 * @example
 * ```ts
 * import { invokeOnce, type GuardDecision, type PhaseValidation } from 'agentops-evidence';
 *
 * declare const guard: (intent: string) => GuardDecision;
 * declare const plan: (intent: string) => { acceptance_digest: string } | null;
 * declare const implement: () => Promise<{ subject_manifest_digest: string } | null>;
 * declare const validate: () => Promise<PhaseValidation>;
 *
 * const report = await invokeOnce('Round totals to cents.', guard, plan, implement, validate);
 * ```
 */
export async function invokeOnce<Intent, Plan extends z.input<typeof planSchema>, Subject extends object>(
  intent: Intent,
  guard: (intent: Intent) => Eventually<GuardDecision>,
  plan: (intent: Intent) => Eventually<Plan | null | undefined>,
  implement: (resolved: Plan) => Eventually<Subject | null | undefined>,
  validate: (resolved: Plan, subject: Subject) => Eventually<PhaseValidation>,
): Promise<RpiReport> {
  const { decision, reason } = conforming(guardSchema, await guard(intent), 'The guard’s result');
  if (decision === 'STOP') {
    return reportOf('NOT_PLANNED', {
      checked: [`anti-ceremony guard: STOP — ${reason}`],
      not_checked: ['plan', 'implement', 'validate'],
    });
  }

  const resolved = await plan(intent);
  if (resolved === null || resolved === undefined)
    return reportOf('NOT_PLANNED', { not_checked: ['implement', 'validate'] });
  const { acceptance_digest, intent_ref } = conforming(planSchema, resolved, 'Plan’s result');
  const planned = { acceptance_digest, intent_ref: intent_ref || 'caller' };

  const subject = await implement(resolved);
  if (subject === null || subject === undefined)
    return reportOf('NOT_BUILT', { ...planned, checked: ['plan'], not_checked: ['validate'] });
  const built = conforming(subjectSchema, subject, 'Implement’s result').subject_manifest_digest;

  const what = 'Validate’s result';
  const judged = conforming(validationSchema, await validate(resolved, subject), what);
  if (judged.acceptance_digest !== acceptance_digest) throw violation(what, 'Its acceptance_digest is not Plan’s.');
  if (built && judged.subject_manifest_digest !== built)
    throw violation(what, 'Its subject_manifest_digest is not Implement’s.');
  if (judged.author_context_id === judged.validator_context_id)
    throw violation(what, 'Its author_context_id and validator_context_id are the same.');
  if (!judged.verdict_ref !== !judged.verdict_digest)
    throw violation(what, 'It must have both verdict_ref and verdict_digest, or neither.');
  return reportOf(judged.verdict, {
    ...judged,
    ...planned,
    checked: judged.checked ?? [],
    not_checked: judged.not_checked ?? [],
  });
}
