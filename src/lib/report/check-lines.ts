// What ran on the change, with each test check's counts.
import { uniqueBy } from '../collections.ts';
import type { CheckFactsEntry, Facts, RunFacts } from '../contracts/facts-schema.ts';
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import { parseCitation } from '../contracts/references.ts';
import { oldTestsFault } from '../experiment/old-tests.ts';
import { amount, commandLine, count } from '../wording.ts';
import type { SummaryLine } from './summary-line.ts';
import type { VerdictRecord } from './verification.ts';

function describeCounts({ passed, failed, skipped }: NonNullable<RunFacts['counts']>, base?: RunFacts): string {
  const before = base?.counts ? ` (${amount(base.counts.passed)} before)` : '';
  return [
    `${count(passed, 'test passes', 'tests pass')}${before}`,
    failed > 0 && count(failed, 'fails', 'fail'),
    skipped > 0 && `${amount(skipped)} skipped`,
  ]
    .filter(Boolean)
    .join(', ');
}

function onOldCode(run: RunFacts | null | undefined): string | undefined {
  if (!run || run.setup_failed || run.timed_out) return undefined;
  return hasPassed(run) ? 'they pass without the change too' : 'they fail without the change';
}

function measuredLine(check: CheckFactsEntry, { files, given_tests }: Facts): SummaryLine {
  const { command, cwd, blocking, head, tests } = check;
  const isBroken = oldTestsFault(check, files, given_tests) !== undefined;
  const parts = [
    (!head.counts || !hasPassed(head)) && describeEnding(head),
    head.counts ? describeCounts(head.counts, tests?.base) : tests && 'tests were not counted',
    isBroken ? 'the old tests do not hold' : onOldCode(tests?.old_code),
    head.altered && 'it altered the change',
    !blocking && 'not blocking',
  ];
  return {
    kind: 'check',
    mark: hasPassed(head) && !isBroken && !head.altered ? 'pass' : 'fail',
    label: commandLine(command) + (cwd === '.' ? '' : ` (in ${cwd})`),
    text: parts.filter(Boolean).join(' · '),
  };
}

/** The facts' checks, and then any cited receipt that they do not cover. */
export function checkLines({ facts, cited }: VerdictRecord): SummaryLine[] {
  const covered = new Set(facts?.checks.map(({ receipt }) => receipt));
  const receipts = uniqueBy(cited, ({ file }) => file).flatMap(({ reference, receipt }) =>
    receipt && !(hasPassed(receipt) && covered.has(parseCitation(reference)?.digest ?? '')) ? receipt : [],
  );
  const measured = facts?.checks.map((check) => measuredLine(check, facts)) ?? [];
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
