import { criteriaLeftOut, ownIdsLeftOut } from '../contracts/intent.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { IntentFile, NamedPart } from '../discover/evidence.ts';
import { explainBytes } from '../discover/read-parts.ts';
import { utf16Encoding } from '../encoding/byte-changes.ts';
import { inFile, type SuppliedFile } from '../inputs/load-files.ts';
import { addressIn } from '../paths.ts';
import { failed, ok, unchecked, withCause, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { count, someQuoted } from '../wording.ts';

export async function checkIntentAddress(file: SuppliedFile, context: RunContext): Promise<Check[]> {
  const expected = addressIn(file.name, 'intent');
  if (!expected) return [];
  if (expected === file.digest) return inFile(file, [ok('intent.address', 'The intent is named by its digest.')]);
  const cause = await explainBytes(file, new Set([expected]), context);
  const message = 'The intent’s bytes do not have the digest in its name.';
  return inFile(file, [withCause(failed('intent.address', message, { expected, found: file.digest }), cause)]);
}

/** `wanted` are the digests that the file could have been meant to have. */
export async function wrongIntent(file: SuppliedFile, wanted: ReadonlySet<string>, context: RunContext) {
  const cause = await explainBytes(file, wanted, context);
  const message = cause ? 'These are not the exact bytes that were judged.' : 'This is not the intent that was judged.';
  const [expected] = wanted.size === 1 ? wanted : [];
  return withCause(failed('chain.intent', message, { file: file.label, expected, found: file.digest }), cause);
}

export async function checkIntent({ found, offered }: NamedPart<IntentFile>, expected: string, context: RunContext) {
  if (found) return inFile(found, [ok('chain.intent', 'The intent’s bytes have the digest in the verdict.')]);
  if (offered.length === 0) return [unchecked('chain.intent', 'The intent was not supplied.', { expected })];
  return Promise.all(offered.map((file) => wrongIntent(file, new Set([expected]), context)));
}

export function checkCriteria(intent: IntentFile | undefined, verdict: Verdict): Check[] {
  if (!intent || verdict.verdict !== 'PASS') return [];
  const { content } = intent;
  if (!content || utf16Encoding(content.bytes)) {
    const message = `The intent is ${content ? 'UTF-16' : 'too large to read'}, so its criteria are not known.`;
    const hint = 'Compare the verdict’s criteria with the intent yourself, or have a UTF-8 page of Markdown judged.';
    return inFile(intent, [unchecked('chain.criteria', message, { hint })]);
  }
  const leftOut = ownIdsLeftOut(content.parsed, verdict.criteria);
  if (leftOut.length > 0) {
    const message = `The PASS does not judge ${someQuoted(leftOut, 10)}, which the intent lists.`;
    return inFile(intent, [unchecked('chain.criteria', message)]);
  }
  const { length } = content.parsed.criteria;
  const judged = length - criteriaLeftOut(content.parsed, verdict.criteria).length;
  if (judged === 0) return [];
  const message =
    judged === length
      ? `The PASS judges the intent’s ${count(length, 'criterion', 'criteria')}.`
      : 'The PASS judges each criterion that has an id of its own. The others cannot be matched.';
  return inFile(intent, [ok('chain.criteria', message)]);
}
