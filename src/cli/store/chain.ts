import { isFailed, isOk, type Check } from '../../lib/rules/check.ts';
import type { Input } from '../../lib/sources/input.ts';
import type { VerdictRecord } from '../../lib/verification.ts';
import { verify } from '../../lib/verify.ts';
import { runOptions } from '../terminal/streams.ts';

export const isReceiptReference = (reference: string) => /^[\w-]*receipt:/.test(reference);

/** What stops a store from being a whole chain. The subject is no part of it, and a cited file may stay a claim. */
const breaksChain = (check: Check) =>
  !check.rule.startsWith('subject.') &&
  (isFailed(check) || (!isOk(check) && /^chain\.(expected|intent|manifest|base)$/.test(check.rule)));

/** Follows one verdict's links within a store, as `verify` will. */
export async function followChain(
  store: Input,
  digest: string,
): Promise<{ record?: VerdictRecord; problems: Check[] }> {
  const { verdicts, checks } = await verify({ inputs: [store], expect: digest }, runOptions());
  return { record: verdicts.find((record) => record.asked), problems: checks.filter(breaksChain) };
}
