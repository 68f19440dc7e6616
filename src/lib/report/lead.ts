// The sentences under a summary's headline, which say why it is what it is and what to do next.
import { INTEGRITY_FINDING } from '../contracts/standing.ts';
import { isFailed, isOk } from '../rules/check.ts';
import { count, quote, someQuoted } from '../wording.ts';
import { agreementOf, sentences } from './agreement.ts';
import { recordOf } from './answers.ts';
import { meaningOf } from './intent-notes.ts';
import { latestVerdict } from './standing-record.ts';
import type { SummaryStatus } from './statuses.ts';
import { TESTED_LEADS } from './tested-summary.ts';
import type { InputRecord, InputRole, VerdictRecord, Verification } from './verification.ts';
import { waiverLead } from './waiver.ts';

const MOST_FILES = 3;

const DOES_NOT_COUNT = 'The PASS that the verdict records does not count.';

const NO_JUDGMENT = 'No usable judgment was made. Fix the cause below, and have it judged again.';

const NEXT_STEPS = {
  FAIL: 'It needs a fix for each failure below, and then a new verdict.',
  NOT_PROVEN: 'It needs evidence for what is open below, and then a new verdict.',
};

export const whyUnused = ({ input, unused = '' }: InputRecord) => `${quote(input.name)} ${unused}.`;

/** Someone who supplies single files in place of a project wants to know first whether those were judged. */
export function filesInLead({ outcome, subject, inputs }: Verification): InputRecord[] {
  if (outcome !== 'incomplete' || subject) return [];
  return [false, true].flatMap((is) => inputs.filter(({ isJudgedFile }) => isJudgedFile === is)).slice(0, MOST_FILES);
}

const UNUSABLE: InputRole[] = ['broken', 'unsupported', 'would-be-verdict', 'unusable'];

/** The inputs that hold no evidence, and yet keep the result from being better. */
export const strayInputs = ({ inputs, checks }: Verification) =>
  inputs.filter(
    ({ input, role }) =>
      (UNUSABLE.includes(role) || (input.type === 'file' && input.bytes.size === 0)) &&
      checks.some((check) => !isOk(check) && check.file === input.name),
  );

/** A stray file says nothing against a PASS, so the reader is not told that it does. */
function aboutPass(verification: Verification): string {
  const stray = strayInputs(verification).map(({ input }) => input.name);
  return verification.checks.every((check) => !isFailed(check) || stray.includes(check.file ?? ''))
    ? `Nothing else failed, and the verdict records PASS. Remove or replace ${someQuoted(stray)} to get a result.`
    : DOES_NOT_COUNT;
}

export function leadOf(verification: Verification, status: SummaryStatus, shown?: VerdictRecord): string {
  const agreement = agreementOf(verification).detail;
  const record = recordOf(verification.verdicts);
  const selected = verification.verdicts.filter((each) => each.selected);
  const isSeveral = selected.length > 1 && selected.some((each) => each.intact);
  const several = isSeveral ? `${count(selected.length, 'verdict')}: ${record.headline}. ${record.detail}` : undefined;
  const recorded = several ?? (record.result && `The verdict is intact and records ${record.result}.`);
  const files = filesInLead(verification).map(whyUnused);
  const tallies = verification.checks
    .filter((check) => isOk(check) && ['ledger.chain', 'memory.review'].includes(check.rule))
    .map((check) => check.message);
  const unsettled = verification.outcome !== 'consistent' && agreement;
  switch (status) {
    case 'INCONSISTENT':
      return sentences([agreement, record.result === 'PASS' ? aboutPass(verification) : recorded]);
    case 'NO_ALLOWED_SIGNER':
      return sentences([recorded, 'It counts only once an allowed signer has signed it.', agreement]);
    case 'FILE_DIFFERS':
      return sentences([...files, recorded, agreement]);
    case 'FAIL':
    case 'NOT_PROVEN':
      return sentences([
        several ?? meaningOf(status, shown),
        shown !== latestVerdict(verification) && `The ${status} below still stands.`,
        shown?.verdict?.findings.some(({ id }) => id === INTEGRITY_FINDING) ? NO_JUDGMENT : NEXT_STEPS[status],
        ...files,
        ...tallies,
        unsettled,
      ]);
    case 'TESTS_FAIL':
    case 'NOT_TESTED':
    case 'TESTS_CHANGED':
    case 'TESTS_HOLD':
      return sentences([TESTED_LEADS[status], record.result === 'PASS' && DOES_NOT_COUNT]);
    case 'WAIVED':
      return sentences([shown && waiverLead(verification, shown), several, ...files, unsettled]);
    case 'PASS':
      return sentences([several ?? meaningOf(status, shown), ...tallies, agreement]);
    default:
      return sentences([recorded, ...files, ...tallies, agreement]);
  }
}
