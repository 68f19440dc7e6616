// The checks between a verdict and the files that it cites: facts, receipts and any others.
import type { Facts } from '../contracts/facts-schema.ts';
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import {
  isCheckReceipt,
  isFactsReference,
  isMalformedReceipt,
  referencesOf,
  supportingReferences,
} from '../contracts/references.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { CitedEvidence } from '../discover/evidence.ts';
import { oldTestsFault } from '../experiment/old-tests.ts';
import { inFile, isInTree, type SuppliedFile } from '../inputs/load-files.ts';
import { failed, problemsOrOk, unchecked, ok, type Check } from '../rules/check.ts';
import { quote, commandLine } from '../wording.ts';

const UNREADABLE_FACTS = unchecked(
  'chain.facts',
  'This is cited as the facts, but it is in no format that this version reads, so it is not known what was measured.',
);

const ELSEWHERE = {
  subject_manifest_digest: 'The facts were measured on other files than those judged.',
  acceptance_digest: 'The facts were measured against another intent than the one judged.',
};

export function checkFactsAreAbout(facts: Facts, verdict: Verdict): Check[] {
  const problems = (['subject_manifest_digest', 'acceptance_digest'] as const)
    .filter((field) => facts[field] !== verdict[field])
    .map((field) =>
      failed('chain.facts', ELSEWHERE[field], { pointer: `/${field}`, expected: verdict[field], found: facts[field] }),
    );
  return problemsOrOk('chain.facts', problems, 'The facts are about the files and the intent that were judged.');
}

function checkOldTests({ checks }: Facts, { verdict }: Verdict): Check[] {
  if (verdict !== 'PASS' || !checks.some(({ tests }) => tests)) return [];
  const problems = checks.flatMap((check, index) => {
    const fault = oldTestsFault(check)?.why;
    if (!fault) return [];
    const message = `The verdict is PASS, but the old tests of the check ${quote(check.id)} do not hold: ${fault}.`;
    return failed('verdict.pass.tests', message, { pointer: `/checks/${index}/tests` });
  });
  return problemsOrOk('verdict.pass.tests', problems, 'The old tests hold on the new code.');
}

export function receiptReadingOf({ found }: CitedEvidence) {
  return found && 'reading' in found && found.reading.kind === 'receipt' ? found.reading : undefined;
}

export function factsReadingOf({ found }: CitedEvidence) {
  return found && 'reading' in found && found.reading.kind === 'facts' ? found.reading : undefined;
}

function notFound({ citation: { reference, digest }, offered, sameName }: CitedEvidence): Check[] {
  const detail = (file: SuppliedFile) => ({ file: file.label, expected: digest, found: file.digest });
  const cited = quote(reference);
  const checks = [
    ...offered.map((file) =>
      failed('chain.evidence', `This is not the file that the verdict cites as ${cited}.`, detail(file)),
    ),
    ...sameName.map((file) =>
      unchecked(
        'chain.evidence',
        `The file cited as ${cited} was not found. This one only has its name.`,
        detail(file),
      ),
    ),
  ];
  if (checks.length > 0) return checks;
  const absent = (message: string) => [unchecked('chain.evidence', message, { expected: digest })];
  if (isFactsReference(reference)) return absent('The facts that the verdict cites were not supplied.');
  return isCheckReceipt(reference) ? absent('A check receipt that the verdict cites was not supplied.') : [];
}

function checkSubjectOf(receipt: Receipt, { subject_manifest_digest: expected }: Verdict): Check {
  const found = receipt.subject_manifest_digest;
  if (found === expected) return ok('chain.receipt', 'The check ran on the subject that was judged.');
  const detail = { pointer: '/subject_manifest_digest', expected, found };
  return failed('chain.receipt', 'The cited check ran on another subject than the one judged.', detail);
}

function checkPassed(receipt: Receipt): Check {
  const command = quote(commandLine(receipt.command));
  if (hasPassed(receipt)) return ok('verdict.pass.receipts', `The cited check ${command} exited 0.`);
  const found = describeEnding(receipt);
  const message = `The verdict is PASS, but it cites the check ${command}, which ${found}.`;
  return failed('verdict.pass.receipts', message, { expected: 'exited 0', found });
}

const UNREADABLE_RECEIPT = unchecked(
  'verdict.pass.receipts',
  'This is cited as a check receipt, but it is no ao-evidence-check.v1, so it is not known whether the check passed.',
  { hint: 'Read the file yourself, or have `ao-evidence validate INTENT` run the check.' },
);

function checkFacts(cited: CitedEvidence, verdict: Verdict): Check[] {
  const reading = factsReadingOf(cited);
  if (!reading) return isFactsReference(cited.citation.reference) ? [UNREADABLE_FACTS] : [];
  return reading.facts ? [...checkFactsAreAbout(reading.facts, verdict), ...checkOldTests(reading.facts, verdict)] : [];
}

export function checkCitedFiles(cited: readonly CitedEvidence[], verdict: Verdict): Check[] {
  const supporting = verdict.verdict === 'PASS' ? supportingReferences(verdict) : new Set<string>();
  const checks = cited.flatMap((each) => {
    const { found, citation } = each;
    if (!found) return notFound(each);
    const reading = receiptReadingOf(each);
    const supportsPass = supporting.has(citation.reference);
    return inFile(found, [
      ok('chain.evidence', 'The cited file has the cited digest.'),
      // A loose file has its own checks already.
      ...(isInTree(found) ? ((reading ?? factsReadingOf(each))?.checks ?? []) : []),
      ...checkFacts(each, verdict),
      ...(reading?.receipt ? [checkSubjectOf(reading.receipt, verdict)] : []),
      ...(reading?.receipt && supportsPass ? [checkPassed(reading.receipt)] : []),
      ...(!reading && supportsPass && isCheckReceipt(citation.reference) ? [UNREADABLE_RECEIPT] : []),
    ]);
  });
  const malformed = referencesOf(verdict).filter(isMalformedReceipt);
  const hint = 'Ask for a verdict that cites the file with its whole digest, as `ao-evidence` writes it.';
  return [
    ...checks,
    ...malformed.map((each) =>
      unchecked('chain.evidence', `The reference ${quote(each)} has no whole digest.`, { hint }),
    ),
  ];
}
