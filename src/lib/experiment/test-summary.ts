// What a check's tests showed, in words. A reviewer and an agent are told the same.
import type { CheckFactsEntry, FurtherRuns, RunFacts } from '../contracts/facts-schema.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import { amount, count, quote } from '../wording.ts';
import { oldTestsFault, ranIn } from './old-tests.ts';
import { listTests } from './test-names.ts';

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

function onOldCode(head: RunFacts, { old_code: run, new_failing, base }: FurtherRuns): string | undefined {
  if (!run || run.setup_failed || run.timed_out) return undefined;
  if (new_failing) {
    const { total, first } = new_failing;
    return `${count(total, 'new test fails', 'new tests fail')} without the change: ${listTests(first.map(quote), total)}`;
  }
  if (!head.counts) return `the check ${hasPassed(run) ? 'passes' : 'fails'} without the change`;
  // With no count there, something such as a linter stopped the check before any test.
  if (!run.counts) return undefined;
  const failed = run.counts.failed - (base.counts?.failed ?? 0);
  if (failed > 0 && ranIn(run) < ranIn(head)) return 'some tests do not load without the change';
  if (failed > 0) return `${count(failed, 'test fails', 'tests fail')} without the change`;
  return run.counts.failed === 0 && ranIn(run) >= ranIn(head) ? 'they pass without the change too' : undefined;
}

function describeRun({ head, tests }: CheckFactsEntry): string | undefined {
  if (head.counts) return describeCounts(head.counts, tests?.base);
  if (head.report_fault) return `tests were not counted, since ${head.report_fault}`;
  return tests && hasPassed(head) ? 'tests were not counted: have the runner write a report to {report}' : undefined;
}

/** The counts come first, and then what the further runs showed. */
export function whatTestsShowed(check: CheckFactsEntry): string[] {
  const { head, tests } = check;
  const isBroken = hasPassed(head) && oldTestsFault(check) !== undefined;
  return [describeRun(check), isBroken ? 'the old tests do not hold' : tests && onOldCode(head, tests)].flatMap(
    (text) => text ?? [],
  );
}
