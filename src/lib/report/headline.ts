// The words that lead a result. `statuses.ts` has their order.
import { problemsAmong } from '../rules/check.ts';
import { groupRelated, openVerdicts } from './history.ts';
import { PASS_CAVEATS, type Headline, type SummaryStatus } from './statuses.ts';
import { TESTED_LEADS } from './tested-summary.ts';
import type { VerdictRecord, Verification } from './verification.ts';

/** Where every file could be read, these are open only for what the source cannot show, or for an earlier verdict. */
const BEYOND_BYTES = ['subject.content', 'subject.extra', 'subject.kind', 'subject.executable'];

const openRules = ({ checks }: Verification) => problemsAmong(checks).map(({ rule }) => rule);

/** Sound ledgers are all the evidence that was supplied. */
export const isOnlyLedger = (verification: Verification) =>
  verification.ledgers.length > 0 &&
  verification.expected === undefined &&
  openRules(verification).join() === 'chain.verdict';

/** Undefined unless all the evidence is there and holds, and nothing is known against the project's files. */
function caveatOf(verification: Verification, shown: VerdictRecord | undefined): string | undefined {
  const { outcome, subject, subjectCandidates, inputs, verdicts } = verification;
  const open = openRules(verification);
  const selected = verdicts.filter((record) => record.selected);
  if (outcome !== 'incomplete' || !shown || !open.every((rule) => BEYOND_BYTES.includes(rule))) return undefined;
  if (!subject) {
    const wasOffered =
      subjectCandidates.length > 0 || inputs.some(({ role }) => role === 'tree' || role === 'unusable');
    return wasOffered ? undefined : PASS_CAVEATS.files;
  }
  const outdated = selected.filter(({ links }) => links.subject === 'other');
  if (outdated.length > 0) {
    // Files that have changed since a verdict on other work may have been judged by nobody.
    const rounds = groupRelated(verdicts).find((group) => group.includes(shown));
    return outdated.every((each) => each !== shown && rounds?.includes(each)) ? PASS_CAVEATS.history : undefined;
  }
  if (open.includes('subject.content')) return PASS_CAVEATS.files;
  const listsLinks = shown.manifest?.manifest?.entries.some(({ kind }) => kind === 'symlink');
  return listsLinks && open.includes('subject.kind') ? PASS_CAVEATS.links : PASS_CAVEATS.modes;
}

export function headlineOf(verification: Verification, status: SummaryStatus, shown?: VerdictRecord): Headline {
  const { outcome, verdicts } = verification;
  if (status in TESTED_LEADS) {
    const caveat = outcome === 'incomplete' ? PASS_CAVEATS.files : undefined;
    return { status, headline: status.replace('_', ' '), caveat };
  }
  if (isOnlyLedger(verification)) return { status, headline: 'LEDGER INTACT', caveat: 'no change was checked' };
  const caveat = status === 'FILE_DIFFERS' ? undefined : caveatOf(verification, shown);
  // A FAIL or a NOT_PROVEN that stands is the status already.
  if (status !== 'INCOMPLETE') return { status, headline: status, caveat: verification.subject ? undefined : caveat };
  return caveat && openVerdicts(verdicts).length === 0
    ? { status, headline: 'PASS', caveat }
    : { status, headline: status };
}
