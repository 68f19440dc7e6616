// Times `validate`, with an instant validator, against one run of the project's own tests.
import { appendFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { writeFiles } from '../support/on-disk.ts';
import { measure } from './measure.ts';
import { command, NODE, run, timed } from './programs.ts';
import { COMMIT, INTENT, SETTINGS } from './workflow.ts';

/** Each test computes a little and then sleeps, so that other work on the machine moves the ratio less. */
const testFile = (number: number) => `const { test } = require('node:test');
const assert = require('node:assert');
const code = require('../code.js');
test('works ${number}', async () => {
  require('node:crypto').pbkdf2Sync('a', 'b', 1e6, 32, 'sha256');
  await new Promise((done) => setTimeout(done, 1000));
  assert.equal(code.one(), 1);
});
`;

const FILES = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({ scripts: { test: 'node --test --test-concurrency=1' } }),
  'code.js': 'exports.one = () => 1;\n',
  ...Object.fromEntries([1, 2, 3, 4].map((number) => [`test/${number}.test.js`, testFile(number)])),
  'ao-evidence.json': JSON.stringify({
    ...SETTINGS,
    // This stands for an install, so that the benchmark needs no network.
    setup: [{ run: ['sh', '-c', 'sleep 3; mkdir -p node_modules/installed'], once: true }],
    checks: [{ id: 'test', run: ['npm', 'test'] }],
  }),
};

function sides(home: string, addsTest: boolean) {
  const top = join(home, 'project');
  writeFiles(top, FILES);
  writeFiles(home, { 'intent.md': INTENT });
  run(['sh', '-ec', COMMIT], { cwd: top });
  const env = {
    ...process.env,
    PATH: dirname(NODE) + delimiter + process.env.PATH,
    XDG_CACHE_HOME: join(home, 'cache'),
    AO_EVIDENCE_ROOT: join(home, 'store'),
  };
  const validate = timed(command('validate', '../intent.md', '--out', '../evidence.tar.gz'), { cwd: top, env });
  let edits = 0;
  function ours() {
    const name = `added${++edits}`;
    appendFileSync(join(top, 'code.js'), `exports.${name} = true;\n`);
    if (addsTest) appendFileSync(join(top, 'test/1.test.js'), `test('${name}', () => assert.ok(code.${name}));\n`);
    return validate();
  }
  return { ours, baseline: timed(['npm', 'test'], { cwd: top, env }) };
}

export function benchCost(dataFolder: string, runs: number, only?: string) {
  const work = (change: string, atMost: number, addsTest: boolean) => ({
    name: `validate, a change to ${change}, against one run of the tests`,
    atMost,
    async prepare() {
      const both = sides(join(dataFolder, `cost-${atMost}`), addsTest);
      // The first change installs the packages and runs the base, which are then kept.
      await both.ours();
      return both;
    },
  });
  return measure([work('code', 1.3, false), work('code and tests', 3.3, true)], runs, only);
}
