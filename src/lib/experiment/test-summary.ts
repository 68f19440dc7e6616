// Which tests a reviewer is told of, and what a check's tests showed, in the words that an agent gets too.
// Names may repeat or differ from run to run, so they only explain what counts decide.
import { groupBy } from '../collections.ts';
import type { CheckFactsEntry, FurtherRuns, RunFacts } from '../contracts/facts-schema.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import { amount, count, quote } from '../wording.ts';
import { oldTestsFault, ranIn } from './old-tests.ts';
import type { TestNames } from './tally.ts';

const NONE: TestNames = { passed: [], failed: [], skipped: [] };
const MOST_KEPT = 50;
const MOST_SHOWN = 10;

const ran = ({ passed, failed }: TestNames) => [...passed, ...failed];
const some = <Test>(all: Test[]) =>
  all.length > 0 ? { total: all.length, first: all.slice(0, MOST_KEPT) } : undefined;

/** Those of `before` that `after` lacks, or has less often. Unless it has fewer in all, they may only have been renamed. */
function lost(before: readonly string[], after: readonly string[]): string[] {
  if (after.length >= before.length) return [];
  const kept = groupBy(after, String);
  return before.filter((name) => kept.get(name)?.pop() === undefined);
}

/** The tests that fail in `run`, and then those in `gone`. */
export function failingTests(run = NONE, base = NONE, gone: string[] = []): FurtherRuns['broken'] {
  const failedOnBase = new Set(base.failed);
  const describe = (result: 'failed' | 'gone') => (name: string) => ({
    name,
    result,
    failed_on_base: failedOnBase.has(name),
  });
  return some([...run.failed.map(describe('failed')), ...gone.map(describe('gone'))]);
}

/** The tests that fail in `run`, those of the base that it lacks, and those that it passes and the head does not. */
export function brokenTests(run = NONE, base = NONE, head = NONE): FurtherRuns['broken'] {
  return failingTests(run, base, [...lost(ran(base), ran(run)), ...lost(run.passed, head.passed)]);
}

/** A file that did not load is among the failures, but it is no test of the head's. */
export function newFailingTests(oldCode = NONE, base = NONE, head = NONE): FurtherRuns['new_failing'] {
  const [old, passing] = [new Set(ran(base)), new Set(head.passed)];
  return some(oldCode.failed.filter((name) => passing.has(name) && !old.has(name)));
}

function listTests(texts: readonly string[], total: number): string {
  const shown = texts.slice(0, MOST_SHOWN);
  return shown.join(', ') + (total > shown.length ? ` and ${count(total - shown.length, 'other')}` : '');
}

/** Each test's name, with what became of it. */
export function listBroken({ total, first }: NonNullable<FurtherRuns['broken']>): string {
  const describe = ({ name, result, failed_on_base }: (typeof first)[number]) => {
    if (result === 'gone') return `${quote(name)} (${failed_on_base ? 'failed on the base, and ' : ''}no longer runs)`;
    return `${quote(name)} (${failed_on_base ? 'fails on the base too' : 'fails only with the change'})`;
  };
  // Each assertion of a test may carry that test's name.
  const texts = [...new Set(first.map(describe))];
  return listTests(texts, total - (first.length - texts.length));
}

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
  return run.counts.failed === 0 && ranIn(run) >= ranIn(head) ? 'the change’s tests pass without it too' : undefined;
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
