// Runs the jobs of the workflow that `init` writes, and the guide's job for GitLab, on a local repository with made-up events.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { COMMAND_COPY_FILE, WORKFLOW_FILE } from '../../src/lib/contracts/store-layout.ts';
import { findProgram } from '../../src/node/process/find-program.ts';
import { CLI, NODE } from '../support/cli.ts';
import { codeBlocks } from '../support/guide.ts';
import { writeFiles } from '../support/on-disk.ts';

/** Git allows this name, and a shell would run it. */
const TARGET = 'release/$(touch${IFS}injected)';
const BOT = 'helper[bot]';
const ANSWER = { verdict: 'PASS', criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['src/a.txt:1'] }] };

const top = mkdtempSync(join(tmpdir(), 'ao-evidence-'));
const [bin, project, key] = ['bin', 'project', 'key'].map((name) => join(top, name));
const env = { PATH: bin, HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe' }).trim();
const read = (path) => readFileSync(join(project, path), 'utf8');
const commits = {};
let link, jobs, firstDiff;

function commit(name, files = {}, ...flags) {
  writeFiles(project, files);
  run('git', 'add', '-A');
  run('git', 'commit', '-qm', name, ...flags);
  commits[name] = run('git', 'rev-parse', 'HEAD');
}

const goTo = (name) => run('git', 'switch', '-q', '--detach', commits[name]);
const validate = () =>
  JSON.parse(run(NODE, CLI, 'validate', '../intent.md', '--base', 'main', '--sign', key, '--json'));

/** Of the actions, only the artifact's download is acted out. `npm run test:act` runs whole workflows. */
function runJob({ steps }, github, needs = {}) {
  const temp = mkdtempSync(join(top, 'job-'));
  const [GITHUB_EVENT_PATH, GITHUB_STEP_SUMMARY] = writeFiles(temp, {
    'event.json': JSON.stringify(github.event),
    step: '',
  });
  const context = { github, needs, runner: { temp } };
  const expand = (text) =>
    text
      .replace(/.*repository\.default_branch.*/, () => ` absent ${TARGET} `)
      .replace(/\$\{\{ (\S+) \}\}/g, (_, path) => path.split('.').reduce((at, name) => at?.[name], context) ?? '');
  if (needs.tests && existsSync(needs.tests.tested))
    cpSync(needs.tests.tested, join(temp, 'tested'), { recursive: true });
  let [status, log] = [0, ''];
  for (const { run: script, env: own = {}, if: when = '' } of steps) {
    if (!script || status !== 0 || (when.startsWith('needs.') && needs.copy.result === 'success')) continue;
    const given = Object.fromEntries(Object.entries(own).map(([name, value]) => [name, expand(value)]));
    const ran = spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
      cwd: project,
      env: { ...env, ...given, RUNNER_TEMP: temp, GITHUB_SHA: github.sha, GITHUB_EVENT_PATH, GITHUB_STEP_SUMMARY },
      encoding: 'utf8',
    });
    [status, log] = [ran.status, log + ran.stdout + ran.stderr];
  }
  const attached = expand(steps.at(-1).with?.path ?? '');
  const page = attached.endsWith('.html') && existsSync(attached) ? readFileSync(attached, 'utf8') : undefined;
  return { status, log, tested: join(temp, 'tested'), summary: readFileSync(GITHUB_STEP_SUMMARY, 'utf8'), page };
}

function runWorkflow(event, sha) {
  const result = runJob(jobs.copy, { event, sha }).status === 0 ? 'success' : 'failure';
  return runJob(jobs.evidence, { event, sha }, { copy: { result }, tests: runJob(jobs.tests, { event, sha }) });
}

/** As on GitHub, the head is a trial merge that no branch has, whether or not the change comes from a fork. */
function trialMerge(target, head) {
  goTo(target);
  run('git', 'merge', '-q', '--no-ff', '--no-edit', commits[head]);
  return run('git', 'rev-parse', 'HEAD');
}

function pullRequest(head, { target = 'target', body = null, login = 'a', ref = TARGET } = {}) {
  run('git', 'update-ref', `refs/remotes/origin/${TARGET}`, commits[target]);
  return runWorkflow({ pull_request: { base: { ref }, head: {}, user: { login }, body } }, trialMerge(target, head));
}

beforeAll(() => {
  for (const folder of [bin, project]) mkdirSync(folder);
  for (const name of [
    'bash',
    'sh',
    'git',
    'cp',
    'cat',
    'chmod',
    'grep',
    'ln',
    'mv',
    'rm',
    'tee',
    'mktemp',
    'touch',
    'ssh-keygen',
  ])
    symlinkSync(findProgram(name), join(bin, name));
  symlinkSync(NODE, join(bin, 'node'));
  writeFiles(top, {
    '.gitconfig': `[user]\nname = a\nemail = a@example.org\nsigningkey = ${key}\n`,
    'intent.md': '# Say b\n\n- AC-1: It says b.\n\n## Write scope\n\n- src\n',
    'judge.sh': `cp "\${AO_BRIEF%/*}/change.diff" "$HOME/seen.diff"; echo '${JSON.stringify(ANSWER)}'`,
  });
  run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key);
  run('git', 'init', '-qb', 'main');
  commit('empty', { 'src/a.txt': 'a' });
  commit('no gate', { 'other.txt': '' });
  run(NODE, CLI, 'init');
  ({ jobs } = parse(read(WORKFLOW_FILE)));
  const more = `"agents": { "validate": ["sh", "${top}/judge.sh"] }, "bots": { "${BOT}": ["src"] }, "exempt"`;
  writeFiles(project, { 'ao-evidence.json': read('ao-evidence.json').replace('"exempt"', more), 'src/a.txt': 'first' });
  rmSync(join(project, validate().bundle));
  firstDiff = read('../seen.diff');
  commit('set-up');

  goTo('set-up');
  commit('bare', { 'src/a.txt': 'b' });
  link = run(NODE, CLI, 'link', validate().bundle);
  commit('judged');
  commit('edited', { 'src/a.txt': 'c' });
  commit('lenient copy', { [COMMAND_COPY_FILE]: 'console.log("9.9.9")' });
  commit('empty copy', { [COMMAND_COPY_FILE]: '' });
  goTo('set-up');
  commit('bot', { 'src/a.txt': 'd' }, `--author=${BOT} <bot@example.org>`);
  goTo('set-up');
  commit('target', { 'other.txt': 'moved on' });
  run('git', 'branch', TARGET);
  run('git', 'tag', `origin/${TARGET}`, commits['lenient copy']);
});
afterAll(() => rmSync(top, { recursive: true, force: true }));

test('straight after init, its files breach no write scope, and the copy is not in the validator’s diff', () => {
  expect(firstDiff).toContain('+first');
  expect(firstDiff).toContain(COMMAND_COPY_FILE);
  expect(firstDiff.length).toBeLessThan(20_000);
});

test('where the target has no copy, only a pull request that adds one passes', () => {
  expect(pullRequest('set-up', { target: 'empty' })).toMatchObject({
    status: 0,
    summary: expect.stringContaining('Nothing was judged'),
  });
  expect(pullRequest('no gate', { target: 'empty' }).status).toBe(1);
});

test('a fork’s judged pull request passes, with a summary and a page, and its text stays text', () => {
  const text = '"; touch injected; `touch injected`\n::error::made up';
  expect(pullRequest('judged', { body: text, login: text })).toMatchObject({
    status: 0,
    log: '::warning title=no-check::No blocking check ran on this change.\n',
    summary: expect.stringContaining('PASS'),
    page: expect.stringContaining('Say b'),
  });
  expect(existsSync(join(project, 'injected'))).toBe(false);
});

test('evidence can be a link in the description, and with none the summary says what to do', () => {
  expect(pullRequest('bare')).toMatchObject({ status: 2, summary: expect.stringContaining('ao-evidence validate') });
  expect(pullRequest('bare', { body: `See [the evidence](${link}).\r\n` }).status).toBe(0);
});

test('a bot’s paths are exempt only in a pull request that it opened', () => {
  expect([pullRequest('bot', { login: BOT }).status, pullRequest('bot').status]).toEqual([0, 2]);
});

test('a pull request that edits the copy is judged by the target’s, and its paths are annotated', () => {
  expect(pullRequest('lenient copy')).toMatchObject({
    status: 1,
    log: expect.stringMatching(/^::error file=src\/a.txt/m),
  });
  expect(pullRequest('empty copy')).toMatchObject({ status: 1, summary: expect.stringContaining('init --update') });
});

test('a target whose copy is too old for the workflow gets the next step', () => {
  expect(pullRequest('lenient copy', { target: 'lenient copy' })).toMatchObject({
    status: 1,
    summary: expect.stringMatching(/too old.*init --update/),
  });
});

test('a missing target fails with Git’s own error', () => {
  expect(pullRequest('judged', { ref: 'absent' })).toMatchObject({
    status: 128,
    log: expect.stringContaining('absent'),
  });
});

test('a merge group is judged against its own base', () => {
  writeFileSync(join(bin, 'gh'), `#!/bin/sh\necho '{"number":7,"head":{}}'`, { mode: 0o755 });
  const group = { base_sha: commits.target, head_ref: 'refs/heads/gh-readonly-queue/main/pr-7-0abc' };
  const queued = (head) => runWorkflow({ merge_group: group }, trialMerge('target', head)).status;
  expect([queued('judged'), queued('edited')]).toEqual([0, 1]);
});

/** Runs the guide's jobs in turn, each in a folder with the artifacts of the job that it needs. It gives the last exit code. */
function pipeline(judge, head, target, more = {}) {
  const blocks = codeBlocks('guides/gate-a-pull-request.md').filter(({ code }) => code.includes('.gate'));
  const [shared, author, none, ci] = blocks.map(({ code }) => parse(code));
  const jobs = { author, none, ci: { tests: none.tests, ...ci } }[judge];
  run('git', 'branch', '-f', TARGET, commits[target]);
  const variables = {
    CI_REPOSITORY_URL: project,
    CI_COMMIT_SHA: commits[head],
    CI_MERGE_REQUEST_PROJECT_URL: project,
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: TARGET,
    CI_MERGE_REQUEST_TITLE: 'Say b',
    CI_MERGE_REQUEST_IID: '7',
    TMPDIR: top,
  };
  const folders = {};
  let status;
  for (const [name, { script, needs = [] }] of Object.entries(jobs)) {
    const cwd = (folders[name] = mkdtempSync(join(top, 'job-')));
    for (const needed of needs) cpSync(folders[needed], cwd, { recursive: true });
    const lines = [...shared['.gate'].before_script, ...script].join('\n');
    const home = { CI_PROJECT_DIR: cwd, HOME: mkdtempSync(join(top, 'home-')) };
    ({ status } = spawnSync('bash', ['-ec', lines], { cwd, env: { ...env, ...variables, ...home, ...more } }));
  }
  return status;
}

test('GitLab’s jobs go by the target’s copy, for each choice of judge', () => {
  symlinkSync(project, `${project}.git`);
  writeFileSync(join(bin, 'npm'), '#!/bin/sh', { mode: 0o755 });
  expect([pipeline('author', 'judged', 'target'), pipeline('author', 'lenient copy', 'target')]).toEqual([0, 1]);
  for (const judge of ['none', 'ci']) {
    goTo('set-up');
    const settings = read('ao-evidence.json')
      .replace('"judge": "author"', `"judge": "${judge}"`)
      .replace('// { "id": "test", "run": ["make", "test"] }', '{ "id": "test", "run": ["sh", "-c", ":"] }');
    commit(judge, { 'ao-evidence.json': settings });
    commit(`under ${judge}`, { 'src/a.txt': 'b' });
  }
  expect(pipeline('none', 'under none', 'none')).toBe(0);
  writeFiles(top, { 'judge.sh': `echo '${JSON.stringify(ANSWER).replace('AC-1', 'AC-0')}'` });
  expect(pipeline('ci', 'under ci', 'ci', { AO_SIGNING_KEY: key })).toBe(0);
  expect(run('git', 'for-each-ref', 'refs/ao-evidence/7').split('\n')).toEqual([expect.stringContaining('commit')]);
});
