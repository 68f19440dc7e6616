// What the adapter's two functions share: how a value is held to its contract, and the report that they return.
import * as z from 'zod';
import { NOT_BLANK } from '../../contracts/fields.ts';
import type { RpiReport } from '../../contracts/rpi-report-schema.ts';
import { EvidenceError } from '../../errors.ts';

export const notBlank = z.string().regex(NOT_BLANK, 'a string that is not blank');

export const violation = (what: string, problem: string) =>
  new EvidenceError('callback.invalid', `${what} breaks its contract. ${problem}`);

export function conforming<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw violation(what, `${problems.join('; ')}.`);
}

/** What is not given is null, or an empty list. */
export function reportOf(status: RpiReport['status'], known: Partial<RpiReport>): RpiReport {
  return {
    schema_version: 'rpi-report.v1',
    status,
    intent_ref: known.intent_ref ?? null,
    acceptance_digest: known.acceptance_digest ?? null,
    subject_manifest_digest: known.subject_manifest_digest ?? null,
    verdict_ref: known.verdict_ref ?? null,
    verdict_digest: known.verdict_digest ?? null,
    checked: known.checked ?? [],
    not_checked: known.not_checked ?? [],
  };
}
