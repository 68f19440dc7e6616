// The one rule, as a table of runs and whether the old tests hold.
import { expect, test } from 'vitest';
import { parseIntent } from '../../../src/lib/contracts/intent.ts';
import { pathMatcher } from '../../../src/lib/contracts/pattern.ts';
import { linesToAllow, oldTestsFault } from '../../../src/lib/experiment/old-tests.ts';
import { brokenTests, newFailingTests, whatTestsShowed } from '../../../src/lib/experiment/test-summary.ts';
import { check, ran, uncounted } from './facts.ts';

const THRESHOLD = { ...ran(3, 0, { exit: 1 }), missed_threshold: true };
const unlisted = (run = null, settings_listed = false) => ({
  old_tests: ran(2, 1),
  unlisted_tests: { put_back: [], run, settings_listed },
});
const part = (run, lost_lines = true) => ({
  old_tests: THRESHOLD,
  partial_runs: [{ put_back: ['a'], lost_lines, run }],
});

test.each([
  ['the head stands for them', {}, undefined],
  ['nothing is counted', { head: uncounted(), base: uncounted(), old_tests: uncounted() }, undefined],
  ['a test that failed on the base passes', { base: ran(2, 1) }, undefined],
  ['only a threshold is missed', { old_tests: THRESHOLD }, undefined],
  [
    'the check exits 1 and names no threshold',
    { head: ran(4), old_tests: ran(3, 0, { exit: 1 }) },
    'the check exited 1',
  ],
  ['a threshold is missed, and a test fails', { old_tests: { ...THRESHOLD, ...ran(2, 1) } }, '1 failed and 2 passed'],
  ['a threshold is missed, and time runs out', { old_tests: { ...THRESHOLD, timed_out: true } }, 'the check timed out'],
  ['a test fails, and the check exits 0', { old_tests: ran(3, 1, { exit: 0 }) }, '1 failed and 3 passed'],
  [
    'the run rewrites a file',
    { old_tests: { ...ran(3), altered: true } },
    'the check rewrote files that Git does not ignore',
  ],
  ['the head passes fewer', { head: ran(2), old_tests: ran(3) }, '3 passed, and the change’s own tests pass only 2'],
  ['fewer run than on the base', { head: ran(2) }, 'the base has 3 tests, and only 2 passed'],
  ['the head reports none', { head: uncounted() }, 'the base has 3 tests, and the check reported none'],
  [
    'its report is bad',
    { head: uncounted(0, { report_fault: 'its report is cut short' }) },
    'the base has 3 tests, and its report is cut short',
  ],
  ['only listed tests fail', unlisted(ran(1)), undefined],
  ['an unlisted test fails too', unlisted(ran(1, 1)), '1 failed and 1 passed'],
  [
    'a listed test switches the runner off',
    { head: uncounted(), ...unlisted() },
    'the base has 3 tests, and the check reported none',
  ],
  ['listed settings do', { head: uncounted(), ...unlisted(null, true) }, undefined],
  ['the part behind a threshold fails', part(ran(3, 0, { exit: 2 })), 'with only "a" put back, the check exited 2'],
  [
    'it fails for a file that only grew',
    part(ran(3, 0, { exit: 2 }), false),
    'with only "a" put back, the check exited 2',
  ],
  ['a new test needs a helper that grew', part(ran(2, 1), false), undefined],
])('where %s', (_, runs, why) => {
  expect(oldTestsFault(check(runs))?.why).toBe(why);
});

test('the tests that the user gave must hold too', () => {
  expect(oldTestsFault({ ...check(), given: check({ base: ran(3, 1) }).tests })?.why).toContain('the base has 4 tests');
});

test.each([
  [['test/a b.js', '__tests__/c.js']],
  [['test/a`b.js', 'test/[id].js', 'test/{a,b}.js', 'test/x+(y).js', '!odd.test.js', ' space.test.js ']],
  [Array.from({ length: 400 }, (_, at) => `web/test/${at % 80}/${at}.js`)],
])('the lines to add allow the paths that they are for (%#)', (paths) => {
  const { patterns } = parseIntent(`# Title\n\n${linesToAllow(paths)}`).testsThatMayChange;
  expect([paths.filter((path) => !pathMatcher(patterns)(path)), patterns.length <= 50]).toEqual([[], true]);
});

const names = (passed: string, failed = '') => ({ passed: [...passed], failed: [...failed], skipped: [] });

test.each([
  ['fails', [names('ab', 'c'), names('abc'), names('abc')], ['c failed']],
  ['is gone from the run', [names('a'), names('ab'), names('a')], ['b gone']],
  ['is gone from the head', [names('ab'), names('ab'), names('a')], ['b gone']],
  ['shares its name with one that stays', [names('ab'), names('aaab'), names('ab')], ['a gone', 'a gone']],
  ['is only renamed', [names('ab'), names('ab'), names('ax')], undefined],
])('an old test that %s', (_, runs, expected) => {
  expect(brokenTests(...runs)?.first.map(({ name, result }) => `${name} ${result}`)).toEqual(expected);
});

test('a file that does not load is no new test that fails', () => {
  expect(newFailingTests(names('a', 'nf'), names('a'), names('an'))).toEqual({ total: 1, first: ['n'] });
});

test.each([
  [{ old_code: ran(3, 1), new_failing: { total: 1, first: ['adds'] } }, '1 new test fails without the change: "adds"'],
  [{ old_code: ran(2, 2) }, '2 tests fail without the change'],
  [{ old_code: ran(0, 1) }, 'some tests do not load without the change'],
  [{ old_code: ran(4) }, 'the change’s tests pass without it too'],
  [{ old_code: uncounted(1) }, undefined],
])('what the old code showed (%#)', (runs, words) => {
  expect(whatTestsShowed(check({ head: ran(4), ...runs }))[1]).toBe(words);
});
