import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readReport } from '../../../src/lib/experiment/report-file.ts';
import { countsOf, emptyTally } from '../../../src/lib/experiment/tally.ts';
import { removeReports } from '../../../src/node/checks/report-files.ts';
import { programOf, runCheckProgram } from '../../../src/node/checks/runner.ts';

async function read(content: string | Buffer) {
  const tally = emptyTally();
  const fault = await readReport(Buffer.from(content), tally);
  return { fault, tests: tally.named.map(({ status, name }) => `${status} ${name}`), onBase: countsOf(tally, true) };
}

const suite = (cases: string, name = 'S') => `<testsuite name="${name}" tests="99">${cases}</testsuite>`;
const ONE = suite('<testcase classname="S" name="é &lt;b&gt;"/>');

test.each([
  [
    'nested suites',
    suite(suite('<testcase classname="in" name="a"/>'.repeat(2), 'in')),
    ['passed S > in > a', 'passed S > in > a'],
  ],
  [
    'Surefire’s reruns',
    suite('<testcase name="a"><flakyFailure/></testcase><testcase name="b"><failure/><rerunFailure/></testcase>'),
    ['passed S > a', 'failed S > b'],
  ],
  [
    'Node’s todo',
    suite('<testcase classname="test" name="a"><skipped type="todo"/><failure/></testcase>'),
    ['skipped S > a'],
  ],
  [
    'subtests',
    suite('<testcase classname="m" name="a"><skipped/><failure/><failure/><skipped/></testcase>', 'pytest'),
    ['failed m > a'],
  ],
  [
    'Node’s files',
    '<testsuites><testcase name="a.test.js"/><testcase name="b.test.js"><failure/></testcase></testsuites>',
    ['failed b.test.js'],
  ],
  ['a test that was not run', suite('<testcase name="a" status="notrun"/>'), ['skipped S > a']],
  [
    'quoted output',
    suite('<testcase name="a"><system-out>&#27;[0m\x1b<![CDATA[<failure/>]]></system-out></testcase>'),
    ['passed S > a'],
  ],
  ['a declared entity', `<!DOCTYPE testsuite [<!ENTITY a "b">]>${suite('<testcase name="&a;"/>')}`, ['passed S > &a;']],
  ['a byte order mark', `\ufeff${ONE}`, ['passed S > é <b>']],
  ['UTF-16LE', Buffer.from(`\ufeff${ONE}`, 'utf16le'), ['passed S > é <b>']],
  ['UTF-16BE', Buffer.from(`\ufeff${ONE}`, 'utf16le').swap16(), ['passed S > é <b>']],
])('JUnit XML with %s', async (_, content, tests) => {
  expect(await read(content)).toMatchObject({ fault: undefined, tests });
});

test('a test whose teardown fails too is one test of the base', async () => {
  const cases =
    '<testcase name="a"><failure/></testcase><testcase name="a"><error message="failed on teardown"/></testcase>';
  expect((await read(suite(cases))).onBase).toEqual({ passed: 0, failed: 1, skipped: 0 });
});

test('Jest’s JSON names its tests, and a file that did not load', async () => {
  const assertionResults = ['passed', 'todo'].map((status) => ({ ancestorTitles: ['sum'], title: 'adds', status }));
  const testResults = [
    { name: 'a.js', status: 'passed', assertionResults },
    { name: 'b.js', status: 'failed', assertionResults: [] },
  ];
  expect(await read(JSON.stringify({ testResults }))).toEqual({
    tests: ['passed a.js > sum > adds', 'skipped a.js > sum > adds', 'failed b.js'],
    onBase: { passed: 1, failed: 0, skipped: 1 },
  });
});

test.each([
  ['', 'cut short'],
  ['<?xml version="1.0"?>', 'cut short'],
  [ONE.slice(0, -5), 'cut short'],
  [ONE.replace('</testsuite>', ''), 'cut short'],
  ['{"numFailedTestSuites":0,"testR', 'cut short'],
  ['<html></html>', 'neither'],
  ['{"a":1}', 'neither'],
  ['ok 1', 'neither'],
  [suite('<testcase></a>'), 'not well-formed'],
])('the report %j is %s', async (content, fault) => {
  expect((await read(content)).fault).toContain(fault);
});

function project() {
  const top = mkdtempSync(join(tmpdir(), 'report (1)-'));
  onTestFinished(() => rmSync(top, { recursive: true }));
  mkdirSync(join(top, 'api/out'), { recursive: true });
  return top;
}

const checkOf = (script: string, more = {}) => ({
  id: 't',
  run: [process.execPath, '-e', script],
  timeout: 60,
  blocking: true,
  tier: 'fast' as const,
  ...more,
});
const run = (check, top: string) => runCheckProgram({ ...programOf(check, top, {}), countsTests: true });
const writes = (file: string) =>
  `fs.writeFileSync(${file}, '<testsuite><testcase name="' + path.resolve('a') + '"/></testsuite>'); console.log('9 passed in 1s')`;

test('{report} is a new file, whose path is in neither the command nor a name', async () => {
  const top = project();
  const inRun = checkOf(writes('process.argv[1]'));
  inRun.run.push('{report}');
  for (const check of [inRun, checkOf(writes('process.env.OUT'), { env: { OUT: '{report}' } })]) {
    const outcome = await run(check, top);
    expect(outcome.run.command).toEqual(check.run);
    expect(outcome.reported).toMatchObject({ counts: { passed: 1 }, names: { passed: ['a'] } });
  }
});

test.each([
  ['', 'its report was not written'],
  ['fs.writeFileSync(process.env.OUT, ""); fs.truncateSync(process.env.OUT, 2 ** 28)', 'its report is over 128 MiB'],
])('a bad report gives no counts, whatever is printed', async (script, reportFault) => {
  const check = checkOf(`console.log('9 passed in 1s'); ${script}`, { env: { OUT: '{report}' } });
  expect((await run(check, project())).reported).toEqual({ reportFault });
});

test('only the reports that the run wrote are read, and older ones are left alone', async () => {
  const top = project();
  writeFileSync(join(top, 'api/out/old.xml'), ONE);
  const check = checkOf(`${writes('"out/new.xml"')}; fs.writeFileSync('out/log.txt', '')`, {
    cwd: 'api',
    report: ['out'],
  });
  expect((await run(check, top)).reported?.names?.passed).toEqual([join('api', 'a')]);
  expect(readFileSync(join(top, 'api/out/old.xml'), 'utf8')).toBe(ONE);
});

test('removing reports follows no link', () => {
  const [top, other] = [project(), project()];
  for (const folder of [top, other]) writeFileSync(join(folder, 'api/out/a.xml'), ONE);
  symlinkSync(other, join(top, 'link'), 'junction');
  removeReports(checkOf('', { report: ['**/out/*.xml', 'link/api/out/a.xml'] }), top);
  expect(() => readFileSync(join(top, 'api/out/a.xml'))).toThrow('ENOENT');
  expect(readFileSync(join(other, 'api/out/a.xml'), 'utf8')).toBe(ONE);
});
