// The lines by which each runner reports its tests. TAP and `node --test` are in tap.ts.
import { addNames, addTest, addTo, countsIn, emptyTally, fullName, type Tally, type TestCounts } from './tally.ts';

/** What earlier lines said, which a later one needs. */
export const nothingEarlier = () => ({
  line: '',
  /** Jest's and Vitest's test files that failed. */
  failedFiles: 0,
  /** Lines that mark a test as passed, since the last summary. */
  ticks: 0,
  /** pytest's failed teardowns and subtests, which its summary counts as tests. */
  failedParts: 0,
  /** The tests that Go or Cargo has named since the last summary. */
  listed: emptyTally(),
  /** Go names every test of this package, as it does under `-v`. */
  isGoVerbose: false,
});

/** `text` is what the pattern's first group caught. */
type Read = (text: string, tally: Tally, earlier: ReturnType<typeof nothingEarlier>, line: string) => void;

const list: Read = (text, tally) => addTo(tally, countsIn(text));
const failed: Read = (text, tally) => addTo(tally, { failed: Number(text) });
const skipped: Read = (text, tally) => addTo(tally, { skipped: Number(text) });
const failure: Read = (_, tally) => (tally.hasFailure = true);
const outside: Read = (_, tally) => tally.failedOutside++;
const passed: Read = (text, tally, earlier) => {
  addTo(tally, { passed: Number(text) });
  earlier.ticks = 0;
};

function after(pattern: RegExp, read: Read): Read {
  return (text, tally, earlier, line) => {
    if (pattern.test(earlier.line)) read(text, tally, earlier, line);
  };
}

/** A file that did not load has no test to fail. */
const testsOfFiles: Read = (text, tally, earlier) => {
  const counts = countsIn(text);
  addTo(tally, { ...counts, failed: Math.max(counts.failed, earlier.failedFiles) });
  tally.failedOutside += Math.max(earlier.failedFiles - counts.failed, 0);
  earlier.failedFiles = 0;
};

/** AVA does not say how many passed once one has failed. */
const avaFailed: Read = (text, tally, earlier) => {
  addTo(tally, { passed: earlier.ticks, failed: Number(text) });
  earlier.ticks = 0;
};

/** Other programs end in lines of this form too, such as `12 files in 0.5s`. */
const pytest: Read = (text, tally, earlier) => {
  const counts = countsIn(text);
  if (text === 'no tests ran' || Object.values(counts).some(Boolean)) addTo(tally, counts);
  tally.failedOutside += earlier.failedParts;
  earlier.failedParts = 0;
};

const UNITTEST_RAN = /^Ran (\d+) tests? in [\d.]+s$/;

/** Each subtest that fails is among the failures, but not among the tests that ran. */
const unittest: Read = (text, tally, earlier) => {
  const ran = Number(UNITTEST_RAN.exec(earlier.line)?.[1]);
  const counts = countsIn(text);
  counts.failed = Math.min(counts.failed, Math.max(ran, 1));
  addTo(tally, { ...counts, passed: Math.max(ran - counts.failed - counts.skipped, 0) });
};

const UVU_TOTAL = /^ {2}Total: +(\d+)$/;

const uvu: Read = (text, tally, earlier) =>
  addTo(tally, { passed: Number(text), failed: Number(UVU_TOTAL.exec(earlier.line)?.[1]) - Number(text) });

/** A doc test's line number is left out of its name, since any edit above it changes that. */
const listedTest: Read = (name, _, { listed }, line) => {
  const status = /--- PASS: |\.\.\. ok$/.test(line) ? 'passed' : /--- FAIL: |FAILED$/.test(line) ? 'failed' : 'skipped';
  addTest(listed, status, name.replace(/ \(line \d+\)| - should panic$/, ''));
};

const cargo: Read = (text, tally, earlier) => {
  addTo(tally, countsIn(text));
  addNames(tally.named, earlier.listed.named);
  earlier.listed = emptyTally();
};

/** Without `-v` Go names only the tests that fail, so a package stands for its tests. */
function goPackage(result: Partial<TestCounts>): Read {
  return (path, tally, earlier) => {
    const { listed } = earlier;
    if (result.failed && !listed.failed) addTest(listed, 'failed', '');
    addTo(tally, earlier.isGoVerbose ? listed : result);
    addNames(
      tally.named,
      listed.named.map(({ status, name }) => ({ status, name: fullName(path, name) })),
    );
    Object.assign(earlier, nothingEarlier());
  };
}

const MOCHA_SUMMARY = /^ {2}\d+ (?:passing \(\w+\)|pending)$/;

/** The first pattern that matches a line reads it. */
export const SUMMARY_LINES: [RegExp, Read][] = [
  // Jest and Vitest
  [/^(?:Test Suites:| Test Files) +(\d+ .*)$/, (text, _, earlier) => (earlier.failedFiles = countsIn(text).failed)],
  [/^Tests: +((?:\d+ \w+, )*\d+ total)$/, testsOfFiles],
  [/^ +Tests {2}(\d+ .* \(\d+\)|no tests)$/, testsOfFiles],
  [/^ +Errors {2}\d+ errors?$/, failure],
  // Mocha
  [/^ {2}(\d+) passing \(\w+\)$/, passed],
  [/^ {2}(\d+) pending$/, after(MOCHA_SUMMARY, skipped)],
  [/^ {2}(\d+) failing$/, after(MOCHA_SUMMARY, failed)],
  [/^ +\d+\) "after (?:all|each)" hook(?!.*:$)/, outside],
  // AVA
  [/^ {2}✔ (?!\[expected fail\]|.*\(\d+\.\d+ms\)$)/, (_, __, earlier) => earlier.ticks++],
  [/^ {2}(\d+) tests? passed$/, passed],
  [/^ {2}(\d+) (?:tests?|hooks?|lifecycle functions?) failed$/, avaFailed],
  [/^ {2}(\d+) (?:tests? skipped|tests? todo|known failures?)$/, skipped],
  [/^ {2}(\d+) (?:uncaught exceptions?|tests? remained pending after a timeout)$/, failed],
  [/^ {2}(?:\d+ unhandled rejections?$|✘ No tests found in |✘ \S+ exited )/, failure],
  // uvu
  [/^ {2}Passed: +(\d+)$/, after(UVU_TOTAL, uvu)],
  [/^ {2}Skipped: +(\d+)$/, after(/^ {2}Passed: /, skipped)],
  // Bun. An error is one outside any test, as in a file that did not load.
  [/^ (\d+ (?:pass|fail|skip|todo))$/, list],
  [/^ \d+ errors?$/, after(/^ \d+ fail$/, outside)],
  // pytest
  [/^_+ ERROR at teardown of .* _+$|^SUBFAILED[[(]/, (_, __, earlier) => earlier.failedParts++],
  [/^(?:=+ )?((?:\d+ [a-z ]+, )*\d+ [a-z ]+|no tests ran) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/, pytest],
  // unittest
  [/^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/, after(UNITTEST_RAN, unittest)],
  // Cargo and nextest
  [/^test result: (?:ok|FAILED)\. (\d+ passed;.*)$/, cargo],
  [/^test (.+) \.\.\. (?:ok$|FAILED$|ignored)/, listedTest],
  [/^ +Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.*)$/, list],
  // Go. A package with no test files, or with no tests to run, has passed nothing.
  [/^(?:=== RUN {3}|testing: warning: no tests to run$)/, (_, __, earlier) => (earlier.isGoVerbose = true)],
  [/--- (?:PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/, listedTest],
  [/^ok {2}\t.*\[no tests to run\]$/, goPackage({})],
  [/^ok {2}\t(\S+)\t(?:[\d.]+s|\(cached\))/, goPackage({ passed: 1 })],
  [/^FAIL\t(\S+)(?:\t[\d.]+s| \[\w+ failed\])$/, goPackage({ failed: 1 })],
];

/** The first and the last line of a run, for the runners that mark both: pytest, Vitest, Cargo and Go. */
export const RUN_BOUNDS: [start: RegExp, end: RegExp][] = [
  [/= test session starts =+$/, /^=+ .* in [\d.]+s.* =+$/],
  [/^ RUN {2}v\d/, /^ +Tests {2}/],
  [/^running \d+ tests?$/, /^test result: /],
  [/^=== RUN {3}/, /^(?:ok {2}|FAIL)\t/],
];

/** Bun and cargo-llvm-cov fail without saying why, so they have no line here. */
const THRESHOLD_LINES = [
  // Jest, Vitest, c8 and nyc
  /^(?:Coverage for|Uncovered) .*\) (?:does not meet|exceeds?) .*threshold/,
  /^".*" coverage threshold for .* not met/,
  // node --test and tap
  /^[#ℹ] Error: [\d.]+% \w+ coverage does not meet threshold/,
  /^(?:# ERROR: )?incomplete \w+ coverage \(\d/,
  // pytest-cov and coverage.py
  /^FAIL Required test coverage of \S+ not reached/,
  /^total of \S+ is less than fail-under=/,
  // SimpleCov, JaCoCo, coverlet and tarpaulin
  /^[\w ]+\([\d.]+%\) is below the expected minimum coverage/,
  /^Rule violated for .* covered ratio is /,
  /^(?:(?:\/|\w:).*: error : )?The \w+ \w+ coverage is below the specified \d/,
  /^"?Coverage is below the failure threshold \d/,
];

/**
 * It is for a line without its label, and so without a leading `ERROR: ` or `Jest: `. It matches only from the start,
 * so that a test's name cannot pass for it.
 */
export const MISSED_THRESHOLD = new RegExp(THRESHOLD_LINES.map(({ source }) => source).join('|'));

/** Jest, Vitest, Mocha, Bun, pytest, unittest and Go, in a line without its label. */
export const NO_TEST = /^(?:=+ )?no test(?:s| files) (?:found|ran)\b|\t\[no test files\]$/i;
