// TAP (testanything.org), and both reporters of `node --test`, which end in the same summary as some TAP does.
import { addNames, addTo, countsIn, fullName, noTests, type NamedTest, type Status, type Tally } from './tally.ts';

type Result = NamedTest & { indent: number };

/** One run of a program. */
export const newTapRun = () => ({
  hasVersion: false,
  planned: undefined as number | undefined,
  /** How many results were not indented. The plan is of these. */
  topLevel: 0,
  /** The results that hold no others, so that a nested test is counted once. */
  leaves: noTests(),
  /** The same by name. The spec reporter's are apart, since any TAP among them is another program's. */
  results: [] as Result[],
  specResults: [] as Result[],
  /** The spec reporter's next result is indented no further than this. What is deeper is an error's text. */
  specIndent: 0,
  /** The suites that Vitest has opened with a brace. */
  braces: [] as string[],
  /** The last comment. Tape names each test in one, and its results are only that test's assertions. */
  comment: '',
  lastIndent: 0,
  /** The indent of the YAML block that is open. Its text may quote anything. */
  blockIndent: undefined as number | undefined,
  /** The summary's lines, such as `pass 3`, by their word. */
  summary: {} as Record<string, string>,
  /** How many files reported no test. Node counts each as one test that passed. */
  emptyFiles: 0,
  /** How many files failed as a whole, as after a hook. Node counts each as one test that failed. */
  failedFiles: 0,
  /** An assertion failed outside any test. */
  isPlainScript: false,
});

type TapRun = ReturnType<typeof newTapRun>;

const RESULT = /^ *(not )?ok(?:$| (?! *\t)(?:\d+ ?)?(?:- )?(.*))/;
const DIRECTIVE = /(?<!\\)# *(?:skip|todo)/i;
const SUMMARY = /^[#ℹ] ((tests|pass|fail|cancelled|skip|skipped|todo) +\d+)$/;
const SPEC_RESULT = /^ *([✔✖﹣⚠▶]) (.*) \([\d.]+ms\)( # .*)?$/;

/** Node names such a result by the file's path: absolute in Node 20, and relative later. */
export const isTestFile = (name: string) =>
  /^(?:(?:\/|[A-Z]:\\).*|\S+)\.[cm]?[jt]sx?$/.test(name) && /test|spec/.test(name);

const summaryOf = (run: TapRun) => countsIn(Object.values(run.summary).join());

export function endTapRun(run: TapRun, tally: Tally) {
  const { pass, fail, tests } = run.summary;
  if (run.hasVersion || run.planned !== undefined) {
    // A run that ends before its plan is met, or without one, was cut short.
    const missing = run.planned === undefined ? 1 : Math.max(run.planned - run.topLevel, 0);
    addTo(tally, { ...run.leaves, failed: run.leaves.failed + missing });
    addNames(tally.named, run.results);
  } else if (pass && (tests ?? fail)) {
    addTo(tally, summaryOf(run));
  }
  // What was learnt of Node's files waits for Node's summary.
  const { emptyFiles, failedFiles, isPlainScript, specResults } = run;
  Object.assign(run, newTapRun(), { emptyFiles, failedFiles, isPlainScript, specResults });
}

function endNodeRun(run: TapRun, tally: Tally) {
  const counts = summaryOf(run);
  counts.passed = Math.max(counts.passed - run.emptyFiles, 0);
  // Scripts that only assert have no tests to count, whether they pass or fail.
  const isOnlyScripts =
    counts.passed + counts.skipped === 0 && (counts.failed ? run.isPlainScript : run.emptyFiles > 0);
  if (isOnlyScripts) tally.hasFailure ||= counts.failed > 0;
  else {
    addTo(tally, counts);
    addNames(tally.named, [...run.results, ...run.specResults]);
    tally.failedOutside += Math.min(run.failedFiles, counts.failed);
  }
  Object.assign(run, newTapRun());
}

/** A suite's result follows those inside it, and goes in front of their names. It is listed only if it alone failed. */
function closeSuite(results: Result[], suite: Result) {
  const inside = results.slice(results.findLastIndex(({ indent }) => indent <= suite.indent) + 1);
  for (const result of inside) Object.assign(result, { name: fullName(suite.name, result.name), indent: suite.indent });
  if (suite.status === 'failed' && inside.every(({ status }) => status !== 'failed')) addNames(results, [suite]);
}

function addLeaf(run: TapRun, results: Result[], result: Result) {
  const isFile = result.indent === 0 && isTestFile(result.name);
  if (isFile && result.status === 'failed') run.failedFiles++;
  if (isFile && result.status === 'passed') run.emptyFiles++;
  else addNames(results, [result]);
}

function closeBrace(run: TapRun, indent: number) {
  run.lastIndent = indent;
  const name = run.braces.pop();
  if (name) closeSuite(run.results, { name, indent, status: 'passed' });
}

const statusOf = (isSkipped: boolean, isOk: boolean): Status => (isSkipped ? 'skipped' : isOk ? 'passed' : 'failed');

function readResult(run: TapRun, tally: Tally, indent: number, isOk: boolean, text: string) {
  const name = text.replace(/(?:^| )# *(?:skip|todo|time=).*/i, '').replace(/\\([#\\])/g, '$1');
  const result = { name, indent, status: statusOf(DIRECTIVE.test(text), isOk) };
  // A parent follows its children, but for Vitest's, which opens a brace.
  const opensBrace = / # time=\S+ \{$/.test(text);
  if (opensBrace || run.lastIndent > indent) {
    tally.hasFailure ||= run.hasVersion && indent === 0 && result.status === 'failed';
    if (opensBrace) run.braces.push(name);
    else closeSuite(run.results, result);
  } else {
    run.leaves[result.status]++;
    addLeaf(run, run.results, result);
  }
  run.lastIndent = indent;
  if (indent === 0) run.topLevel++;
}

/** Returns whether the line is inside a YAML block. */
function followBlock(run: TapRun, line: string, previous: string, indent: number): boolean {
  if (run.blockIndent === undefined) {
    if (/^ +---$/.test(line) && RESULT.test(previous)) run.blockIndent = indent;
    return run.blockIndent !== undefined;
  }
  const isInside = indent >= run.blockIndent;
  if (!isInside || line.slice(run.blockIndent) === '...') run.blockIndent = undefined;
  return isInside;
}

function readSpecLine(run: TapRun, tally: Tally, line: string, previous: string, indent: number) {
  // After the summary each failure is repeated, below the place of its test.
  if (indent > run.specIndent || previous.startsWith('test at ')) return;
  const [, mark, name = '', directive] = SPEC_RESULT.exec(line) ?? [];
  if (mark) {
    const result = { name, indent, status: statusOf(directive !== undefined, mark !== '✖') };
    tally.hasFailure ||= result.status === 'failed' && indent === 0;
    if (indent < (run.specResults.at(-1)?.indent ?? 0)) closeSuite(run.specResults, result);
    else addLeaf(run, run.specResults, result);
    run.specIndent = indent;
  } else if (line.startsWith('▶ ', indent)) run.specIndent = indent + 2;
}

/** Returns whether the line is quoted text, which no other reader should take for a summary. */
export function readTapLine(run: TapRun, tally: Tally, line: string, previous: string): boolean {
  const indent = line.search(/\S/);
  if (followBlock(run, line, previous, indent)) return true;

  const result = RESULT.exec(line);
  // Unlike other programs that give their version, tape puts no dash before a name.
  const heading = run.hasVersion && /^(?:not )?ok \d+ [^-]/.test(line) ? run.comment : '';
  if (result) readResult(run, tally, indent, !result[1], fullName(heading, result[2] ?? ''));
  else if (line.startsWith('# ')) run.comment = line.slice(2).replaceAll('#', '');
  else if (/^ *\}$/.test(line)) closeBrace(run, indent);
  else readSpecLine(run, tally, line, previous, indent);

  const plan = /^1\.\.(\d+)(?: *#.*)?$/.exec(line);
  if (plan) run.planned = (run.planned ?? 0) + Number(plan[1]);

  const [, item = '', word] = SUMMARY.exec(line) ?? [];
  // The spec reporter writes no TAP, so any before its summary is another program's.
  if (word === 'tests' && (run.summary.tests ?? line.startsWith('ℹ'))) endTapRun(run, tally);
  if (word) run.summary[word] = item;

  if (/^TAP version \d+$/.test(line)) {
    endTapRun(run, tally);
    Object.assign(run, newTapRun(), { hasVersion: true });
  }
  if (/^[#ℹ] duration_ms [\d.]+$/.test(line) && run.summary.tests) endNodeRun(run, tally);
  if (/^(?:# )?AssertionError\b/.test(line)) run.isPlainScript = true;
  if (/^ *Bail out!/.test(line)) tally.hasFailure = true;
  return false;
}
