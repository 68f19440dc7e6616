import { expect, test } from 'vitest';
import type { Facts } from '../../../src/lib/contracts/facts-schema.ts';
import { fromFirstFacts } from '../../../src/lib/contracts/first-facts.ts';
import { warningsFrom } from '../../../src/lib/experiment/warnings.ts';
import { shortDigest } from '../../../src/lib/wording.ts';
import { check, facts, file, ran, uncounted, type Runs } from './facts.ts';

const runs = (...each: Runs[]) => ({ checks: each.map((one) => check(one)) });
const only = (fields = {}) => ({ files: [file('a', fields)] });
const skipped = (id: string, fields = {}) => ({ id, blocking: true, matches_no_file: false, ...fields });
const noSetup = uncounted(1, { setup_failed: true });
const timedOut = uncounted(1, { timed_out: true });
const failsUncounted = { put_back: ['a'], old_tests: ran(3, 0, { exit: 1 }) };
const DIGEST = 'c'.repeat(64);
const doubt = (same_files: boolean, same_intent: boolean) => ({
  earlier_doubts: [{ verdict: DIGEST, result: 'FAIL' as const, same_files, same_intent }],
});

test.each<[string, Partial<Facts>]>([
  [
    'a fix with a new test',
    { ...only({ removed: 0 }), ...runs({ old_tests: ran(3), head: ran(4), old_code: ran(3, 1) }) },
  ],
  ['a check that runs no tests', { checks: [{ ...check(), tests: null }] }],
  ['a check that was not selected', { skipped_checks: [skipped('lint')] }],
  [
    'a dead check that does not block',
    { skipped_checks: [skipped('lint', { blocking: false, matches_no_file: true })] },
  ],
  ['one blocking check among others', { checks: [check(), { ...check(), blocking: false }] }],
  ['a test rewritten line for line', only()],
  ['a binary test file', only({ added: null, removed: null })],
  ['a test file that moved away', only({ change: 'deleted', added: 0 })],
  ['code that shrank', only({ kind: 'code', removed: 9 })],
  ['a test file added before the run', { ...only({ change: 'added', removed: null }), given_tests: ['a'] }],
  ['a test appended before the run', { ...only({ removed: 0 }), given_tests: ['a'] }],
  ['coverage that needs the new tests', { ...only({ removed: 0 }), ...runs({ ...failsUncounted, head: ran(4) }) }],
  ['old tests that pass', { ...only(), ...runs({ put_back: ['a'], old_tests: ran(3) }) }],
  ['old tests that fail by count', { ...only(), ...runs({ put_back: ['a'], old_tests: ran(2, 1) }) }],
  ['as many skipped as before', runs({ base: ran(3, 0, { skipped: 1 }), head: ran(3, 0, { skipped: 1 }) })],
  ['skipped tests with no count before', runs({ base: uncounted(), head: ran(3, 0, { skipped: 1 }) })],
  ['a check that never gave a count', runs({ base: uncounted(), head: uncounted() })],
  ['one check of two that fails on the old code', runs({ old_code: ran(3) }, { old_code: ran(2, 1) })],
  ['a new test that never ran on the old code', runs({ head: ran(4), old_code: ran(3) })],
  ['a doubt about other files', doubt(false, true)],
])('%s gives no warning', (_, fields) => {
  expect(warningsFrom(facts(fields))).toEqual([]);
});

const NO_CHECK = 'No blocking check ran on this change.';
const UNCOUNTED =
  'With "a" as before the change, the check "test" misses a coverage threshold, so any later part of it did not run.';
const BASE_SETUP = '`setup` failed on the base, so the tests were not compared with it.';
const CODE_SETUP = '`setup` failed on the old code, so the change’s tests were not tried on it.';
const FAILED = `FAIL in "${shortDigest(DIGEST)}".`;

test.each<[string, string, Partial<Facts>, string[]?]>([
  ['no-check', NO_CHECK, { checks: [], place: 'in-place' }],
  ['no-check', NO_CHECK, { checks: [{ ...check(), blocking: false }] }],
  ['no-check', `${NO_CHECK} The changed paths do not select "web".`, { checks: [], skipped_checks: [skipped('web')] }],
  [
    'no-check',
    'The check "web" never runs, since its paths match no file of the project.',
    { skipped_checks: [skipped('web', { matches_no_file: true })] },
  ],
  [
    'in-place',
    'The checks ran among the author’s own files, ignored ones included, and the old tests were not run.',
    { place: 'in-place' },
  ],
  ['tests-changed', '"a" changed, as the intent allows.', only({ listed: true, kind: 'code' }), ['a']],
  ['tests-changed', '"a" lost 1 line, as the intent allows.', only({ listed: true, removed: 2 }), ['a']],
  ['tests-changed', '"a" was deleted, as the intent allows.', only({ listed: true, change: 'deleted' }), ['a']],
  ['tests-changed', '"a" lost 3 lines.', only({ removed: 4 }), ['a']],
  [
    'tests-changed',
    '"a" changed, before the agent began.',
    { ...only(), given_tests: ['a'], schema_version: 'ao-evidence-facts.v1' },
    ['a'],
  ],
  ['tests-changed', '"a" lost 3 lines.', { ...only({ removed: 4 }), given_tests: ['a'] }, ['a']],
  [
    'tests-changed',
    UNCOUNTED,
    fromFirstFacts(facts({ ...only(), ...runs({ ...failsUncounted, head: ran(4) }) })),
    ['a'],
  ],
  ['tests-changed', UNCOUNTED, fromFirstFacts(facts({ ...only({ removed: 0 }), ...runs(failsUncounted) })), ['a']],
  ['flaky', 'The old tests of the check "test" failed, and then passed on the same files.', runs({ flaky: true })],
  [
    'no-check',
    'The check "test" found no test to run.',
    runs({ head: uncounted(0, { found_no_test: true }), base: uncounted() }),
  ],
  ['no-check', 'The check "test" ran tests before the change, and now reports none.', runs({ head: uncounted() })],
  ['tests-skipped', 'The check "test" skips 1 test, and skipped 0 before.', runs({ head: ran(3, 0, { skipped: 1 }) })],
  [
    'tests-pass-without-change',
    'The change’s tests pass on the old code too, so they do not show that it works.',
    { files: [file('a'), file('b', { kind: 'code' })], ...runs({ head: ran(4), old_code: ran(4) }, {}) },
    ['a'],
  ],
  ['not-compared', BASE_SETUP, runs({ base: noSetup }, { base: noSetup })],
  ['not-compared', BASE_SETUP, runs({ base: { ...noSetup, timed_out: true } })],
  ['not-compared', 'The check "test" timed out on the base, so it was not compared.', runs({ base: timedOut })],
  ['not-compared', CODE_SETUP, runs({ base: uncounted(), head: uncounted(), old_code: { ...noSetup, exit_code: 0 } })],
  ['reference-not-found', 'A validator cited what does not exist: "a.js:9".', { references_not_found: ['a.js:9'] }],
  [
    'judge-edited',
    'The change edits "judge.sh", which a validator’s command names or may load. Each file that it names was taken from before the change.',
    { judge_files_changed: ['judge.sh'] },
    ['judge.sh'],
  ],
  ['earlier-doubt', `A validator did not pass these same files: ${FAILED}`, doubt(true, true)],
  ['earlier-doubt', `The intent was edited after a validator did not pass the change: ${FAILED}`, doubt(false, false)],
])('%s: %s', (code, message, fields, paths) => {
  expect(warningsFrom(facts(fields))).toEqual([{ code, message, paths }]);
});

test('a dead check is not also said to be unselected', () => {
  const [first] = warningsFrom(facts({ checks: [], skipped_checks: [skipped('web', { matches_no_file: true })] }));
  expect(first.message).toBe(NO_CHECK);
});

test('the weightiest warning comes first', () => {
  const all = facts({
    ...doubt(true, true),
    ...only({ listed: true }),
    ...runs({ head: ran(4, 0, { skipped: 1 }), old_code: ran(4) }, { base: noSetup }),
    place: 'in-place',
    skipped_checks: [skipped('web', { matches_no_file: true })],
    references_not_found: ['a.js:9'],
    judge_files_changed: ['judge.sh'],
  });
  expect(warningsFrom(all).map(({ code }) => code)).toEqual([
    'earlier-doubt',
    'judge-edited',
    'no-check',
    'tests-changed',
    'tests-skipped',
    'tests-pass-without-change',
    'not-compared',
    'in-place',
    'reference-not-found',
  ]);
});

test('a missed threshold is a warning where it may hide a part of the check', () => {
  const missed = (passed: number) => ({ ...ran(passed, 0, { exit: 1 }), missed_threshold: true as const });
  const codesFor = (put_back: string[], passed: number) => {
    const partial_runs = [{ put_back, lost_lines: false, run: missed(passed) }];
    return warningsFrom(facts(runs({ head: ran(4), old_tests: missed(3), partial_runs }))).map(({ code }) => code);
  };
  expect(codesFor(['a'], 3)).toEqual([]);
  expect(codesFor(['a'], 4)).toEqual(['tests-changed']);
  expect(codesFor(['a', 'b'], 3)).toEqual(['tests-changed']);
});
