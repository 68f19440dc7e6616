// Reads a validator's draft, and the receipts that it cites.
import { readEvidence } from '../contracts/reading.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import { citationsOf } from '../contracts/references.ts';
import { storePath } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { readVerdict } from '../contracts/verdict.ts';
import { bytesOf } from '../encoding/bytes.ts';
import { isObject, type JsonObject } from '../encoding/json-object.ts';
import { webHasher, type Hasher } from '../encoding/sha256.ts';
import { EvidenceError } from '../errors.ts';
import { failed, isIn, isOk, problemsAmong, withoutHint, type Check } from '../rules/check.ts';
import { namesOf, type CreateOptions, type Warned } from './options.ts';
import type { StoredFile } from './stored-files.ts';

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

/** What each reference leads to. A file that is no check receipt has no `receipt`. */
export type CitedReceipts = Map<string, { file: StoredFile; receipt?: Receipt }>;

/** By a receipt's digest, what a store holds for it. */
export type ReceiptSource = (
  digest: string,
  reference: string,
) => Uint8Array | undefined | Promise<Uint8Array | undefined>;

async function readReceipt(content: Uint8Array, digest: string, verdict: Verdict, hasher: Hasher) {
  const found = await hasher.digest(bytesOf(content));
  if (found !== digest) {
    return { problems: [failed('chain.evidence', 'This is not the file that is cited.', { expected: digest, found })] };
  }
  const reading = await readEvidence(content, hasher);
  if (reading.kind !== 'receipt') return { problems: [] };
  const { receipt } = reading;
  const problems = problemsAmong(reading.checks);
  if (receipt && receipt.subject_manifest_digest !== verdict.subject_manifest_digest) {
    const detail = { expected: verdict.subject_manifest_digest, found: receipt.subject_manifest_digest };
    problems.push(failed('chain.receipt', 'The cited check ran on other files than those judged.', detail));
  }
  return { receipt, problems };
}

/** It throws for a damaged receipt, or one about other files: a verdict that cited it would never verify. */
export async function readCitedReceipts(
  verdict: Verdict,
  source: ReceiptSource,
  { hasher = webHasher }: CreateOptions,
): Promise<CitedReceipts> {
  const cited: CitedReceipts = new Map();
  const checks: Check[] = [];
  for (const { reference, digest } of citationsOf(verdict)) {
    const content = await source(digest, reference);
    if (!content) continue;
    const path = storePath('receipt', digest);
    const { receipt, problems } = await readReceipt(content, digest, verdict, hasher);
    checks.push(...problems.map((check) => ({ ...check, file: path, hint: undefined })));
    cited.set(reference, { file: { path, content }, receipt });
  }
  if (checks.length === 0) return cited;
  const hint = 'Run the check again with this manifest, and cite the new reference.';
  throw new EvidenceError('receipt.invalid', 'The draft cites a receipt that does not hold for these files.', {
    hint,
    checks,
  });
}
