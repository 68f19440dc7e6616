// Facts that a release stored keep the answer that its own rule gave them.
import { expect, test } from 'vitest';
import type { FileFacts } from '../../../src/lib/contracts/facts-schema.ts';
import { fromFirstFacts } from '../../../src/lib/contracts/first-facts.ts';
import { oldTestsFault } from '../../../src/lib/experiment/old-tests.ts';
import { check, facts, file, ran, uncounted, type Runs } from './facts.ts';

const listed = file('listed.test.js', { listed: true });
const listedCode = file('package.json', { listed: true, kind: 'code' });
const [edited, grown] = [file('a.test.js'), file('a.test.js', { removed: 0 })];
const added = file('a.test.js', { change: 'added', removed: null });
const failsUncounted = { put_back: ['a.test.js'], old_tests: ran(3, 0, { exit: 1 }) };
const UNCOUNTED = 'the check exited 1';

// The base and the head pass 3 tests unless a row says otherwise.
const faultOf = (entry, files, given_tests = []) =>
  oldTestsFault(fromFirstFacts(facts({ checks: [entry], files, given_tests })).checks[0])?.why;

test.each<[string, Runs, FileFacts[]?]>([
  ['the head stands for them', {}],
  ['they pass, and the head has more', { old_tests: ran(3), head: ran(5) }],
  ['more pass than on the base', { old_tests: ran(4), head: ran(4) }],
  ['a test that failed on the base passes', { base: ran(2, 1) }],
  ['a test is skipped as on the base', { base: ran(3, 0, { skipped: 1 }) }],
  ['the base has no counts, and they exit with 0', { base: uncounted(), old_tests: uncounted(), head: uncounted() }],
  ['a listed file has lost tests', { head: ran(1) }, [edited, listed]],
  ['a listed file has lost all its tests', { head: ran(0) }, [listed]],
  ['the listed settings print no counts', { head: uncounted() }, [listed, listedCode]],
  ['a rewritten file passes as it was', { put_back: ['a.test.js'], old_tests: ran(3) }, [edited]],
  ['coverage needs the new tests of a rewritten file', { ...failsUncounted, head: ran(4) }, [edited]],
  ['coverage needs lines that were only added', failsUncounted, [grown]],
  ['coverage needs a new file', failsUncounted, [added]],
  ['coverage needs a new file, beside a listed one', failsUncounted, [added, listed]],
])('the old tests hold where %s', (_, runs, files = []) => {
  expect(faultOf(check(runs), files)).toBeUndefined();
});

test.each<[string, Runs, string, FileFacts[]?]>([
  ['setup fails', { old_tests: uncounted(1, { setup_failed: true }) }, '`setup` failed'],
  ['they time out', { old_tests: { ...ran(3), timed_out: true } }, 'the check timed out'],
  [
    'a snapshot is renewed',
    { old_tests: { ...ran(3), altered: true } },
    'the check rewrote files that Git does not ignore',
  ],
  ['one fails', { old_tests: ran(2, 1) }, '1 failed and 2 passed'],
  ['the head hides a failure behind exit code 0', { head: ran(3, 1, { exit: 0 }) }, '1 failed and 3 passed'],
  ['one fails, though another file is listed', { old_tests: ran(2, 1) }, '1 failed and 2 passed', [listed]],
  ['one is switched off', { head: ran(2) }, 'the base has 3 tests, and only 2 passed', [edited]],
  ['one that failed is switched off', { base: ran(3, 1) }, 'the base has 4 tests, and only 3 passed'],
  ['the counts are gone', { base: ran(1), head: uncounted() }, 'the base has 1 test, and the check reported none'],
  [
    'the counts are gone, and only tests are listed',
    { head: uncounted() },
    'the base has 3 tests, and the check reported none',
    [listed],
  ],
  ['the head has fewer', { old_tests: ran(3), head: ran(2) }, '3 passed, and the change’s own tests pass only 2'],
  [
    'the head has no counts',
    { old_tests: ran(3), head: uncounted() },
    '3 passed, and the change’s own tests pass only 0',
  ],
  ['they fail, and nothing is counted', { base: uncounted(), old_tests: uncounted(2) }, 'the check exited 2'],
  ['they fail, and the base is not counted', { base: uncounted(), ...failsUncounted }, 'the check exited 1', [added]],
  ['they fail with none passed', { old_tests: ran(0, 0, { exit: 4 }) }, 'the check exited 4', [listed]],
  ['they fail under listed settings', { old_tests: uncounted(1) }, 'the check exited 1', [listedCode]],
  ['a rewritten file fails with no count', failsUncounted, UNCOUNTED, [edited]],
  ['a binary file does', failsUncounted, UNCOUNTED, [file('a.test.js', { removed: null })]],
  ['a file that was never committed does', failsUncounted, UNCOUNTED, []],
  ['one does beside a listed file', { ...failsUncounted, head: ran(4) }, UNCOUNTED, [edited, listed]],
])('the old tests do not hold where %s', (_, runs, fault, files = []) => {
  expect(faultOf(check(runs), files)).toBe(fault);
});

test('a test that was written before the run may have been rewritten, though the base lacks it', () => {
  expect(faultOf(check(failsUncounted), [added], ['a.test.js'])).toBe(UNCOUNTED);
});
