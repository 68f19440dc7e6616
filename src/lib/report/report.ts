import type { Check } from '../rules/check.ts';
import type { Result } from '../contracts/fields.ts';
import type { Outcome, Role, VerdictRecord, Verification } from '../verification.ts';
import { LIMITS_OF_PROOF } from './answers.ts';

export interface ReportedVerdict {
  digest: string;
  result: Result;
  file: string;
  validated_at: string;
  acceptance_digest: string;
  subject_manifest_digest: string;
  /** Whether the subject matches this verdict's manifest in all that its source can show. */
  matches_subject: boolean;
  /** Supplied verdicts whose digest this one's intent quotes. */
  follows: string[];
}

/** `verification-report.v1`. Later releases may add fields. */
export interface Report {
  schema_version: 'verification-report.v1';
  outcome: Outcome;
  /** The intact verdicts of the question, oldest first. */
  verdicts: ReportedVerdict[];
  /** Other intact verdicts that were supplied. */
  history: ReportedVerdict[];
  subject: { name: string; top: string } | null;
  coverage: { manifest_digest: string; declared_roots: string[]; exclusions: string[]; entries: number }[];
  inputs: { name: string; role: Role; sha256?: string }[];
  checks: Check[];
  asides: Check[];
  cannot_show: readonly string[];
}

function reported({ intact, verdict, file, manifest, follows }: VerdictRecord): ReportedVerdict[] {
  if (!intact || !verdict) return [];
  const {
    artifact_digest: digest,
    verdict: result,
    validated_at,
    acceptance_digest,
    subject_manifest_digest,
  } = verdict;
  const matches_subject = manifest?.matchesSubject ?? false;
  return [{ digest, result, file, validated_at, acceptance_digest, subject_manifest_digest, matches_subject, follows }];
}

export function toReport({ outcome, verdicts, subject, manifests, inputs, checks, asides }: Verification): Report {
  return {
    schema_version: 'verification-report.v1',
    outcome,
    verdicts: verdicts.filter((record) => record.asked).flatMap(reported),
    history: verdicts.filter((record) => !record.asked).flatMap(reported),
    subject: subject ?? null,
    coverage: manifests.flatMap(({ manifest }) => {
      if (!manifest) return [];
      const { canonical_manifest_digest: manifest_digest, declared_roots, exclusions, entries } = manifest;
      return [{ manifest_digest, declared_roots, exclusions, entries: entries.length }];
    }),
    inputs: inputs.map(({ input, role, sha256 }) => ({ name: input.name, role, sha256 })),
    checks,
    asides,
    cannot_show: LIMITS_OF_PROOF,
  };
}

/** What `ao-evidence verify` exits with. */
export function exitCodeOf({ outcome, verdicts }: Verification): 0 | 1 | 2 | 3 | 4 {
  if (outcome !== 'consistent') return ({ inconsistent: 1, unchecked: 2, incomplete: 3 } as const)[outcome];
  return verdicts.every((record) => !record.asked || record.verdict?.verdict === 'PASS') ? 0 : 4;
}
