// Do the files agree? The outcome in words.
import { groupBy } from '../collections.ts';
import { isFailed, isIn, isOk, problemsAmong, type Check } from '../rules/check.ts';
import { RULES, type DifferenceKind } from '../rules/table.ts';
import { allOf, amount, count, quote } from '../wording.ts';
import { exitCodeOf } from './exit-code.ts';
import { isOnlyLedger } from './headline.ts';
import type { ManifestRecord, VerdictRecord, Verification } from './verification.ts';

export interface Statement {
  headline: string;
  /** Whole sentences. Text from files stands in double quotes. */
  detail: string;
}

export const differenceOf = (check: Check) => (isFailed(check) ? RULES[check.rule].difference : undefined);

/** In the order in which differences are listed. */
export const DIFFERENCE_WORDS: Record<DifferenceKind, string> = {
  changed: 'changed',
  missing: 'missing',
  extra: 'extra',
  mode: 'with another execute bit',
};

function withPlace({ path, file, message }: Check): string {
  const place = path ?? file;
  return place === undefined ? message : `${quote(place)}: ${message}`;
}

export const sentences = (parts: readonly (string | false | undefined)[]) => parts.filter(Boolean).join(' ');

/** The first check in its own words, and a count of the others. */
function firstOf([first, ...others]: readonly Check[], ending: string, describe = withPlace): string {
  return sentences([first && describe(first), others.length > 0 && `${count(others.length, 'more check')} ${ending}.`]);
}

/** The first fault in the evidence in its own words, then the subject's differences by kind. */
function whatFailed(failures: Check[]): string {
  const byKind = groupBy(failures, differenceOf);
  const differences = Object.entries(DIFFERENCE_WORDS).flatMap(([kind, word]) => {
    const times = byKind.get(kind as DifferenceKind)?.length;
    return times && failures.length > 1 ? [`${amount(times)} ${word}`] : [];
  });
  const faults = differences.length > 0 ? (byKind.get(undefined) ?? []) : failures;
  return sentences([
    firstOf(faults, 'failed'),
    differences.length > 0 && `Files differ from the manifest: ${allOf(differences)}.`,
  ]);
}

/** What a source cannot show is said once, in other words. */
const UNSEEN = { 'subject.executable': 'execute bits', 'subject.kind': 'links' } as const;

function whatMatches(selected: readonly VerdictRecord[]): string {
  if (selected.length < 2) return 'Every file matches byte for byte.';
  const { length } = selected.filter((record) => record.manifest?.matchesSubject);
  if (length === selected.length) return 'The files match each of the verdicts byte for byte.';
  return `The files match ${length === 1 ? 'one' : amount(length)} of the verdicts byte for byte.`;
}

function whatIsOpen(verification: Verification): string {
  const { checks, verdicts, subject, subjectCandidates, manifests, inputs } = verification;
  const open = problemsAmong(checks);
  if (isOnlyLedger(verification)) return 'A ledger holds no verdict, so no change was checked.';
  if (checks.some(({ rule }) => rule === 'memory.review')) {
    const unmade = open.filter(({ rule }) => rule !== 'chain.verdict');
    return sentences([
      firstOf(unmade, 'could not be made'),
      'A memory folder holds no verdict on a change, so none was checked.',
    ]);
  }
  const rules = new Set(open.map((check) => check.rule));
  const selected = verdicts.filter((record) => record.selected);
  const [only] = selected.length === 1 ? selected : [];
  const bound = [only?.links.intent === 'holds' && 'this intent', only?.manifest && 'this manifest'].flatMap(
    (name) => name || [],
  );
  const hasOutdated = selected.some((record) => record.links.subject === 'other');
  const hasTree = subject !== undefined || inputs.some(({ role }) => role === 'tree');
  const lacksFiles = rules.has('subject.content') && !hasTree && subjectCandidates.length === 0;
  const lacking = [
    ...[...rules].flatMap((rule) => RULES[rule].part ?? []),
    ...(lacksFiles ? ['the project’s files'] : []),
  ];
  const unseen = Object.entries(UNSEEN).flatMap(([rule, name]) =>
    open.some((check) => check.rule === rule) ? [name] : [],
  );
  const isSaidElsewhere = (check: Check) =>
    RULES[check.rule].part !== undefined ||
    check.rule in UNSEEN ||
    (check.rule === 'subject.content' && (lacksFiles || hasOutdated || manifests.length === 0));
  const unsaid = open.filter((check) => !isSaidElsewhere(check));
  const filesMatch = (!rules.has('subject.content') || hasOutdated) && manifests.some((each) => each.matchesSubject);
  return sentences([
    bound.length > 0 && `The verdict belongs to ${allOf(bound)}.`,
    firstOf(unsaid, 'could not be made', (check) =>
      isIn(check, 'input') || check.path ? withPlace(check) : check.message,
    ),
    filesMatch && whatMatches(selected),
    unseen.length > 0 && `This source cannot show ${allOf(unseen)}; a tar can.`,
    hasOutdated && 'Not every verdict judged the files as they are now.',
    lacking.length > 0 && `Add ${allOf(lacking)} to check the rest.`,
  ]);
}

/** Nothing was edited then, and the reader must not be told so. */
export const lacksOnlySigner = ({ outcome, checks }: Verification) =>
  outcome === 'inconsistent' && checks.every((check) => !isFailed(check) || check.rule === 'signature.signer');

export function agreementOf(verification: Verification): Statement {
  const { outcome, checks, subject, verdicts } = verification;
  if (lacksOnlySigner(verification)) {
    const reasons = new Set(checks.filter(isFailed).map((check) => check.message));
    return { headline: 'No allowed signer has signed it', detail: sentences([...reasons].slice(0, 3)) };
  }
  if (outcome === 'inconsistent')
    return { headline: 'No, they do not agree', detail: whatFailed(checks.filter(isFailed)) };
  if (outcome === 'incomplete')
    return { headline: 'Not everything could be checked', detail: whatIsOpen(verification) };
  if (outcome === 'unchecked') {
    const reason = checks.find((check) => isIn(check, 'input')) ?? checks.find((check) => !isOk(check));
    return { headline: 'Nothing could be checked', detail: reason ? withPlace(reason) : '' };
  }
  const headline = exitCodeOf(verification) === 0 ? 'Yes, everything agrees' : 'The evidence is intact';
  // Only the gate passes with no verdict, and its checks say why.
  if (verdicts.length === 0) return { headline, detail: sentences(checks.map((check) => check.message)) };
  const isWhole = ({ manifest }: ManifestRecord) => manifest?.declared_roots.includes('.');
  // A file that was added after the verdict lies outside its manifest, and only a list of the changed paths shows it.
  const isCovered = checks.some(({ rule }) => rule === 'subject.coverage') || verification.manifests.every(isWhole);
  const matches = `The verdict matches its intent, its manifest and the files in ${quote(subject?.name ?? '')}.`;
  return { headline, detail: sentences([matches, !isCovered && 'Only the files that it lists were compared.']) };
}
