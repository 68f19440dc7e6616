// What ran on the change, with each test check's counts.
import { uniqueBy } from '../collections.ts';
import type { CheckFactsEntry } from '../contracts/facts-schema.ts';
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import { parseCitation } from '../contracts/references.ts';
import { oldTestsFault } from '../experiment/old-tests.ts';
import { whatTestsShowed } from '../experiment/test-summary.ts';
import { commandLine } from '../wording.ts';
import type { SummaryLine } from './summary-line.ts';
import type { VerdictRecord } from './verification.ts';

export function measuredLine(check: CheckFactsEntry): SummaryLine {
  const { command, cwd, blocking, head } = check;
  const [counted, further] = whatTestsShowed(check);
  const parts = [
    (!head.counts || !hasPassed(head)) && describeEnding(head),
    counted,
    head.altered && 'it altered the change',
    !blocking && 'not blocking',
  ];
  return {
    kind: 'check',
    mark: hasPassed(head) && !oldTestsFault(check) && !head.altered ? 'pass' : 'fail',
    label: commandLine(command) + (cwd === '.' ? '' : ` (in ${cwd})`),
    text: parts.filter(Boolean).join(' · '),
    note: further,
  };
}

/** The facts' checks, and then any cited receipt that they do not cover. */
export function checkLines({ facts, cited }: VerdictRecord): SummaryLine[] {
  const covered = new Set(facts?.checks.map(({ receipt }) => receipt));
  const receipts = uniqueBy(cited, ({ file }) => file).flatMap(({ reference, receipt }) =>
    receipt && !(hasPassed(receipt) && covered.has(parseCitation(reference)?.digest ?? '')) ? receipt : [],
  );
  const measured = facts?.checks.map(measuredLine) ?? [];
  // A failed receipt is left out only where the facts admit the failure.
  const failures = new Set(facts?.checks.flatMap(({ head, command }) => (hasPassed(head) ? [] : commandLine(command))));
  return [
    ...measured,
    ...receipts
      .filter(({ command }) => !failures.has(commandLine(command)))
      .map((receipt): SummaryLine => ({
        kind: 'check',
        mark: hasPassed(receipt) ? 'pass' : 'fail',
        label: commandLine(receipt.command),
        text: describeEnding(receipt),
      })),
  ];
}
