// The one summary of a verification. The terminal, Markdown and the page only render it.
import { uniqueBy } from '../collections.ts';
import { citedSubmodules, earlierVerdictsOf } from '../contracts/references.ts';
import { deciderOf } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import { LEDGER_LIMITS } from '../ledger/vocabulary.ts';
import { CAUSES } from '../rules/causes.ts';
import { isFailed, isOk, type Check } from '../rules/check.ts';
import { ownFindingId, entryName } from '../rules/entries.ts';
import { amount, count, quote, shortDigest, shorten } from '../wording.ts';
import { DIFFERENCE_WORDS, differenceOf, lacksOnlySigner } from './agreement.ts';
import { notVerifiedHere } from './answers.ts';
import { changedFilesOf, withSize, type ChangedFile } from './changed-files.ts';
import { findDecisions, type Mention } from './decisions.ts';
import { exitCodeOf } from './exit-code.ts';
import { headlineOf, isOnlyLedger } from './headline.ts';
import { historiesOf, openVerdicts, titleOf, type RelatedVerdicts } from './history.ts';
import { intentNotes, scopeFact } from './intent-notes.ts';
import { filesInLead, leadOf, strayInputs, whyUnused } from './lead.ts';
import { summarisedVerdict } from './standing-record.ts';
import { CLEAN_STATUSES, STATUSES, type Headline, type SummaryStatus } from './statuses.ts';
import type { SummaryLine } from './summary-line.ts';
import { testedStatus, testedLines } from './tested-summary.ts';
import { sizeOfChange, verdictLines, whoJudged, whoSigned } from './verdict-lines.ts';
import type { Outcome, VerdictRecord, Verification } from './verification.ts';
import { waiverStatus } from './waiver.ts';

/** In `lead`, `notes`, `facts` and `notVerified`, text from files stands in double quotes. */
export interface Summary extends Headline {
  /** `good` only where the exit code is 0, and never for a waiver or for changed tests. */
  tone: 'good' | 'bad' | 'open';
  outcome: Outcome;
  exitCode: number;
  /** The intent's title. */
  title?: string;
  /** Why the status is what it is, and the next step. */
  lead: string;
  /** What to look at twice. It is shown before all else. */
  warnings: Warning[];
  /** What was supplied and not used, and what else a reviewer must not miss. */
  notes: string[];
  lines: SummaryLine[];
  /** What changed between the base manifest and the manifest. */
  files: ChangedFile[];
  /** The decision records that the intent, a reason or a finding names. */
  decisions: Mention[];
  facts: string[];
  /** Failed checks, other than `differences` between the subject and the manifest. */
  problems: Check[];
  differences: Check[];
  notChecked: Check[];
  passedChecks: number;
  /** Empty unless there are several verdicts. */
  histories: RelatedVerdicts[];
  /** What is wrong with files that have no effect on the outcome. */
  otherFiles: Check[];
  /** What this result leaves open, beyond the limits of every verdict. */
  notVerified: string[];
  /** Of the verdict that the title, lines and facts are from. */
  digests: [name: string, digest: string][];
  /** The ids whose entries in the error index explain this result. `ao-evidence explain` takes them. */
  entries: string[];
}

const MOST_NAMED = 5;
const MOST_DIFFERENCE_LINES = 3;

function statusOf(verification: Verification, shown: VerdictRecord | undefined): SummaryStatus {
  const { outcome } = verification;
  const result = shown?.intact ? shown.verdict?.verdict : undefined;
  const tested = testedStatus(verification);
  // At the gate, tests that hold do not make up for a verdict that is missing.
  if (tested && (outcome !== 'unchecked' || tested === 'TESTS_FAIL')) return tested;
  if (outcome === 'inconsistent') return lacksOnlySigner(verification) ? 'NO_ALLOWED_SIGNER' : 'INCONSISTENT';
  if (outcome === 'unchecked') return 'UNCHECKED';
  if (result === 'NOT_PROVEN') return waiverStatus(verification, shown) ?? result;
  if (result === 'FAIL') return result;
  if (outcome === 'consistent') return result ?? 'EXEMPT';
  return filesInLead(verification).some((file) => !file.isJudgedFile) ? 'FILE_DIFFERS' : 'INCOMPLETE';
}

/** These exit 0, but a reviewer must look, so they are never green. */
const CAUTIOUS_STATUSES: SummaryStatus[] = ['WAIVED', 'NOT_TESTED', 'TESTS_CHANGED'];
const BAD_STATUSES: SummaryStatus[] = ['INCONSISTENT', 'NO_ALLOWED_SIGNER', 'FAIL', 'TESTS_FAIL', 'FILE_DIFFERS'];

/** Other judgments of the same files, which a pin or a bundle would otherwise keep out of sight. */
function historyNotes({ verdicts }: Verification, shown: VerdictRecord | undefined): string[] {
  const verdict = shown?.intact ? shown.verdict : undefined;
  if (!verdict) return [];
  const supplied = new Set(verdicts.map((each) => each.digest));
  // A warning names these already.
  const warned = new Set(shown?.facts?.earlier_doubts.map((doubt) => doubt.verdict));
  const contrary = verdicts.flatMap(({ intact, selected, verdict: other }) =>
    intact &&
    !selected &&
    other &&
    other.verdict !== 'PASS' &&
    !warned.has(other.artifact_digest) &&
    other.subject_manifest_digest === verdict.subject_manifest_digest
      ? [other]
      : [],
  );
  const absent = earlierVerdictsOf(verdict).filter((digest) => !supplied.has(digest));
  const differing = verdicts.filter((each) => each.selected && each.links.subject === 'broken');
  return [
    ...(verdict.verdict === 'PASS' ? contrary.slice(-3) : []).map(
      (other) =>
        `The same files were also judged ${other.verdict}, in verdict ${quote(shortDigest(other.artifact_digest))}.`,
    ),
    ...(absent.length > 0
      ? [`This verdict follows ${count(absent.length, 'earlier one')} that was not supplied.`]
      : []),
    ...(verdicts.length > 1 ? differing.slice(-3) : []).map(
      ({ id }) => `The differences are from verdict ${quote(shortDigest(id))}.`,
    ),
  ];
}

/** The latest verdict says nothing of another intent, whose FAIL would be found only in the history. */
function otherIntentNotes({ verdicts }: Verification, shown: VerdictRecord | undefined): string[] {
  const notes = openVerdicts(verdicts)
    .filter(({ group }) => !group.some((each) => each === shown))
    .toSorted((a, b) => STATUSES.indexOf(a.verdict) - STATUSES.indexOf(b.verdict))
    .map(
      ({ last, verdict, findings: [first] }) =>
        `Another intent, ${quote(titleOf(last))}, was last judged ${verdict}${first ? `: ${quote(first.summary)}` : ''}.`,
    );
  return withRestCounted(notes, 'other intents have no PASS');
}

function withRestCounted(notes: string[], others: string): string[] {
  const rest = notes.length - MOST_NAMED;
  return rest > 1 ? [...notes.slice(0, MOST_NAMED), `${amount(rest)} ${others}.`] : notes;
}

function unusedNotes(verification: Verification, lead: string): string[] {
  const inLead = [
    ...filesInLead(verification),
    ...strayInputs(verification).filter(({ input }) => lead.includes(quote(input.name))),
  ];
  const unused = verification.inputs.filter((each) => each.unused && !inLead.includes(each));
  return withRestCounted(unused.map(whyUnused), 'other inputs were not used');
}

function factsOf(
  { outcome, manifests, subject, tested, testedOn }: Verification,
  shown: VerdictRecord | undefined,
): string[] {
  const verdict = shown?.digest ? shown.verdict : undefined;
  const manifest = shown ? shown.manifest : manifests[0];
  const exempt = shown?.facts?.files.filter(({ kind }) => kind === 'exempt').length ?? 0;
  const facts = tested?.facts ?? shown?.facts;
  const tests = facts?.files.filter(({ kind }) => kind === 'test') ?? [];
  const rewritten = tests.reduce((sum, { removed }) => sum + (removed ?? 0), 0);
  const submodules = verdict ? citedSubmodules(verdict).length : 0;
  return [
    manifest && sizeOfChange(manifest),
    rewritten > 0 && `${count(rewritten, 'line')} of existing tests rewritten or removed`,
    exempt > 0 && count(exempt, 'exempt file'),
    subject?.top && `files read from ${quote(`${subject.top}/`)} in ${quote(subject.name)}`,
    submodules > 0 && `${count(submodules, 'submodule')} changed`,
    verdict && facts?.checks[0] && `tests run by ${tested || facts.tested_in_ci ? 'CI' : 'the change’s author'}`,
    testedOn &&
      !tested &&
      shown?.facts?.checks.length !== 0 &&
      verdict?.verdict === 'PASS' &&
      `tested on ${quote(testedOn.slice(0, 12))}, not on the current base`,
    verdict && shown && whoJudged(shown),
    verdict && shown && whoSigned(shown),
    verdict && outcome === 'consistent' && 'evidence intact',
    scopeFact(shown),
  ].flatMap((fact) => fact || []);
}

/** The first few paths that differ, which a reviewer needs before any criterion. */
function differenceLines(differences: readonly Check[]): SummaryLine[] {
  return differences.slice(0, MOST_DIFFERENCE_LINES).map((check) => ({
    kind: 'difference',
    mark: 'fail',
    label: shorten(check.path ?? '', 120),
    text: DIFFERENCE_WORDS[differenceOf(check) ?? 'changed'],
    note: check.cause && CAUSES[check.cause].title,
  }));
}

const MOST_DECISIONS = 20;
const SEARCHED_CHARACTERS = 200_000;

function decisionsOf({ intent }: VerdictRecord, lines: readonly SummaryLine[]): Mention[] {
  const texts = [intent?.text, ...lines.flatMap(({ text, note }) => [text, note])].join('\n');
  const mentions = findDecisions(texts.slice(0, SEARCHED_CHARACTERS));
  return uniqueBy(mentions, ({ address }) => address).slice(0, MOST_DECISIONS);
}

/** A validator may give its own finding any id, so only the findings of a verdict that no validator decided count. */
function entriesOf(summary: Omit<Summary, 'entries'>, verdict?: Verdict): string[] {
  const { status, caveat, problems, differences, notChecked, lines, warnings } = summary;
  const isOwn = status === 'TESTS_FAIL' || (verdict && deciderOf(verdict) !== 'validator');
  const reasons = [
    ...(caveat ? [] : [...problems, ...differences, ...notChecked].map(({ rule }) => rule)),
    ...lines.flatMap(({ kind, label }) => (isOwn && kind === 'finding' && ownFindingId(label)) || []),
  ];
  const needsHeadline = reasons.length === 0 && !CLEAN_STATUSES.includes(status);
  return uniqueBy([...(needsHeadline ? [status] : reasons), ...warnings.map(({ code }) => code)], entryName);
}

/** Several verdicts often lack the same thing, which is said once. */
const withoutRepeats = (checks: Check[]) =>
  uniqueBy(checks, (check) => JSON.stringify({ ...check, verdict: undefined }));

/**
 * What a reviewer needs of a verification, in the order in which to show it.
 *
 * @example
 * ```ts
 * import { summarise, verify } from 'agentops-evidence';
 *
 * const { status, title, lead } = summarise(await verify({ inputs: [] }));
 * console.log(status, title ?? '', lead);
 * ```
 */
export function summarise(verification: Verification): Summary {
  const { outcome, checks, verdicts, asides } = verification;
  const shown = summarisedVerdict(verification);
  const status = statusOf(verification, shown);
  const tone = BAD_STATUSES.includes(status) ? 'bad' : 'open';
  const exitCode = exitCodeOf(verification);
  const failures = checks.filter(isFailed);
  const differences = Object.keys(DIFFERENCE_WORDS).flatMap((kind) =>
    failures.filter((check) => differenceOf(check) === kind),
  );
  const verdict = shown?.digest ? shown.verdict : undefined;
  const { tested } = verification;
  const lead = leadOf(verification, status, shown);
  const judged = shown ? verdictLines(shown) : [];
  const lines = tested ? [...judged.filter(({ kind }) => kind !== 'check'), ...testedLines(tested)] : judged;
  const summary: Omit<Summary, 'entries'> = {
    ...headlineOf(verification, status, shown),
    tone: exitCode === 0 && !CAUTIOUS_STATUSES.includes(status) ? 'good' : tone,
    outcome,
    exitCode,
    title: shown?.intent?.title ? shorten(shown.intent.title, 200) : undefined,
    lead,
    warnings: verification.warnings,
    notes: [
      ...otherIntentNotes(verification, shown),
      ...historyNotes(verification, shown),
      ...unusedNotes(verification, lead),
      ...intentNotes(shown),
      ...(verification.ledgers.length > 0 ? [LEDGER_LIMITS] : []),
    ],
    lines: [...differenceLines(differences), ...lines],
    files: shown && verdict ? changedFilesOf(shown) : (tested?.facts?.files.map(withSize) ?? []),
    decisions: shown ? decisionsOf(shown, lines) : [],
    facts: factsOf(verification, shown),
    problems: withoutRepeats(failures.filter((check) => !differenceOf(check))),
    differences,
    // Someone who checks a ledger has not forgotten a verdict.
    notChecked: isOnlyLedger(verification)
      ? []
      : withoutRepeats(checks.filter((check) => check.status === 'unchecked')),
    passedChecks: checks.filter(isOk).length,
    histories: verdicts.length > 1 ? historiesOf(verdicts) : [],
    otherFiles: asides,
    notVerified: notVerifiedHere(verification),
    digests: verdict
      ? [
          ['Verdict', verdict.artifact_digest],
          ['Intent', verdict.acceptance_digest],
          ['Manifest', verdict.subject_manifest_digest],
        ]
      : [],
  };
  return { ...summary, entries: entriesOf(summary, verdict) };
}
