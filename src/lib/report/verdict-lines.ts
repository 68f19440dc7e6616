// What a reviewer needs of one verdict: its criteria, findings and checks, and a line of facts.
import { uniqueBy } from '../collections.ts';
import { changesBetween } from '../contracts/changes.ts';
import { criteriaLeftOut, type IntentCriterion } from '../contracts/intent.ts';
import { criterionFinder } from '../contracts/intent/passage.ts';
import { isLive } from '../contracts/manifest-schema.ts';
import { isRuntimeReference, sourceLocationsOf, type SourceLocation } from '../contracts/references.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { linesToAllow } from '../experiment/old-tests.ts';
import { pathFault } from '../paths.ts';
import { commandLine, shorten, allOf, count, quote, someOf, someQuoted } from '../wording.ts';
import { checkLines } from './check-lines.ts';
import { RESULT_MARKS, type Mark, type ShownReference, type SummaryLine } from './summary-line.ts';
import type { VerdictRecord, ManifestRecord } from './verification.ts';

const MOST_REFERENCES = 20;

/** Outside the manifest only the spelling can tell a file from a command or a phrase. */
const looksLikeFile = ({ path, firstLine }: SourceLocation) =>
  !pathFault(path) && /^[^\s:]+$/.test(path) && (firstLine !== undefined || /\/[^/]+\.\w+$/.test(path));

function referenceReader({ manifest, cited, facts }: VerdictRecord) {
  const entries = new Map(manifest?.manifest?.entries.map((entry) => [entry.path, entry]));
  const receipts = new Map(cited.map(({ reference, receipt }) => [reference, receipt]));
  const missing = new Set(facts?.references_not_found);

  function locationOf(reference: string): SourceLocation | undefined {
    const places = sourceLocationsOf(reference);
    const listed = places.find(({ path }) => entries.has(path));
    const entry = listed && entries.get(listed.path);
    if (entry) return isLive(entry) ? listed : { path: entry.path, isDeleted: true };
    return places.find(looksLikeFile);
  }

  function read(reference: string): ShownReference[] {
    const receipt = receipts.get(reference);
    if (receipt) return [{ text: shorten(commandLine(receipt.command), 120) }];
    const text = shorten(reference, 200);
    if (missing.has(reference)) return [{ text, isMissing: true }];
    return isRuntimeReference(reference) ? [] : [{ text, location: locationOf(reference) }];
  }

  return (references: readonly string[]) =>
    uniqueBy(references.slice(0, MOST_REFERENCES).flatMap(read), ({ text }) => text);
}

type ReadReferences = ReturnType<typeof referenceReader>;

const MARK_ORDER: Mark[] = ['fail', 'open', 'pass'];
const clip = (text: string) => shorten(text.trim().replace(/\s+/g, ' '), 1000);

/** A criterion is shown whole, unless it runs to pages. */
const LONGEST_TEXT = 10_000;
const wholeText = ({ text }: IntentCriterion) => shorten(text, LONGEST_TEXT).replace(/\s+/g, ' ');

/** Each criterion that the verdict judges, and then each of the intent's that it has no entry for. */
function criterionLines(
  judged: Verdict['criteria'],
  criteria: readonly IntentCriterion[],
  read: ReadReferences,
): SummaryLine[] {
  const criterionOf = criterionFinder(criteria);
  const leftOut = new Set(criteriaLeftOut({ criteria }, judged));
  const hasOtherIds = judged.some(({ id }) => !criterionOf(id));
  return [
    ...judged.map(({ id, result, reason = '', evidence_refs }): SummaryLine => {
      const criterion = criterionOf(id);
      const asked = criterion && wholeText(criterion);
      const words = asked ? { text: asked, note: clip(reason) || undefined } : { text: clip(reason) };
      return { kind: 'criterion', mark: RESULT_MARKS[result], label: id, ...words, references: read(evidence_refs) };
    }),
    ...criteria
      .filter(({ id }) => leftOut.has(id))
      .map((criterion): SummaryLine => {
        const note = hasOtherIds && !criterion.hasOwnId ? 'not judged, unless under another id' : 'not judged';
        return { kind: 'criterion', mark: 'open', label: criterion.id, text: wholeText(criterion), note };
      }),
  ];
}

/** The lines to add to the intent are of use only whole, and with their line breaks, and right after the words that ask for them. */
export function wordsOfFinding(summary: string): Pick<SummaryLine, 'text' | 'verbatim' | 'references'> {
  const at = summary.indexOf(`\n${linesToAllow([])}`);
  if (at < 0) return { text: clip(summary) };
  return {
    text: shorten(summary.slice(0, at).trim(), LONGEST_TEXT),
    verbatim: shorten(summary.slice(at + 1), LONGEST_TEXT),
    references: [],
  };
}

/** What is wrong comes first. A verdict whose digest does not hold has no lines. */
export function verdictLines(record: VerdictRecord): SummaryLine[] {
  const { verdict, digest, intent } = record;
  if (!verdict || !digest) return [];
  const read = referenceReader(record);
  const open = new Set(verdict.criteria.flatMap(({ id, result }) => (result === 'NOT_PROVEN' ? id : [])));
  const notChecked = verdict.not_checked.filter((text) => !open.has(text));
  const findingMark = verdict.verdict === 'FAIL' ? 'fail' : 'open';
  const lines: SummaryLine[] = [
    ...criterionLines(verdict.criteria, intent?.criteria ?? [], read),
    ...verdict.findings.map(({ id, summary, evidence_refs }): SummaryLine => ({
      kind: 'finding',
      mark: findingMark,
      label: id,
      references: read(evidence_refs),
      ...wordsOfFinding(summary),
    })),
    ...notChecked.map((text): SummaryLine => ({
      kind: 'not checked',
      mark: 'open',
      label: 'Not checked',
      text: clip(text),
    })),
    ...checkLines(record),
  ];
  return MARK_ORDER.flatMap((mark) => lines.filter((line) => line.mark === mark)).map((line) => ({
    ...line,
    label: shorten(line.label, 120),
  }));
}

/** Each validator's program and model. Where those are not known it says so, lest a stub look like the best model. */
export function whoJudged({ verdict, facts }: VerdictRecord): string {
  const named = (text: string) => quote(shorten(text, 60));
  const validators = facts?.validators
    .slice(0, 5)
    .map(({ program, model }) => `${named(program)} (${model ? `model ${named(model)}` : 'no model known'})`);
  if (validators?.length) return `judged by ${allOf(validators)}`;
  const context = verdict?.validator_context_id;
  if (context) return `judged by ${named(context)} (no program or model known)`;
  return facts ? 'no validator was asked' : 'no validator named';
}

export function sizeOfChange({ manifest, base }: ManifestRecord): string | undefined {
  if (!manifest) return undefined;
  if (base) return `${count(changesBetween(base, manifest).length, 'file')} changed`;
  return `${count(manifest.entries.filter(isLive).length, 'file')} in the manifest`;
}

/** The listed principals, and each other key by its fingerprint, since that one may have run the validator. */
export function whoSigned({ signatures }: VerdictRecord): string {
  const principals = [...new Set(signatures.flatMap((each) => each.principals))];
  const unlisted = signatures.filter((each) => each.principals.length === 0);
  const keys = [...new Set(unlisted.flatMap(({ fingerprint }) => (fingerprint ? quote(fingerprint) : [])))];
  const signers = [
    principals.length > 0 && someQuoted(principals),
    keys.length > 0 && `${keys.length > 1 ? 'unknown keys' : 'an unknown key'} ${someOf(keys, 2)}`,
  ].filter(Boolean);
  if (signers.length > 0) return `signed by ${signers.join(' and by ')}`;
  if (signatures.length === 0) return 'unsigned';
  return signatures.some(({ status }) => status === 'invalid') ? 'signature not valid' : 'signature not checked';
}
