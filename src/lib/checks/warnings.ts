// What a careful reviewer would look at twice in one verdict. None of it changes the outcome.
import {
  citedBases,
  citedIntentFile,
  isFactsReference,
  isReceiptReference,
  referencesOf,
} from '../contracts/references.ts';
import { isWaiver } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import type { VerdictEvidence } from '../discover/evidence.ts';
import { holdsIntent } from '../encoding/byte-changes.ts';
import { warningsFrom } from '../experiment/warnings.ts';
import { readListed } from '../inputs/list-scope.ts';
import { BUFFER_BYTES } from '../limits.ts';
import type { RunContext } from '../run-context.ts';
import { type Place } from '../sources/tree.ts';
import { quote } from '../wording.ts';
import { factsReadingOf } from './cited-files.ts';

/** Earlier releases wrote no facts, and their verdicts are known by the base that they cite. */
function noCheck(verdict: Verdict): Warning[] {
  const hasRecord = referencesOf(verdict).some((each) => isFactsReference(each) || isReceiptReference(each));
  if (verdict.verdict !== 'PASS' || citedBases(verdict).length === 0 || hasRecord) return [];
  return [{ code: 'no-check', message: 'No blocking check ran on this change.' }];
}

const WAIVED: Warning = { code: 'waived', message: 'No check ran on this change, and no validator judged it.' };

/** The file is found by listing, since the path is the verdict's word and may lead anywhere. */
async function isEdited(place: Place, path: string, intent: Uint8Array, context: RunContext): Promise<boolean> {
  let differs = false;
  await readListed(place, new Set([path]), context, async (_, content, isLink) => {
    if (!isLink) differs = content.size > 2 * BUFFER_BYTES || !holdsIntent(await content.read(), intent);
  });
  return differs;
}

/** `subject` is where the project's copy of the intent is looked for. A project need not have one. */
export async function warningsOf(
  { intent, cited }: VerdictEvidence,
  verdict: Verdict,
  subject: Place | undefined,
  context: RunContext,
): Promise<Warning[]> {
  const facts = cited.flatMap((each) => factsReadingOf(each)?.facts ?? []);
  const warnings = [...facts.flatMap(warningsFrom), ...noCheck(verdict), ...(isWaiver(verdict) ? [WAIVED] : [])];
  const path = citedIntentFile(verdict);
  const judged = intent.found?.content?.bytes;
  if (!subject || !path || !judged || !(await isEdited(subject, path, judged, context))) return warnings;
  const message = `${quote(path)} is no longer the intent that was judged.`;
  return [{ code: 'intent-edited', message, paths: [path] }, ...warnings];
}
