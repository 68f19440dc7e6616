// `gate pr`, `sign` and `verify --commit` on real repositories. The rules themselves are in tests/unit/gate.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, NODE } from '../support/cli.ts';
import { makeRepository, writeFiles } from '../support/repository.ts';

const ANSWER = {
  verdict: 'PASS',
  criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['src/a.txt:1'] }],
  findings: [],
};
const COMMIT = 'git add -A; git commit -qm change';

function judgedBranch(settings = {}, ...flags) {
  const agents = { validate: ['echo', JSON.stringify(ANSWER)] };
  const all = {
    agents,
    checks: [{ id: 'test', run: ['true'] }],
    signers: false,
    site: 'https://acme.example/',
    ...settings,
  };
  const { home, top, env, sh } = makeRepository({
    'ao-evidence.json': JSON.stringify(all),
    'src/a.txt': 'a',
    'src/b.txt': 'b',
  });
  writeFiles(home, { 'intent.md': '# Change a\n\n- AC-1: It changed.\n\n## Write scope\n\n- src\n' });
  const ao = (args, cwd = top) => spawnSync(NODE, [CLI, ...args], { cwd, env, encoding: 'utf8' });
  function judge(script) {
    sh(script);
    const { status, stderr } = ao(['validate', '../intent.md', ...flags]);
    expect(status, stderr).toBe(0);
    sh(COMMIT);
  }
  judge('echo new > src/a.txt');
  const bundle = () => `.evidence/${readdirSync(join(top, '.evidence'))[0]}`;
  return { home, top, sh, ao, judge, bundle, gate: (...args) => ao(['gate', 'pr', '--base', 'main', ...args]) };
}

test('the gate goes by commits through a merge, a trial merge, a rebase and a squash', () => {
  const { sh, gate } = judgedBranch();
  sh(`git switch -q main; echo news > README; ${COMMIT}; git switch -q work; echo unsaved > src/a.txt`);
  expect(gate().stdout).toMatch(/^PASS {2}Change a\n/);
  sh(`git checkout -q .; git switch -qc merged; git merge -q -m m main
    git switch -qc trial main; git merge -q --no-ff -m t work
    git switch -qc squashed main; git merge -q --squash work; git commit -qm s
    git switch -q work; git rebase -q main`);
  expect(['merged', 'trial', 'squashed', 'work'].map((head) => gate('--head', head).status)).toEqual([0, 0, 0, 0]);
});

test('a stacked pull request whose parent was squashed passes once it is rebased, and an old bundle is not reused', () => {
  const { sh, ao, gate, bundle } = judgedBranch();
  const old = bundle();
  sh('git switch -qc child; echo new > src/b.txt');
  expect(ao(['validate', '../intent.md', '--base', 'work']).status).toBe(0);
  sh(`${COMMIT}; git switch -q main; git merge -q --squash work; git commit -qm squashed`);
  expect(gate('--head', 'child').status).toBe(1);
  sh('git rebase -q --onto main work child; git switch -q main');
  expect(gate('--head', 'child')).toMatchObject({ status: 0, stdout: expect.not.stringContaining('tested on') });
  sh(
    `printf a > src/a.txt; ${COMMIT}; git switch -qc replay; echo new > src/a.txt; cp ${old} .evidence/again.tar.gz; ${COMMIT}`,
  );
  expect(gate()).toMatchObject({ status: 2, stdout: expect.stringContaining('the target has had its bundle') });
});

test('a backport says where it was tested, and its hints name the target', () => {
  const { sh, ao } = judgedBranch();
  const gate = () => ao(['gate', 'pr', '--base', 'release']);
  sh(`git switch -qc release main; echo 2 > VERSION; ${COMMIT}; git switch -qc backport; git cherry-pick work`);
  expect(gate()).toMatchObject({ status: 0, stdout: expect.stringMatching(/tested\s+on\s+"?[0-9a-f]{12}/) });
  sh(`echo more > src/b.txt; ${COMMIT}`);
  expect(gate().stdout).toMatch(/validate\s+INTENT\s+--base\s+release/);
});

test('two passed intents in one pull request are not called unjudged', () => {
  const { home, sh, ao, gate } = judgedBranch();
  writeFiles(home, { 'two.md': '# Change b\n\n- AC-1: It changed too.\n' });
  sh('git switch -qc child; echo new > src/b.txt');
  expect(ao(['validate', '../two.md', '--base', 'work']).status).toBe(0);
  sh(COMMIT);
  const { status, stdout } = gate();
  expect(status).toBe(1);
  expect(stdout).toMatch(/under\s+another\s+intent[^]*criteria\s+of\s+all/);
  expect(stdout).not.toContain('never judged');
});

test('the index is judged under --staged, and a name stays text in an annotation', () => {
  const { sh, gate } = judgedBranch();
  expect(gate('--staged').status).toBe(0);
  sh(`echo x > "$(printf 'src/a,b\\n::stop')"; git add -A`);
  const { status, stderr } = gate('--staged', '--github-annotations');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^::error file=src\/a%2Cb%0A%3A%3Astop,title=subject\.coverage::.*\n$/),
  ]);
});

test('a link in a description is evidence, and the Markdown has a link only where it passes', () => {
  const { home, sh, ao, gate } = judgedBranch({}, '--out', '../out.tar.gz');
  const link = ao(['link', '../out.tar.gz']).stdout.trim();
  writeFiles(home, { 'body.md': `Was ${link.slice(0, -30)}\r\nNow [here](${link}).` });
  const passed = gate('--evidence', '../body.md', '--markdown');
  expect(passed).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`[Open the evidence](${link})`),
    stderr: expect.stringContaining('Link 1'),
  });
  expect([gate().status, gate('--evidence', '../out.tar.gz').status]).toEqual([2, 0]);
  sh(`echo more >> src/a.txt; ${COMMIT}`);
  expect(gate('--evidence', '../body.md', '--markdown')).toMatchObject({
    status: 1,
    stdout: expect.not.stringContaining('#verdict='),
  });
});

test('the signers are the target’s, and sign adds one signature for each key', () => {
  const { top, sh, ao, gate, bundle } = judgedBranch({ signers: 'allowed' });
  expect(gate()).toMatchObject({ status: 2, stderr: expect.stringContaining('signers file "allowed"') });
  sh(`for key in ci author; do ssh-keygen -q -t ed25519 -N '' -f ../$key; done
    git switch -q main; echo "ci@example.org $(cat ../ci.pub)" > allowed; ${COMMIT}; git switch -q work`);
  const sign = (key) => ao(['sign', bundle(), '--key', `../${key}`]);
  expect(sign('author')).toMatchObject({ status: 0, stderr: 'Signing a PASS: Change a\n' });
  sh(COMMIT);
  expect(gate()).toMatchObject({ status: 1, stdout: expect.stringContaining('signed by an unknown key') });
  sign('ci');
  const signed = readFileSync(join(top, bundle()));
  expect([sign('ci').stdout.includes('already'), signed.equals(readFileSync(join(top, bundle())))]).toEqual([
    true,
    true,
  ]);
  sh(COMMIT);
  expect(gate()).toMatchObject({ status: 0, stdout: expect.stringContaining('signed by "ci@example.org"') });

  sh(`mkdir ../x; tar -xzf ${bundle()} -C ../x; rm -r ../x/receipts; tar -czf ../part.tar.gz -C ../x .`);
  expect(ao(['sign', '../part.tar.gz', '--key', '../ci'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('was not signed'),
  });
});

test('verify --commit compares with a commit, and a shallow clone is told how to fetch the rest', () => {
  const { home, sh, ao, bundle } = judgedBranch();
  sh('echo unsaved > src/a.txt');
  expect(['HEAD', 'main', 'nowhere'].map((commit) => ao(['verify', bundle(), '--commit', commit]).status)).toEqual([
    0, 1, 2,
  ]);
  sh('git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow');
  const shallow = ao(['gate', 'pr', '--base', 'origin/main'], join(home, 'shallow'));
  expect(shallow).toMatchObject({ status: 2, stderr: expect.stringContaining('git fetch --unshallow') });
});

test('verify --commit compares a submodule with the commit that the verdict cites', () => {
  const { sh, ao, judge, bundle } = judgedBranch();
  sh(`git init -q ../lib; git -C ../lib commit -q --allow-empty -m 1; git submodule -q add ../lib src/lib
    rm -r .evidence; ${COMMIT}; git branch -f main`);
  judge('git -C src/lib commit -q --allow-empty -m 2');
  expect(['HEAD', 'main'].map((commit) => ao(['verify', bundle(), '--commit', commit]))).toMatchObject([
    { status: 0, stdout: expect.stringContaining('1 submodule changed') },
    { status: 1, stdout: expect.stringContaining('subject.coverage  src/lib') },
  ]);
});

test('--evidence takes a link itself, a bundle in a CI artifact and a loose verdict, and names what it cannot use', () => {
  const { sh, ao, gate } = judgedBranch({}, '--out', '../out.tar.gz');
  sh('cd ..; tar -czf artifact.tar.gz out.tar.gz; tar -xzf out.tar.gz; cp verdicts/sha256/*.json v.json');
  const link = ao(['link', '../out.tar.gz']).stdout.trim();
  sh(`echo '${link}' > ../link.txt`);
  expect(ao(['verify', '../link.txt', '--root', '.']).status).toBe(0);
  const given = [link, '../artifact.tar.gz', '../v.json', '../intent.md'];
  expect(given.map((each) => gate('--evidence', each))).toMatchObject([
    { status: 0 },
    { status: 0 },
    { stdout: expect.stringContaining('chain.intent') },
    { status: 2, stderr: expect.stringContaining('"../intent.md" was not used') },
  ]);
});

test('a shallow clone that lacks the commit that was judged on is told to fetch, and not to validate again', () => {
  const { home, sh, ao } = judgedBranch();
  sh(`git switch -q main; for i in 1 2; do echo $i > news; ${COMMIT}; done; git switch -q work; git rebase -q main
    git clone -q --depth 2 --no-single-branch "file://$PWD" ../shallow`);
  const gate = (base) => ao(['gate', 'pr', '--base', base], join(home, 'shallow'));
  expect(gate('origin/main')).toMatchObject({ status: 3, stdout: expect.stringContaining('--unshallow') });
  expect(gate('')).toMatchObject({ status: 2, stderr: expect.not.stringContaining('git fetch') });
});
