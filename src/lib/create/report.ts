import type { RpiReport } from '../contracts/rpi-report-schema.ts';

/** An rpi-report.v1. What is not given is null, or an empty list. */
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
