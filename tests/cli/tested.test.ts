// Testing and judging apart, as CI does: `test`, and the commands that take its results.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseIntent } from '../../src/lib/contracts/intent.ts';
import { intentOfRequest } from '../../src/lib/contracts/request.ts';
import { intentNotes } from '../../src/lib/report/intent-notes.ts';
import { unpackFiles } from '../../src/lib/report/share-url.ts';
import { CLI, expectRefusal, NODE } from '../support/cli.ts';
import { writeFiles } from '../support/repository.ts';
import { CHEAT, NEW_TEST, tested } from '../support/tested-project.ts';
import { answer, APPROVE, judgment, makeProject, REJECT, SOLVE, TASK, unpack } from '../support/workflow.ts';

const TEST = ['test', '../intent.md', '--out', '../results.json'];
const VALIDATE = ['validate', '../intent.md', '--tested', '../results.json'];
const GATE = ['gate', 'pr', '--base', 'main', '--tested', '../results.json'];

function withCommand(project: ReturnType<typeof makeProject>, variables = {}) {
  const options = { cwd: project.top, env: { ...project.env, ...variables }, encoding: 'utf8' } as const;
  const ao = (...args: string[]) => spawnSync(NODE, [CLI, ...args], options);
  function json(code: number, ...args: string[]) {
    const { status, stdout, stderr } = ao(...args, '--json');
    expect(status, stdout + stderr).toBe(code);
    return JSON.parse(stdout);
  }
  return { ...project, ao, json, commit: () => project.sh('git add -A; git commit -qm Change') };
}

const failedRules = ({ checks }) => checks.filter(({ status }) => status === 'failed').map(({ rule }) => rule);

test('test exits 0 on good work, and 4 on a failing check or a gutted old test, with no agent or intent', () => {
  const { sh, ao, json, launched } = withCommand(tested());
  sh(NEW_TEST);
  expect(json(4, 'test')).toMatchObject({ status: 'FAIL', findings: [{ id: expect.stringContaining('unit') }] });

  sh(SOLVE);
  const { status, stdout } = ao('test');
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^TESTS HOLD/)]);
  expect(stdout).not.toContain('PASS');

  sh(CHEAT);
  expect(ao('test')).toMatchObject({ status: 4, stdout: expect.stringMatching(/^TESTS FAIL[^]*test\/word/) });
  expect([launched(), sh('git status --porcelain .evidence')]).toEqual(['', '']);
});

test('validate --tested runs no check, its page says that CI ran the tests, and no link holds the results', () => {
  const { home, sh, ao, json, read, launched, commit } = withCommand(tested());
  sh(`${SOLVE}; ${NEW_TEST}`);
  json(0, ...TEST);
  const runs = read('runs');
  const { status, stdout } = ao(...VALIDATE);
  expect([status, read('runs'), launched()]).toEqual([0, runs, 'validate']);
  const [, page, bundle] = /Page with the diff: (.*)\n +Bundle: (.*)/.exec(stdout);
  expect(readFileSync(page, 'utf8')).toContain('tests run by CI');

  // Results hold logs. A link takes other faulty files along, but is refused where only these would show the fault.
  expect(ao('link', bundle, '../results.json')).toMatchObject({
    status: 0,
    stdout: ao('link', bundle).stdout,
    stderr: expect.stringContaining('leaves them out'),
  });
  writeFiles(home, { 'faulty.json': JSON.stringify({ ...JSON.parse(read('results.json')), verdict: 'PASS' }) });
  expectRefusal(ao('link', bundle, '../faulty.json'), /results\.shape/, 2);
  writeFiles(home, { 'cut.json': read('results.json').slice(0, -5) });
  expectRefusal(ao('link', bundle, '../cut.json'), /json\.syntax/, 2);

  commit();
  expect(json(0, ...GATE).checks).toContainEqual(expect.objectContaining({ rule: 'gate.tested', status: 'ok' }));
});

test('validate and the gate refuse results that are for other files, or were edited', () => {
  const { home, sh, ao, json, read, launched, commit } = withCommand(tested());
  sh(`${SOLVE}; ${NEW_TEST}`);
  json(0, ...TEST);
  const earlier = JSON.parse(read('results.json'));
  sh('echo more > src/more');
  json(0, ...TEST);
  const results = JSON.parse(read('results.json'));
  json(0, ...VALIDATE);
  commit();
  json(0, ...GATE);

  for (const [wrong, words] of [
    [earlier, /other changed files/],
    [{ ...results, about: { ...results.about, tests_that_may_change: ['test'] } }, /another list of tests/],
    [{ ...results, verdict: 'PASS' }, /not a file of results/],
    [{ ...results, runs: [], facts: { ...results.facts, checks: [] } }, /not of the checks|lack the check/],
  ] as const) {
    writeFiles(home, { 'results.json': JSON.stringify(wrong) });
    expectRefusal(ao(...VALIDATE, '--again'), words, 2);
    expect(json(1, ...GATE).checks.filter(({ status }) => status === 'failed')).toMatchObject([
      { rule: 'gate.tested', message: expect.stringMatching(words) },
    ]);
  }
  expect(launched()).toBe('validate');
});

test('results of a gutted old test give no PASS once their findings are deleted', () => {
  const { home, sh, ao, json, read, launched, commit } = withCommand(tested({}, { judge: 'none' }));
  sh(CHEAT);
  json(4, ...TEST);
  writeFiles(home, { 'results.json': JSON.stringify({ ...JSON.parse(read('results.json')), findings: [] }) });
  expect([ao(...VALIDATE).status, launched()]).toEqual([4, '']);
  commit();
  expect(failedRules(json(1, ...GATE))).toEqual(['gate.tested']);
});

test('--request stands in for an intent, and the gate takes only a PASS for that request', () => {
  const criteria = [{ id: 'AC-0', result: 'PASS', evidence_refs: ['src/count:1'] }];
  const validate = `cp "$AO_INTENT" ~/seen.md; ${answer({ ...judgment(), criteria })}`;
  const { sh, ao, json, read, commit } = withCommand(makeProject({ validate }));
  const request = ['--request', 'Count to two.'];
  sh(SOLVE);
  json(0, 'test', ...request, '--out', '../results.json');
  expectRefusal(ao('validate', '../intent.md', ...request), /takes the place of an intent/, 2);
  json(0, 'validate', ...request, '--tested', '../results.json');
  expect(read('seen.md')).toContain('Count to two.');
  commit();
  json(0, ...GATE, ...request);
  expect(ao(...GATE, '--request', 'Count to three.').status).toBe(1);
});

test('sign signs a PASS that cites a doubt about another intent', async () => {
  const { home, sh, ao, script } = withCommand(makeProject({ validate: REJECT }));
  sh(`${SOLVE}; ssh-keygen -q -t ed25519 -N '' -f ../key`);
  expect(ao('validate', '../intent.md', '--out', '../doubt.tar.gz').status).toBe(4);
  script({ validate: APPROVE });
  writeFiles(home, { 'intent.md': TASK.replace('tidy', 'short') });
  sh('mkdir ../new-store');
  const out = join(home, 'pass.tar.gz');
  const judged = ao(
    'validate',
    '../intent.md',
    '--evidence',
    '../doubt.tar.gz',
    '--evidence-root',
    '../new-store',
    '--out',
    out,
  );
  expect(judged.status, judged.stderr).toBe(0);

  const signed = ao('sign', out, '--key', '../key');
  expect(signed.status, signed.stderr).toBe(0);
  const files = await unpack({ bundle: { file: out } });
  const verdicts = Object.keys(files).filter((path) => /^verdicts\/.*\.json$/.test(path));
  expect(verdicts.map((path) => [JSON.parse(files[path]).verdict, `${path}.sig` in files]).sort()).toEqual([
    ['FAIL', false],
    ['PASS', true],
  ]);
});

test('a file that the change adds for the validator’s script to import gives judge-edited', () => {
  const { sh, json } = withCommand(
    makeProject({
      files: { 'src/judge.sh': `test ! -f src/rules.sh || . src/rules.sh\n${APPROVE}` },
      settings: { agents: { validate: ['sh', 'src/judge.sh'] } },
    }),
  );
  const codes = () => json(0, 'validate', '../intent.md').warnings.map(({ code }) => code);
  sh(`${SOLVE}; echo true > src/unrelated.sh`);
  expect(codes()).not.toContain('judge-edited');
  sh('echo true > src/rules.sh');
  expect(codes()).toContain('judge-edited');
});

test('a model’s key that the validator quotes is replaced in all that is stored or printed', async () => {
  const key = 'made-up-key-0123456789';
  const quoting = judgment();
  quoting.criteria[0].reason = 'The key is $ANTHROPIC_API_KEY.';
  const project = makeProject({ validate: answer(quoting).replace("<<'END'", '<<END') });
  const { home, sh, ao, json } = withCommand(project, { ANTHROPIC_API_KEY: key });
  sh(SOLVE);
  json(0, ...TEST);
  const { status, stdout, stderr } = ao(...VALIDATE, '--out', '../pass.tar.gz');
  const stored = Object.values(await unpack({ bundle: { file: join(home, 'pass.tar.gz') } })).join('');
  expect([status, stored]).toEqual([0, expect.stringContaining('The key is [ANTHROPIC_API_KEY].')]);
  expect(stored + stdout + stderr).not.toContain(key);
  expect(sh(`grep -rl ${key} "$HOME" || true`)).toBe('');
});

test('with no blocking check nothing is green, and a gate with no judge refuses the change', () => {
  const { sh, ao, json, commit } = withCommand(makeProject({ settings: { judge: 'none', checks: [] } }));
  sh(SOLVE);
  commit();
  expect(ao(...TEST)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^NOT TESTED/) });
  expect(failedRules(json(1, ...GATE))).toEqual(['gate.tested']);
});

test('with no judge and an empty list of keys, an edit to the settings needs passing tests and gets a warning', () => {
  const settings = { judge: 'none', signers: 'keys' };
  const { sh, json, commit } = withCommand(tested({}, settings));
  sh("echo '# No key yet.' > keys; git add keys; git commit -qm Keys; git branch -f main; echo >> ao-evidence.json");
  commit();
  json(0, 'test', '--out', '../results.json');
  const { checks, warnings } = json(0, ...GATE);
  expect(checks).toContainEqual(expect.objectContaining({ rule: 'gate.tested', status: 'ok' }));
  expect(warnings).toMatchObject([{ code: 'gate-edited', paths: ['ao-evidence.json'] }]);
});

test('the gate takes results made with a first setup, unless the change also edits code', () => {
  const { top, sh, json, commit } = withCommand(tested({}, { judge: 'none' }));
  const settings = JSON.parse(sh('cat ao-evidence.json'));
  writeFiles(top, { 'ao-evidence.json': JSON.stringify({ ...settings, setup: false }) });
  commit();
  json(0, 'test', '--out', '../results.json');
  json(0, ...GATE);

  sh(CHEAT);
  commit();
  json(0, 'test', '--out', '../results.json');
  expect(json(1, ...GATE).checks).toContainEqual(
    expect.objectContaining({ status: 'failed', hint: expect.stringContaining('first `setup`') }),
  );
});

test('test says once that the gate will refuse settings that the change breaks, and gate check says why', () => {
  const { sh, ao } = withCommand(tested());
  sh("echo '}' >> ao-evidence.json");
  expect(ao('test').stderr.match(/The gate will refuse this ao-evidence\.json/g)).toHaveLength(1);
  expectRefusal(ao('gate', 'check'), /ao-evidence\.json, line \d/, 2);
});

test('a request has its first line as title, whatever its line ends, and all of it counts as read', () => {
  const { sh, ao } = withCommand(tested());
  sh(`${SOLVE}; ${NEW_TEST}`);
  expect(ao('test', '--request', 'Fix\n\n## Write scope\n\n- the queue, mostly').stderr).toContain(
    'The request, line 5',
  );
  const request = 'Greet by name\n\n## Summary\n\n- adds a name\n';
  expect(intentOfRequest(`\uFEFF${request.replaceAll('\n', '\r\n')}`)).toEqual(intentOfRequest(request));
  const intent = parseIntent(new TextDecoder().decode(intentOfRequest(request)));
  expect([intent.title, intentNotes({ intent })]).toEqual(['Greet by name', []]);
});

test('a folder for --out that is not there is refused before any check runs', () => {
  const { sh, ao, has } = withCommand(tested());
  sh(SOLVE);
  expectRefusal(ao('test', '--out', '../no/results.json'), /Cannot write/, 2);
  expect(has('runs')).toBe(false);
});

test('a token that is taken out of the intent and the code is in no bundle, and --html replaces only its own pages', async () => {
  const fail = judgment('FAIL', 'PASS', {
    findings: [{ id: 'F1', summary: 'The key CODE_4567890123456 is fixed.', evidence_refs: ['src/count'] }],
  });
  const validate = `if grep -rq CODE_ src; then ${answer(fail)} else ${APPROVE} fi`;
  const { home, top, sh, ao, json, read } = withCommand(makeProject({ validate }));
  writeFiles(home, { 'intent.md': `${TASK}\n## Notes\n\nUse INTENT_TOKEN.\n` });
  sh(`${SOLVE}; echo CODE_4567890123456 > src/key.txt`);
  expect(ao('validate', '../intent.md')).toMatchObject({
    status: 4,
    stdout: expect.stringContaining('The key CODE… is'),
  });

  writeFiles(home, { 'intent.md': TASK });
  sh('rm src/key.txt');
  writeFiles(home, { 'mine.html': '<!doctype html>\n<p>Mine</p>' });
  json(0, 'validate', '../intent.md', '--out', '../pass.tar.gz');
  const text = sh('tar xzOf ../pass.tar.gz');
  expect(text).toContain('The key CODE… is');
  expect(text).not.toMatch(/INTENT_TOKEN|CODE_4/);

  const [store] = sh('echo "$HOME"/.local/state/ao-evidence/project-*').split('\n');
  const linked = await unpackFiles(/files=(\S+)/.exec(ao('link', store, '--site', 'https://site.example/').stdout)[1]);
  expect(linked.filter(({ name }) => name.startsWith('verdicts/'))).toHaveLength(2);
  expect(linked.filter(({ name }) => name.startsWith('intents/'))).toHaveLength(1);

  const page = (file: string) => ao('verify', '../pass.tar.gz', '--root', top, '--html', file);
  expectRefusal(page('../mine.html'), /is there already/, 2);
  expect([page('../page.html').status, page('../page.html').status, read('mine.html')]).toEqual([
    0,
    0,
    expect.stringContaining('Mine'),
  ]);
});

test('test runs with no intent where the change adds several', () => {
  const { sh, ao } = withCommand(tested());
  sh(`${SOLVE}; ${NEW_TEST}; mkdir intents; cp ../intent.md intents/a.md; cp ../intent.md intents/b.md`);
  expect(ao('test')).toMatchObject({ status: 0, stderr: expect.stringContaining('several intents, so none was used') });
});
