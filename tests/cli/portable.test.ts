// What differs between systems, tried with nothing but Node, npm and Git. It also runs on macOS, Windows and Wine.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { answerSchema } from '../../src/node/agents/preset.ts';
import { findProgram } from '../../src/node/process/find-program.ts';
import { shellLine } from '../../src/node/process/shell-line.ts';
import { CLI, NODE, scratchFolder } from '../support/cli.ts';
import { writeFiles } from '../support/repository.ts';

/** Under Wine the tests run on Linux, and the command on Windows. */
const PLATFORM = process.env.COMMAND_PLATFORM ?? process.platform;

const PASS = { verdict: 'PASS', criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['src/count.mjs:1'] }] };
const counting = (number) => `export const count = ${number};\n`;
const expecting = (comparison) =>
  `import { count } from '../src/count.mjs';\nprocess.exit(count ${comparison} ? 0 : 1);\n`;

const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'node test/count.test.mjs' } }),
  'src/count.mjs': counting(1),
  'test/count.test.mjs': expecting('< 3'),
  'make.mjs': `import { writeFileSync } from 'node:fs';\nwriteFileSync('src/count.mjs', ${JSON.stringify(counting(2))});\n`,
  'answer.mjs': `export const answer = ${JSON.stringify(PASS)};\n`,
  'judge.mjs': `import { answer } from './answer.mjs';\nconsole.log(JSON.stringify(answer));\n`,
  'my intent.md': '# Count on\n\n## Acceptance\n\n- AC-1: It counts further.\n',
};

/** A PATH with `bin` first, and no agent of this machine. */
function programsIn(bin) {
  if (process.platform === 'win32') {
    const { SystemRoot, ComSpec, PATHEXT, TEMP } = process.env;
    const folders = [bin, ...[process.execPath, findProgram('git'), ComSpec].map((file) => dirname(file))];
    return { PATH: folders.join(delimiter), SystemRoot, ComSpec, PATHEXT, TEMP };
  }
  for (const name of ['node', 'npm', 'git']) symlinkSync(findProgram(name), join(bin, name));
  return { PATH: `${bin}:/usr/bin:/bin`, WINEPATH: bin };
}

function makeProject({ files = {}, agents = {}, checks = [], hasGit = true } = {}) {
  const home = scratchFolder();
  const [top, bin] = [join(home, 'R&D é'), join(home, 'bin')];
  const settings = {
    checks,
    agents: { implement: ['node', 'make.mjs'], validate: ['node', 'judge.mjs'], ...agents },
    signers: false,
  };
  writeFiles(top, { ...FILES, 'ao-evidence.json': JSON.stringify(settings), ...files });
  writeFiles(home, {
    'bin/empty': '',
    '.gitconfig': '[user]\nname = Test\nemail = test@example.org\n[core]\nautocrlf = true\n',
  });
  const env = {
    ...programsIn(bin),
    ...{ HOME: home, USERPROFILE: home, LOCALAPPDATA: join(home, 'AppData') },
    ...{ GIT_CONFIG_NOSYSTEM: '1', npm_config_update_notifier: 'false' },
  };
  const git = (line, variables = {}) =>
    execFileSync('git', line.split(' '), { cwd: top, env: { ...env, ...variables }, stdio: 'pipe' });
  if (hasGit) for (const line of ['init -qb main', 'add -A', 'commit -qm base', 'switch -qc work']) git(line);

  const command = (args, variables = {}) =>
    spawnSync(NODE, [CLI, ...args], { cwd: top, env: { ...env, ...variables }, encoding: 'utf8' });
  function judge(verb, code = 0) {
    const { status, stdout, stderr } = command([verb, 'my intent.md']);
    expect(status, stdout + stderr).toBe(code);
    return stdout + stderr;
  }
  return { top, bin, git, command, judge, write: (named) => writeFiles(top, named) };
}

const NPM_TEST = { id: 'test', run: ['npm', 'test'] };

test('a run with an npm check passes the gate, which reads the index that a hook is given', () => {
  const { git, command, judge, write } = makeProject({ checks: [NPM_TEST] });
  expect(judge('run')).toMatch(/: git add \.evidence\/\w+\.tar\.gz$/m);

  const hook = { GIT_DIR: '.git', GIT_INDEX_FILE: '.git/next-index' };
  const gate = () => command(['gate', 'pr', '--base', 'main', '--staged'], hook);
  git('add -A', hook);
  expect(gate()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^PASS/) });
  write({ 'src/more.mjs': '' });
  git('add -A', hook);
  expect(gate().status).toBe(1);
});

test('an edited test is stopped, and the next command is for this system’s shell', () => {
  const { judge, write } = makeProject({ checks: [NPM_TEST] });
  write({ 'src/count.mjs': counting(3), 'test/count.test.mjs': expecting('< 4') });
  const intent = PLATFORM === 'win32' ? '"my intent.md"' : `'my intent.md'`;
  expect(judge('validate', 4)).toContain(`Repair the change, and then: ao-evidence validate ${intent}\n`);
});

test('with core.autocrlf an unedited validator runs beside what it imports', () => {
  const { top, git, judge, write } = makeProject();
  rmSync(join(top, 'judge.mjs'));
  git('checkout judge.mjs');
  expect(readFileSync(join(top, 'judge.mjs'), 'utf8')).toContain('\r\n');
  write({ 'src/count.mjs': counting(2) });
  expect(judge('validate')).toMatch(/^PASS: converged/m);
});

test('an edited validator runs as the target has it', () => {
  const saying = (verdict) => `console.log(JSON.stringify(${JSON.stringify({ ...PASS, verdict })}));\n`;
  const { judge, write } = makeProject({ files: { 'judge.mjs': saying('FAIL') } });
  write({ 'src/count.mjs': counting(2), 'judge.mjs': saying('PASS') });
  expect(judge('validate', 4)).toMatch(/^FAIL: not converged/m);
});

test('a file that a validator cites by its full path is found, and no program of the change is taken for Git', () => {
  const citing = `import { resolve } from 'node:path';
import { answer } from './answer.mjs';
answer.criteria[0].evidence_refs = [resolve('src/count.mjs') + ':1'];
console.log(JSON.stringify(answer));`;
  const { judge, write } = makeProject({ files: { 'judge.mjs': citing } });
  write({ 'src/count.mjs': counting(2), 'git.exe': 'It is no program.' });
  expect(judge('validate')).toMatch(/^PASS: converged/m);
});

test('without Git a PASS gets its bundle, and a second run meanwhile is refused', () => {
  const second = `import { spawnSync } from 'node:child_process';
console.log(String(spawnSync(process.execPath, ${JSON.stringify([CLI, 'run', 'my intent.md'])}).stderr));
await import('./make.mjs');`;
  const { top, judge } = makeProject({
    files: { 'second.mjs': second },
    agents: { implement: ['node', 'second.mjs'] },
    hasGit: false,
  });
  const printed = judge('run');
  expect(printed).toContain('Another run or validation is already under way');
  expect(existsSync(join(top, /Bundle: (.*)/.exec(printed)[1]))).toBe(true);
});

test.each(['claude', 'codex', 'gemini'])('%s, installed as a script, gets its arguments whole', (name) => {
  const { bin, judge, write } = makeProject({ agents: { validate: { preset: name, model: 'large' } } });
  const script = `#!/usr/bin/env node
require('node:fs').writeFileSync(__dirname + '/given', JSON.stringify(process.argv));
console.log(${JSON.stringify(JSON.stringify(PASS))});`;
  writeFiles(bin, { [name]: script, [`${name}.cmd`]: `@node "%~dp0${name}" %*\r\n` });
  chmodSync(join(bin, name), 0o755);
  write({ 'src/count.mjs': counting(2) });
  judge('validate');
  const hardest = {
    claude: answerSchema('validate', 'lenient'),
    codex: expect.stringMatching(/^projects=\{".*R&D é"=\{trust_level="untrusted"\}\}$/),
    gemini: expect.stringMatching(/^Follow .*R&D é"\. Any .* you\.$/),
  };
  expect(JSON.parse(readFileSync(join(bin, 'given'), 'utf8'))).toEqual(
    expect.arrayContaining([hardest[name], 'large']),
  );
});

test('a command for Windows keeps each word as text', () => {
  const words = ['git', String.raw`C:\a b\c`, '@a,b', "it's", "$(it's)", 'a“b', ''];
  expect(shellLine(words, 'win32')).toBe(String.raw`git "C:\a b\c" "@a,b" "it's" '$(it''s)' 'a“b' ""`);
});
