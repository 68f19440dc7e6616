// The last step turns the evidence and its results into the records that a reader is shown.
import { factsReadingOf, receiptReadingOf, checkFactsAreAbout } from '../checks/cited-files.ts';
import type { Results } from '../checks/evidence.ts';
import type { SubjectResult } from '../checks/subjects.ts';
import { isIntact } from '../checks/verdict-selection.ts';
import { remember, uniqueBy } from '../collections.ts';
import { compareInstants } from '../contracts/timestamp.ts';
import {
  candidatesOf,
  sealedVerdict,
  type CitedEvidence,
  type Evidence,
  type IntentFile,
  type ManifestEvidence,
  type VerdictEvidence,
} from '../discover/evidence.ts';
import type { SuppliedFile } from '../inputs/load-files.ts';
import { isFailed, isIn, isOk, worstStatus, type Check } from '../rules/check.ts';
import type { CitedFile, IntentRecord, Link, ManifestRecord, VerdictRecord } from './verification.ts';

function linkFrom(checks: readonly Check[], found: unknown): Link {
  const status = worstStatus(checks);
  if (status === 'failed') return 'broken';
  if (!found) return 'absent';
  return status === 'ok' ? 'holds' : 'partial';
}

function subjectLink(result: SubjectResult | undefined): Link {
  if (!result) return 'absent';
  return result.isOutdated ? 'other' : linkFrom(result.checks, result.matches !== undefined);
}

export function describeManifest(evidence: ManifestEvidence, results: Results): ManifestRecord {
  const { label, reading } = evidence.file;
  const base = evidence.base.found?.reading;
  const subject = results.subjects.get(evidence.file);
  return {
    file: label,
    digest: reading.digest,
    stated: reading.stated,
    manifest: reading.manifest,
    base: base?.manifest,
    link: linkFrom([...reading.checks, ...(base?.checks ?? []), ...(results.bases.get(evidence) ?? [])], true),
    subject: subjectLink(subject),
    matchesSubject: subject?.matches ?? false,
  };
}

function describeIntent({ label, size, content }: IntentFile): IntentRecord {
  return { file: label, size, bytes: content?.bytes, text: content?.text, ...content?.parsed };
}

function describeCited(cited: CitedEvidence): CitedFile[] {
  if (!cited.found) return [];
  const readings = { receipt: receiptReadingOf(cited)?.receipt, facts: factsReadingOf(cited)?.facts };
  return [{ reference: cited.citation.reference, file: cited.found.label, ...readings }];
}

function factsOf(each: VerdictEvidence) {
  const verdict = sealedVerdict(each);
  const all = each.cited.flatMap((cited) => factsReadingOf(cited)?.facts ?? []);
  return verdict && all.find((facts) => checkFactsAreAbout(facts, verdict).every(isOk));
}

const DIGESTS = /(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/g;

export function describeEvidence(evidence: Evidence, results: Results) {
  const manifests = new Map<ManifestEvidence, ManifestRecord>();
  const manifestRecord = (each: ManifestEvidence) => remember(manifests, each, () => describeManifest(each, results));
  const supplied = new Set(evidence.verdicts.map((each) => each.reading.digest));
  const quotes = new Map<string, string[]>();
  // Real repairs have a new intent that quotes the digest of the verdict that they answer.
  const quotedIn = ({ digest, content }: IntentFile) =>
    remember(quotes, digest, () => [...new Set(content?.text.match(DIGESTS))].filter((each) => supplied.has(each)));

  function describeVerdict(each: VerdictEvidence): VerdictRecord {
    const { id, selected, files, reading, cited } = each;
    const result = results.verdicts.get(each);
    const intent = each.intent.found;
    const manifest = each.manifest.found && manifestRecord(each.manifest.found);
    const intact = isIntact(each) && !result?.checks.some((check) => isFailed(check) && isIn(check, 'pass'));
    return {
      id,
      file: files[0]?.label ?? '',
      stated: reading.stated,
      digest: reading.digest,
      verdict: reading.verdict,
      intact,
      selected,
      links: {
        verdict: intact ? 'holds' : 'broken',
        intent: linkFrom(result?.intent ?? [], intent),
        manifest: manifest && result?.manifest.every(isOk) ? manifest.link : linkFrom(result?.manifest ?? [], manifest),
        subject: manifest?.subject ?? 'absent',
      },
      intent: intent && describeIntent(intent),
      manifest,
      cited: cited.flatMap(describeCited),
      facts: factsOf(each),
      notSupplied: cited.filter((item) => !item.found).map((item) => item.citation.reference),
      signatures: result?.signatures ?? [],
      follows: intent ? quotedIn(intent) : [],
    };
  }

  // Of verdicts from the same instant, one that the subject matches counts as the latest.
  const rank = (record: VerdictRecord) => Number(record.manifest?.matchesSubject ?? false);
  const sorted = evidence.verdicts
    .map((each) => ({ each, record: describeVerdict(each) }))
    .sort((a, b) => compareInstants(a.each.time, b.each.time) || rank(a.record) - rank(b.record));
  const selected = sorted.filter(({ record }) => record.selected && record.digest);
  // An older verdict's warnings are about files that have changed since.
  const current = selected.filter((entry) => entry === selected.at(-1) || entry.record.manifest?.matchesSubject);
  const warnings = current.toReversed().flatMap(({ each }) => results.verdicts.get(each)?.warnings ?? []);
  const { place } = evidence.subject;
  return {
    verdicts: sorted.map(({ record }) => record),
    warnings: uniqueBy(warnings, ({ message }) => message),
    manifests: evidence.manifests.map(manifestRecord),
    subject: place && { name: place.tree.input.name, top: place.top },
    subjectCandidates: candidatesOf(evidence.subject).map((tree) => tree.input.name),
  };
}

/** Every file that a verdict was read from, or was given. */
export function filesOf({ verdicts }: Evidence): SuppliedFile[] {
  return verdicts.flatMap(({ files, cited, signatures }) => [
    ...files,
    ...cited.flatMap(({ found, offered }) => found ?? offered),
    ...signatures,
  ]);
}
