// The samples are cut from the output of the real runners.
import { expect, test } from 'vitest';
import { OutputReader } from '../../../src/lib/experiment/counts.ts';
import { reportedBy } from '../../../src/lib/experiment/reported.ts';

function read(chunks: string[], isBase = false) {
  const output = new OutputReader();
  for (const chunk of chunks) output.add(chunk, 'stdout');
  return reportedBy(output, undefined, ['/my shop'], isBase);
}

function count(...chunks: string[]) {
  const { counts } = read(chunks);
  return counts && [counts.passed, counts.failed, counts.skipped];
}

function nodeSummary(mark: string, { pass = 0, fail = 0, cancelled = 0, skipped = 0, todo = 0 }) {
  const tests = pass + fail + cancelled + skipped + todo;
  const fields = Object.entries({ tests, suites: 0, pass, fail, cancelled, skipped, todo, duration_ms: 8.5 });
  return fields.map(([name, value]) => `${mark} ${name} ${value}\n`).join('');
}
const spec = (lines: string, counts) => `${lines}\n${nodeSummary('ℹ', counts)}`;
const tap = (lines: string, counts) => `TAP version 13\n${lines}\n${nodeSummary('#', counts)}`;

const EVERY_KIND = { pass: 5, fail: 2, cancelled: 1, skipped: 1, todo: 2 };
const PYTEST = '===== test session starts =====';
const GO_VERBOSE = `=== RUN   TestA
--- PASS: TestA (0.00s)
    --- PASS: TestA/one (0.00s)
    --- SKIP: TestA/two (0.00s)
PASS
ok  \tm/a\t(cached)
=== RUN   TestB
printed--- FAIL: TestB (0.00s)
FAIL\tm/b\t0.003s
FAIL\tm/e [build failed]`;

const SAMPLES: [name: string, output: string, passed: number, failed: number, skipped: number][] = [
  ['node, spec', spec('# pass 99', EVERY_KIND), 5, 3, 3],
  ['node, TAP', tap('    ok 1 - in\n    1..1\nok 1 - suite\n1..1', EVERY_KIND), 5, 3, 3],
  ['node 24, an empty file', spec('✔ one (1ms)\n✔ test/a.js (87.1ms)', { pass: 2 }), 1, 0, 0],
  ['node 20, an empty file', tap('ok 1 - one\nok 2 - /my shop/a.test.js\n1..2', { pass: 2 }), 1, 0, 0],
  ['node, a suite named as a file', spec('▶ test.js\n  ✔ a (1.2ms)\n✔ test.js (2.1ms)', { pass: 1 }), 1, 0, 0],
  ['node, a file that does not load', spec('✖ a.test.js (9.1ms)', { fail: 1 }), 0, 1, 0],
  ['node, spec, a suite’s hook', spec('▶ a\n  ✔ x (1.1ms)\n✖ a (2.6ms)', { pass: 1 }), 1, 1, 0],
  ['node, TAP, a suite’s hook', tap('    ok 1 - x\nnot ok 1 - a\n1..1', { pass: 1 }), 1, 1, 0],
  ['node, a todo that fails', spec('✖ a (0.1ms) # TODO', { pass: 1, todo: 1 }), 1, 0, 1],
  ['node, no files', spec('', {}), 0, 0, 0],
  ['tape', 'TAP version 13\nok 1 a\nok 2 s # SKIP\nnot ok 3 t # TODO\n1..3\n# tests 3\n# pass  3', 1, 0, 2],
  ['nested TAP', '1..2\n    ok 1 - a\n    not ok 2 - b\n    1..2\nnot ok 1 - file\nok 2 - c \\# skip', 2, 1, 0],
  ['TAP in braces', '1..2\nok 1 - a.js # time=7ms {\n    1..1\n    ok 1 - a\n}\nnot ok 2 - b.js', 1, 1, 0],
  ['quoted text', 'not ok 1\n  ---\n  error: |-\n    ok 2\n  3 passing (1ms)\n  ...\nok 2\n1..2', 1, 1, 0],
  ['TAP short of its plan', '1..3\nok 1 a', 1, 2, 0],
  ['TAP that stops', 'TAP version 14\nok 1 a', 1, 1, 0],
  ['a TAP summary alone', '# tests 3\n# pass 2\n# fail 1', 2, 1, 0],
  ['Jest', 'Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 skipped, 1 todo, 3 passed, 7 total', 3, 2, 2],
  ['Jest, a broken file', 'Test Suites: 1 failed, 1 passed, 2 total\nTests:       3 passed, 3 total', 3, 1, 0],
  ['Vitest', '\x1b[2m      Tests \x1b[22m 1 failed | 3 passed | 1 expected fail | 1 todo (6)', 3, 1, 2],
  ['Vitest, a broken file', ' Test Files  1 failed (1)\n      Tests  no tests', 0, 1, 0],
  ['Vitest, an unhandled error', '      Tests  1 passed (1)\n     Errors  1 error', 1, 1, 0],
  ['Mocha', '  3 failing\n    ✔ a\n\n  2 passing (5ms)\n  2 pending\n  1 failing', 2, 1, 2],
  ['AVA', '  ✔ a\n  ✔ b\n  ─\n\n  2 tests passed\n  1 test skipped\n  1 test todo', 2, 0, 2],
  ['AVA, failing', '  ✔ a (120ms)\n  ✔ [expected fail] b\n  1 test failed\n  1 known failure', 1, 1, 1],
  ['AVA, a file with no tests', '  ✘ No tests found in e.js\n  1 test passed', 1, 1, 0],
  ['Bun', ' 12 pass\n 1 skip\n 1 todo\n 2 fail\n 1 error\nRan 16 tests across 2 files. [11.00ms]', 12, 2, 2],
  ['pytest', '= 3 failed, 2 passed, 1 deselected, 1 xfailed, 1 xpassed, 1 warning, 1 error in 0.79s =', 2, 4, 3],
  ['pytest -q', '3 passed, 1 skipped, 2 subtests passed in 61.73s (0:01:01)', 3, 0, 1],
  ['pytest, nothing', '==== no tests ran in 0.74s ====', 0, 0, 0],
  ['unittest', 'Ran 8 tests in 0.001s\n\nFAILED (failures=1, errors=2, skipped=1, expected failures=1)', 3, 3, 2],
  ['unittest, passing', 'Ran 1 test in 0.000s\n\nOK', 1, 0, 0],
  ['unittest, subtests', 'Ran 1 test in 0.000s\n\nFAILED (failures=5)', 0, 1, 0],
  [
    'Cargo',
    'test result: FAILED. 4 passed; 1 failed; 1 ignored; 0 measured; 2 filtered out; finished in 0.10s',
    4,
    1,
    3,
  ],
  [
    'nextest',
    '    test result: FAILED. 0 passed; 1 failed;\n     Summary [   0.105s] 4 tests run: 3 passed (1 slow, 1 leaky), 1 failed, 1 skipped',
    3,
    1,
    1,
  ],
  ['Go', 'ok  \tm/a\t(cached)\n--- FAIL: TestA (0.00s)\n--- FAIL: TestB (0.00s)\nFAIL\nFAIL\tm/b\t0.002s', 1, 1, 0],
  ['Go, no tests', '?   \tm/c\t[no test files]\nok  \tm/d\t(cached)\tcoverage: 0.0% [no tests to run]', 0, 0, 0],
  ['Go, no tests in this folder', 'testing: warning: no tests to run\nPASS\nok  \tm/d\t0.002s', 0, 0, 0],
  ['uvu', '• ✘   (1 / 2)\n\n  Total:     2\n  Passed:    1\n  Skipped:   1\n  Duration:  0.68ms', 1, 1, 1],
  [
    'pytest inside pytest',
    `${PYTEST}\na.py ${PYTEST}\n== 1 failed in 0.3s ==\n2 failed in 0.1s\n== 1 passed in 0.7s ==`,
    1,
    0,
    0,
  ],
  ['a run that stops, and then another', `running 3 tests\n${PYTEST}\n== 1 passed in 0.7s ==`, 1, 0, 0],
  ['a summary inside Vitest', ' RUN  v5.1.2 /p\n  2 passing (1ms)\n  1 failing\n      Tests  1 passed (1)', 1, 0, 0],
  ['a summary inside Go', '=== RUN   TestA\n1 failed in 0.1s\n--- PASS: TestA (0.00s)\nok  \tm\t0.1s', 1, 0, 0],
  ['a summary inside tape', 'TAP version 13\n1 failed in 0.1s\nok 1 a\n1..1', 1, 0, 0],
  ['Go -v', GO_VERBOSE, 2, 2, 1],
];

test.each(SAMPLES)('%s', (_, output, ...counts) => {
  expect(count(output)).toEqual(counts);
  expect(count(...`${output}\n`.replaceAll('\n', '\r\n'))).toEqual(counts);
  expect(count(`${output}\n${output}`)?.[0]).toBe(2 * counts[0]);
});

test.each([
  ['other programs', 'ok\nOK\n12 files in 0.5s\n# pass 3\n✖ 3 problems (0 errors, 3 warnings)\nFAIL\n'],
  ['files that report no test', spec('✔ a.test.js (87.1ms)', { pass: 1 })],
  ['a script that only asserts', spec('AssertionError [ERR_ASSERTION]: 1 == 2\n✖ a.test.js (9.1ms)', { fail: 1 })],
])('no counts come from %s', (_, output) => {
  expect(count(output)).toBeUndefined();
});

test('the runs of several runners add up', () => {
  const runs = ['1..1\nok 1 a', spec('', { pass: 2 }), tap('ok 1 - a\n1..1', { pass: 1 }), '4 passed in 0.1s'];
  expect(count(runs.join('\n'))).toEqual([8, 0, 0]);
});

test.each([
  ['p/a test: ', 'p/b test: '],
  ['@s/a:test: ', 'b:test: '],
  ['[0] ', '[1] '],
])('the mixed lines of workspaces labelled %j are kept apart', (first, second) => {
  const lines = tap('ok 1 - a\n1..1', { pass: 2 }).split('\n');
  expect(count(...lines.map((line) => `${first}${line}\n${second}${line}\n`))).toEqual([4, 0, 0]);
});

test('streams are kept apart, and a long line keeps its end', () => {
  const output = new OutputReader();
  output.add('1..1\nok 1 - a', 'stdout');
  output.add('a warning\n', 'stderr');
  output.add(`${'long '.repeat(100_000)}# SKIP\n`, 'stdout');
  expect(output.end()).toMatchObject({ passed: 0, failed: 0, skipped: 1 });
});

test.each([
  ['Node’s after hook', '✔ a (1ms)\n✖ /p/a.test.js (1ms)\nℹ tests 2\nℹ pass 1\nℹ fail 1\nℹ duration_ms 9', [1, 0]],
  ['the same in TAP', 'ok 1 - a\nnot ok 2 - /p/a.test.js\n# tests 2\n# pass 1\n# fail 1\n# duration_ms 9', [1, 0]],
  ['a failed test', 'Test Suites: 1 failed, 1 total\nTests: 1 failed, 2 passed, 3 total', [2, 1]],
  ['Jest’s afterAll', 'Test Suites: 1 failed, 1 total\nTests: 3 passed, 3 total', [3, 0]],
  ['an unhandled rejection', '      Tests  3 passed (3)\n     Errors  1 error', [3, 0]],
  ['pytest’s teardown', '___ ERROR at teardown of test_a ___\n2 passed, 1 error in 0.01s', [2, 0]],
  [
    'pytest’s subtests',
    `${PYTEST}\nSUBFAILED(i=1) a.py::t\nSUBFAILED[x] a.py::t\n= 3 failed, 1 passed in 0.1s =`,
    [1, 1],
  ],
  ['pytest’s setup', '___ ERROR at setup of test_a ___\n2 passed, 1 error in 0.01s', [2, 1]],
  [
    'Mocha’s hook',
    '  1) "after all" hook in "a"\n  2 passing (3ms)\n  1 failing\n  1) "after all" hook in "a":',
    [2, 0],
  ],
  ['a file that did not load, and no other', 'Test Suites: 1 failed, 1 total\nTests: 0 total', [0, 1]],
])('a base’s counts after %s', (_, output, [passed, failed]) => {
  expect(read([output], true).counts).toEqual({ passed, failed, skipped: 0 });
});

test.each(['[test:a   ] ', 'packages/a unit: ', '@w/a:unit: ', 'web-1  | ', '. check: [0] '])(
  'the label %j changes nothing',
  (label) => {
    for (const [, output] of SAMPLES) expect(read([output.replace(/^/gm, label)])).toEqual(read([output]));
  },
);

const NODE_SPEC = `▶ A script’s own heading
✔ first (1ms)
▶ sum
  ✔ adds (0.4ms)
  ✔ adds (0.1ms)
  ▶ deep
    ✖ fails # x (0.2ms)
      ✔ an error’s text (1ms)
    ﹣ skips (0.1ms) # SKIP
  ✖ deep (0.5ms)
✖ sum (1.9ms)
✖ /my shop/b.test.js (46.8ms)
✔ /my shop/c.test.js (44.0ms)`;
const NODE_TAP = `ok 1 - first
    ok 1 - adds
    ok 2 - adds
        not ok 1 - fails \\# x
        ok 2 - skips # SKIP
    not ok 3 - deep
not ok 2 - sum
not ok 3 - /my shop/b.test.js
ok 4 - /my shop/c.test.js
1..4`;
const OF_NODE = [
  ['first', 'sum > adds', 'sum > adds'],
  ['sum > deep > fails # x', 'b.test.js'],
  ['sum > deep > skips'],
];
const CARGO = `running 4 tests
test t::b ... ignored, slow
test t::c - should panic ... ok
test t::d ... FAILED
test src/lib.rs - a (line 1) ... ok
test result: FAILED. 2 passed; 1 failed; 1 ignored`;

test.each([
  [
    'node, spec',
    `${spec(NODE_SPEC, { pass: 4, fail: 2, skipped: 1 })}test at b.test.js:1:1\n✖ b.test.js (46.8ms)`,
    OF_NODE,
  ],
  ['node, TAP', tap(NODE_TAP, { pass: 4, fail: 2, skipped: 1 }), OF_NODE],
  ['a suite’s hook', spec('▶ a\n  ✔ x (1.1ms)\n✖ a (2.6ms)', { pass: 1 }), [['a > x'], ['a'], []]],
  [
    'TAP in braces',
    'TAP version 13\n1..1\nok 1 - a.js # time=7ms {\n    ok 1 - a # time=1ms\n}',
    [['a.js > a'], [], []],
  ],
  ['Go', GO_VERBOSE, [['m/a > TestA', 'm/a > TestA/one'], ['m/b > TestB', 'm/e'], ['m/a > TestA/two']]],
  ['Cargo', CARGO, [['t::c', 'src/lib.rs - a'], ['t::d'], ['t::b']]],
  [
    'tape',
    'TAP version 13\n# cuts # skip\nok 1 equal\n# joins\nnot ok 2 equal\n1..2',
    [['cuts  skip > equal'], ['joins > equal'], []],
  ],
])('names come from %s', (_, output, [passed, failed, skipped]) => {
  expect(read([output]).names).toEqual({ passed, failed, skipped });
  expect(read([`${output}\n${output}`]).names?.failed).toEqual([...failed, ...failed]);
});

test('a name is short, and a summary alone gives none', () => {
  expect(read([`1..1\nok 1 ${'x'.repeat(900)}`]).names?.passed[0]).toHaveLength(300);
  expect(read(['3 passed in 0.1s']).names).toBeUndefined();
});

test.each([
  'Jest: Coverage for lines (66.66%) does not meet "global" threshold (100%)',
  'Jest: "global" coverage threshold for lines (100%) not met: 66.66%',
  'ERROR: Coverage for lines (80%) does not meet global threshold (100%)',
  'ERROR: Uncovered lines (3) exceed global threshold (1)',
  'ℹ Error: 80.00% line coverage does not meet threshold of 100%.',
  '# ERROR: incomplete statements coverage (98.81%)',
  'FAIL Required test coverage of 100% not reached. Total coverage: 50.00%',
  'Coverage failure: total of 50 is less than fail-under=100',
  'Line coverage (88.09%) is below the expected minimum coverage (90.00%).',
  '[WARNING] Rule violated for bundle a: lines covered ratio is 0.46, but expected minimum is 0.55',
  '/n/coverlet.msbuild.targets(72,5): error : The total line coverage is below the specified 95',
  'Error: "Coverage is below the failure threshold 26.70% < 27.00%"',
])('%j is a missed threshold, unless it is a test’s name', (line) => {
  expect(read([line]).missedThreshold).toBe(true);
  expect(read([`web test: ${line}`]).missedThreshold).toBe(true);
  expect(read([`✔ ${line} (1ms)\nok 1 - ${line}\n    ✓ ${line}`]).missedThreshold).toBeUndefined();
});

test.each([
  'No test files found, exiting with code 0',
  'No tests found, exiting with code 0',
  'Error: No test files found: "test"',
  '==== no tests ran in 0.74s ====',
  '?   \tm/c\t[no test files]',
  spec('', {}),
])('%j found no test, unless another runner did', (output) => {
  expect(read([output]).foundNoTest).toBe(true);
  expect(read([`${output}\n1 passed in 0.1s`]).foundNoTest).toBeUndefined();
});
