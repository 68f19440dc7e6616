import type { Verdict } from '../contracts/verdict-schema.ts';
import { readVerdict } from '../contracts/verdict.ts';
import { isObject, type JsonObject } from '../encoding/json-object.ts';
import { webHasher } from '../encoding/sha256.ts';
import { EvidenceError } from '../errors.ts';
import { isIn, isOk, withoutHint, type Check } from '../rules/check.ts';
import { namesOf, type CreateOptions, type Warned } from './options.ts';

export function invalidDraft(label: string, checks: readonly Check[] = []): EvidenceError {
  return new EvidenceError('draft.invalid', `${label} is not a valid draft.`, {
    hint: 'A draft is a JSON object with verdict, criteria, findings, evidence_refs, checked, not_checked and validated_at.',
    checks: checks.map(withoutHint),
  });
}

/** The draft with the runtime's fields in place of its own, not yet sealed. */
export async function readDraft(
  draft: unknown,
  fields: JsonObject,
  options: CreateOptions,
): Promise<{ verdict: Verdict } & Warned> {
  const label = namesOf(options).draft;
  if (!isObject(draft)) throw invalidDraft(label);
  // An optional field that a caller left undefined has no canonical form.
  const bound = JSON.parse(JSON.stringify({ ...draft, ...fields, artifact_digest: '0'.repeat(64) })) as JsonObject;
  const { verdict, checks } = await readVerdict(bound, options.hasher ?? webHasher, true);
  const faults = checks.filter((check) => !isOk(check) && !isIn(check, 'independence', 'pass'));
  if (!verdict || faults.length > 0) throw invalidDraft(label, faults);
  const replaced = ['acceptance_digest', 'subject_manifest_digest'].filter(
    (key) => draft[key] && draft[key] !== fields[key],
  );
  return { verdict, warnings: replaced.map((key) => `The draft states another ${key}. The true one replaces it.`) };
}
