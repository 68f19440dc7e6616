import { CAUSES } from '../rules/causes.ts';
import { failed, isOk, ok, unchecked, type Check } from '../rules/check.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { standIns, type Cast } from '../discover/resolve.ts';
import { explainBytes } from '../discover/loose-roles.ts';
import { sealedVerdict, type SuppliedVerdict } from '../discover/select-verdicts.ts';
import type { SuppliedFile } from '../inputs/load-files.ts';
import type { RunContext } from '../run-context.ts';

async function mismatch(file: SuppliedFile, expected: string, context: RunContext): Promise<Check> {
  const cause = await explainBytes(file, new Set([expected]), context);
  const message = cause
    ? `These are not the exact bytes that were judged. ${CAUSES[cause].proof}`
    : 'This is not the intent that was judged.';
  return failed('chain.intent', message, { file: file.label, expected, found: file.digest, ...(cause && { cause }) });
}

export async function linkIntent(cast: Cast, supplied: SuppliedVerdict, verdict: Verdict, context: RunContext) {
  const expected = verdict.acceptance_digest;
  const named = supplied.asked ? cast.request.intent : undefined;
  const isNamed = (file: SuppliedFile) => file.source === named;
  const file = named
    ? cast.loose.find((each) => isNamed(each) && each.digest === expected)
    : cast.partners.files.get(expected);
  if (file)
    return {
      file,
      checks: [ok('chain.intent', 'The intent’s bytes have the digest in the verdict.', { file: file.label })],
    };

  const checks: Check[] = [];
  const tried = named
    ? cast.loose.filter((each) => isNamed(each) && cast.askedCount === 1)
    : standIns(cast, supplied, 'intent');
  for (const standIn of tried) checks.push(await mismatch(standIn, expected, context));
  if (checks.length > 0) return { checks };
  const message = named ? 'The named intent could not be matched with this verdict.' : 'The intent was not supplied.';
  return { checks: [unchecked('chain.intent', message, { expected })] };
}

/** Loose files that look like the intent and are not, where the right one was found elsewhere. Silence would pass for a match. */
export async function spareIntents(cast: Cast, links: readonly Check[], context: RunContext): Promise<Check[]> {
  const supplied = cast.verdicts.find((each) => each.asked);
  const expected = supplied && sealedVerdict(supplied)?.acceptance_digest;
  if (!expected || !links.some((check) => check.rule === 'chain.intent' && isOk(check))) return [];
  const hint = 'Another file is the intent. To require this one, name it with `--intent` or “Use as intent”.';
  const spare = standIns(cast, supplied, 'intent').filter((file) => !cast.acceptanceDigests.has(file.digest));
  return Promise.all(spare.map(async (file) => ({ ...(await mismatch(file, expected, context)), hint })));
}
