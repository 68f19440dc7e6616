import { readEvidence } from '../contracts/reading.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import { isCheckReceipt, parseCitation, referencesOf, supportingReferences } from '../contracts/references.ts';
import { storePath } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { webHasher, type Hasher } from '../encoding/sha256.ts';
import { EvidenceError } from '../errors.ts';
import { failed, isOk, type Check } from '../rules/check.ts';
import { quote } from '../wording.ts';
import type { CreateOptions } from './options.ts';
import { bytesOf, type StoredFile } from './stored-files.ts';

export interface CitedReceipts {
  files: StoredFile[];
  /** The `check-receipt:` references that lead to no file. */
  missing: string[];
  /** Why the checks that the verdict or a criterion rests on are no support. A finding may cite a failed one. */
  failures: string[];
}

/** By a receipt's digest, what a store holds for it. */
export type ReceiptSource = (
  digest: string,
  reference: string,
) => Uint8Array | undefined | Promise<Uint8Array | undefined>;

function endingOf({ timed_out, signal, exit_code }: Receipt): string {
  if (timed_out) return 'timed out';
  return signal ? `was ended by ${signal}` : `exited ${String(exit_code)}`;
}

async function readReceipt(content: Uint8Array, digest: string, verdict: Verdict, hasher: Hasher) {
  const found = await hasher.digest(bytesOf(content));
  if (found !== digest) {
    return { problems: [failed('chain.evidence', 'This is not the file that is cited.', { expected: digest, found })] };
  }
  const reading = await readEvidence(content, hasher);
  if (reading.kind !== 'receipt') return { problems: [] };
  const { receipt } = reading;
  const problems = reading.checks.filter((check) => !isOk(check));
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
  const support = supportingReferences(verdict);
  const cited: CitedReceipts = { files: [], missing: [], failures: [] };
  const checks: Check[] = [];
  for (const reference of referencesOf(verdict)) {
    const digest = parseCitation(reference)?.digest;
    const content = digest === undefined ? undefined : await source(digest, reference);
    if (!digest || !content) {
      if (isCheckReceipt(reference)) cited.missing.push(reference);
      continue;
    }
    const path = storePath('receipt', digest);
    const { receipt, problems } = await readReceipt(content, digest, verdict, hasher);
    checks.push(...problems.map((check) => ({ ...check, file: path, hint: undefined })));
    if (!cited.files.some((file) => file.path === path)) cited.files.push({ path, content });
    if (receipt && !hasPassed(receipt) && support.has(reference)) {
      cited.failures.push(`The draft is PASS, but the check ${quote(receipt.command.join(' '))} ${endingOf(receipt)}.`);
    }
  }
  if (checks.length === 0) return cited;
  const hint = 'Run the check again with this manifest, and cite the new reference.';
  throw new EvidenceError('receipt.invalid', 'The draft cites a receipt that does not hold for these files.', {
    hint,
    checks,
  });
}
