import { readEvidence } from '../contracts/reading.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import { citationsOf } from '../contracts/references.ts';
import { storePath } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { bytesOf } from '../encoding/bytes.ts';
import { webHasher, type Hasher } from '../encoding/sha256.ts';
import { EvidenceError } from '../errors.ts';
import { failed, problemsAmong, type Check } from '../rules/check.ts';
import type { CreateOptions } from './options.ts';
import type { StoredFile } from './stored-files.ts';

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
