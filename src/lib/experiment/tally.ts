export interface TestCounts {
  passed: number;
  /** Also errors, cancelled tests and test files that did not load. */
  failed: number;
  /** Also tests that are pending, filtered out or expected to fail, since their result decides nothing. */
  skipped: number;
}

export type Status = keyof TestCounts;

/** Full names, with their suites. A name may repeat. */
export type TestNames = Record<Status, string[]>;

export interface NamedTest {
  status: Status;
  name: string;
}

/** What an output or a report has shown so far. */
export interface Tally extends TestCounts {
  /** A runner has reported its tests, if only that there were none. */
  isCounted: boolean;
  /** Something failed that a summary may leave out, such as a suite's hook. The result then has at least one failure. */
  hasFailure: boolean;
  /** How many of the failures are no test of their own, such as a teardown or a whole file. */
  failedOutside: number;
  named: NamedTest[];
}

export const noTests = (): TestCounts => ({ passed: 0, failed: 0, skipped: 0 });
export const emptyTally = (): Tally => ({
  ...noTests(),
  isCounted: false,
  hasFailure: false,
  failedOutside: 0,
  named: [],
});

export function addTo(tally: Tally, { passed = 0, failed = 0, skipped = 0 }: Partial<TestCounts>) {
  tally.passed += passed;
  tally.failed += failed;
  tally.skipped += skipped;
  tally.isCounted = true;
}

/** Memory stays bounded even if a program prints results for ever. Later tests are still counted. */
const MOST_NAMES = 500_000;

export function addNames<Test>(named: Test[], tests: readonly Test[]) {
  for (const test of tests) if (named.length < MOST_NAMES) named.push(test);
}

export function addTest(tally: Tally, status: Status, name: string) {
  addTo(tally, { [status]: 1 });
  addNames(tally.named, [{ status, name }]);
}

export const fullName = (...parts: string[]) => parts.filter(Boolean).join(' > ');

/** A base is counted without the failures that are no test, since mending one of those adds no test that passes. */
export function countsOf(tally: Tally, isBase = false): TestCounts | undefined {
  const { isCounted, passed, failed, skipped, hasFailure, failedOutside } = tally;
  if (!isCounted) return undefined;
  // With no test left, any run would pass as many.
  const isOnlyTests = isBase && passed + failed > failedOutside;
  return {
    passed,
    failed: isOnlyTests ? Math.max(failed - failedOutside, 0) : Math.max(failed, Number(hasFailure)),
    skipped,
  };
}

/** What each word of a summary counts as. Others, such as `warnings`, `total` and `subtests passed`, are not tests. */
const MEANINGS = new Map(
  Object.entries({
    passed: 'pass,passed',
    failed: 'fail,failed,failures,error,errors,cancelled,timed out,exec failed,unexpected successes',
    skipped: 'skip,skipped,todo,ignored,filtered out,deselected,xfailed,xpassed,expected fail,expected failures',
  }).flatMap(([kind, words]) => words.split(',').map((word) => [word, kind as Status] as const)),
);

/** Reads a list such as `1 failed, 3 passed` or `failures=1, skipped=2`. */
export function countsIn(list: string): TestCounts {
  const counts = noTests();
  for (const item of list.replace(/\([^()]*\)/g, '').split(/[,;|]/)) {
    const kind = MEANINGS.get(item.replace(/\d+|=/g, '').trim());
    if (kind) counts[kind] += Number(/\d+/.exec(item)?.[0] ?? 0);
  }
  return counts;
}
