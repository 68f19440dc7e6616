// Times what CI runs: `test` with a huge report, `--tested`, and a history whose verdicts are kept under refs.
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { remember } from '../../src/lib/collections.ts';
import { writeFiles } from '../support/on-disk.ts';
import { measure, type Work } from './measure.ts';
import { makeKept } from './merges.ts';
import { built, command, NODE, run, timed } from './programs.ts';
import { COMMIT, INTENT, SETTINGS } from './workflow.ts';

const TESTS = 100_000;
const IN_A_FILE = 50;
const each = (length: number, make) => Array.from({ length }, (_, at) => make(at));
const nameOf = (file, at) => `handles case ${at} of part ${file} & keeps “quotes”`;

const REPORTS = {
  'JUnit XML': {
    text: () =>
      `<testsuites>${each(TESTS / IN_A_FILE, (file) => {
        const cases = each(IN_A_FILE, (at) => {
          const name = nameOf(file, at).replace('&', '&amp;');
          return `<testcase classname="test/part-${file}.test.js" name="${name}" time="0.001"></testcase>\n`;
        });
        return `<testsuite name="test/part-${file}.test.js" tests="${IN_A_FILE}">${cases.join('')}</testsuite>`;
      }).join('\n')}</testsuites>`,
    parser: 'import sys, xml.etree.ElementTree as tree; tree.parse(sys.argv[1])',
  },
  'Jest’s JSON': {
    text: () =>
      JSON.stringify({
        numTotalTests: TESTS,
        testResults: each(TESTS / IN_A_FILE, (file) => ({
          name: `/project/test/part-${file}.test.js`,
          status: 'passed',
          assertionResults: each(IN_A_FILE, (at) => {
            const title = nameOf(file, at);
            return { ancestorTitles: [], fullName: title, title, status: 'passed', duration: 1, failureMessages: [] };
          }),
        })),
      }),
    parser: 'import sys, json; json.load(open(sys.argv[1]))',
  },
};

/** A project with a change to its code, whose check hands over a report that was written beforehand. */
function withReport(home: string, text: string) {
  const [report] = writeFiles(home, { report: text, 'intent.md': INTENT });
  const top = join(home, 'project');
  const checks = [{ id: 'test', run: ['cp', report, '{report}'] }];
  writeFiles(top, { 'a.js': '', 'ao-evidence.json': JSON.stringify({ ...SETTINGS, checks }) });
  run(['sh', '-ec', `${COMMIT}; git switch -qc work`], { cwd: top });
  appendFileSync(join(top, 'a.js'), 'An edit.\n');
  const env = { ...process.env, XDG_CACHE_HOME: join(home, 'cache'), AO_EVIDENCE_ROOT: join(home, 'store') };
  const options = { cwd: top, env };
  // The first run makes the base's run, which later ones find kept.
  if (!run(command('test', '../intent.md', '--out', '../results.json'), options).includes('100,000 tests'))
    throw new Error('The report’s tests were not counted.');
  const validate = (...flags: string[]) => {
    const timing = timed(command('validate', '../intent.md', '--out', '../evidence.tar.gz', ...flags), options);
    return () => (rmSync(join(home, 'store/runs'), { recursive: true, force: true }), timing());
  };
  return { report, options, validate };
}

const IN_LIBRARY = `import { testProject } from '${pathToFileURL(built('node.js'))}';
const start = performance.now();
if ((await testProject({})).status !== 'HOLD') throw new Error('The tests do not hold.');
console.log((performance.now() - start) / 1000);`;

export function benchCi(folder: string, runs: number, only?: string) {
  const made = new Map();
  const project = (format: string) =>
    remember(made, format, () => withReport(join(folder, `report-${made.size}`), REPORTS[format].text()));
  const parse = (format: string) => timed(['python3', '-c', REPORTS[format].parser, project(format).report]);
  const kept = (count: number) => remember(made, count, () => makeKept(join(folder, `kept-${count}`), count));
  const audit = async (count: number) => timed(command('audit', 'main'), { cwd: await kept(count) });
  const gate = async (count: number) =>
    timed(command('gate', 'pr', '--base', 'main^', '--head', 'main', '--kept', String(count)), {
      cwd: await kept(count),
    });
  const works: Work[] = [
    ...Object.keys(REPORTS).map((format) => ({
      name: `test, a report of 100,000 tests as ${format}, against Python’s parser`,
      prepare: () => ({ ours: timed(command('test'), project(format).options), baseline: parse(format) }),
    })),
    {
      name: 'testProject(), that JUnit XML, against Python’s parser',
      prepare: () => ({
        ours: () => Number(run([NODE, '--input-type=module', '-e', IN_LIBRARY], project('JUnit XML').options)),
        baseline: parse('JUnit XML'),
      }),
    },
    {
      name: 'validate --tested, those results, against validate',
      atMost: 1,
      prepare() {
        const { validate } = project('JUnit XML');
        return { ours: validate('--tested', '../results.json'), baseline: validate() };
      },
    },
    {
      name: 'audit, 2,000 kept refs, against 200',
      atMost: 10,
      prepare: async () => ({ ours: await audit(2000), baseline: await audit(200) }),
    },
    {
      name: 'gate pr --kept, among 2,000 kept refs, against 5',
      prepare: async () => ({ ours: await gate(2000), baseline: await gate(5) }),
    },
  ];
  return measure(works, runs, only);
}
