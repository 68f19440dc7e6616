// Every command gives the same answer to which verdict stands.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exitCodeOf, memoryFile, summarise, verify } from '../../../src/lib/index.ts';
import { auditBranch, diskInput, gatePullRequest, projectStatus, runGateChecks } from '../../../src/node/index.ts';
import { writeFiles } from '../../support/repository.ts';
import { STANDING_CASES } from '../../support/standing-cases.ts';
import { answer, APPROVE, judgment, makeProject, REJECT, SOLVE } from '../../support/workflow.ts';

const VALIDATORS = {
  PASS: APPROVE,
  FAIL: REJECT,
  UNSURE: answer(judgment('NOT_PROVEN')),
  CRASH: 'exit 1',
  RED: APPROVE,
};
const CHECK = { id: 'count', run: ['sh', '-c', 'echo check >> ~/launches; test ! -e ~/red'] };
const COMMIT = 'git add -A; git commit -qm change';
const bundleOf = (file) => memoryFile('bundle.tar.gz', readFileSync(file));

test.each(STANDING_CASES)('after %s, %s stands', async (steps, stands) => {
  const project = makeProject({ settings: { checks: [CHECK] } });
  const { top: cwd } = project;
  const evidence = [];
  for (const step of steps.split(' ')) {
    project.sh(`${SOLVE}; ${step === 'RED' ? 'touch' : 'rm -f'} ~/red`);
    project.script({ validate: VALIDATORS[step] });
    const out = join(project.home, `${evidence.length}.tar.gz`);
    await project.validate({ again: true, out });
    evidence.push(bundleOf(out));
  }
  project.sh(`${COMMIT}; : > ~/launches`);
  const { intents, store } = await projectStatus(project.request);
  const verification = await verify({ inputs: [diskInput(store)], subject: diskInput(cwd) });
  const gate = (await gatePullRequest({ cwd, base: 'main', evidence })).verification;
  const { audit } = await auditBranch({ cwd, branch: 'work', evidence });
  const validated = await project.validate();

  expect([intents[0].verdict.result, summarise(verification).status, validated.status]).toEqual([
    stands,
    stands,
    stands,
  ]);
  const isPass = stands === 'PASS';
  expect([exitCodeOf(verification) === 0, exitCodeOf(gate) === 0, audit.changes[0].result === 'PASS']).toEqual([
    isPass,
    isPass,
    isPass,
  ]);
  // Only a failed check is tried again.
  expect(project.launched()).toBe(steps.endsWith('RED') ? 'check' : '');
});

test('a PASS that is pinned does not stand beside a later doubt', async () => {
  const project = makeProject();
  project.sh(SOLVE);
  const { verdict } = await project.validate();
  project.script({ validate: REJECT });
  await project.validate({ again: true });
  const { store } = await projectStatus(project.request);
  // A large store is not parsed whole.
  for (let at = 0; at < 100; at++)
    writeFiles(store, { [`verdicts/sha256/${String(at).padStart(64, '0')}.json`]: '{}' });
  const request = { inputs: [diskInput(store)], subject: diskInput(project.top), expect: verdict.artifact_digest };
  expect(summarise(await verify(request))).toMatchObject({ status: 'FAIL', exitCode: 4 });
});

test('a PASS is judged again once the validator is another', async () => {
  const project = makeProject({ files: { 'ao-evidence.json': '{}' }, git: true });
  const settings = (word) => JSON.stringify({ agents: { validate: ['sh', '-c', `. "$HOME/validate.sh" # ${word}`] } });
  for (const word of ['one', 'one', 'two']) {
    writeFiles(project.home, { 'settings.json': settings(word) });
    project.sh(
      `git stash -qu; git switch -q main; cp ~/settings.json ao-evidence.json; git commit -qam x --allow-empty; git switch -q work; ${SOLVE}`,
    );
    await project.validate();
  }
  expect(project.launched()).toBe('validate validate');
});

test.each([
  ['to its file', `${REJECT}exit 1`],
  ['in its output', `echo '${JSON.stringify(judgment('FAIL'))}'; exit 3`],
])('a FAIL that a validator gives %s stands, whatever its exit code', async (_, validate) => {
  const project = makeProject({ validate });
  project.sh(SOLVE);
  await project.validate();
  project.script({ validate: APPROVE });
  expect([(await project.validate()).status, project.launched()]).toEqual(['FAIL', 'validate']);
});

test.each([
  ['as it was judged', 'true'],
  ['with an edit of the target’s merged in', 'sed -i s/^9/nine/ src/count; git commit -qam other'],
])('a PASS serves no second time once the target has had its file %s', async (_, meanwhile) => {
  const project = makeProject({ files: { 'src/count': '1\n3\n4\n5\n6\n7\n8\n9\n' } });
  project.sh('sed -i s/^1/2/ src/count');
  const evidence = [bundleOf((await project.validate({ out: '../pass.tar.gz' })).bundle.file)];
  const gate = async () =>
    exitCodeOf((await gatePullRequest({ cwd: project.top, base: 'main', evidence })).verification);
  project.sh(`${COMMIT}; git switch -q main; ${meanwhile}; git switch -q work; git merge -q --no-edit main`);
  expect(await gate()).toBe(0);
  project.sh(`git switch -q main; git merge -q --no-ff --no-edit work; git revert -m1 --no-edit HEAD
    git switch -qc again; git revert --no-edit HEAD`);
  expect(await gate()).toBe(2);
});

test('an implementer’s edit to a validator’s ignored script stops every command until the user has seen to it', async () => {
  const agents = { implement: ['sh', '-c', `${SOLVE}; echo >> out/judge.sh`], validate: ['sh', 'out/judge.sh'] };
  const project = makeProject({ settings: { agents } });
  writeFiles(project.top, { 'out/judge.sh': APPROVE });
  expect((await project.run()).status).toBe('PASS');
  for (const command of [project.run, project.validate]) await expect(command()).rejects.toThrow('"out/judge.sh"');
  project.sh('echo "# Seen" >> out/judge.sh');
  expect((await project.validate()).status).toBe('PASS');
});

test('an exempt path selects no check for `gate check` either', async () => {
  const project = makeProject({ settings: { checks: [{ ...CHECK, paths: ['src'] }], exempt: ['*.md'] } });
  project.sh('echo notes > src/notes.md');
  expect((await runGateChecks({ cwd: project.top, env: project.env })).gates).toEqual([]);
});

test('a branch from before the settings may add them, for `validate` as for the gate', async () => {
  const project = makeProject();
  project.sh(`git switch -q main; git rm -q ao-evidence.json; git commit -qm before; git branch -f work
    git revert --no-edit HEAD; git switch -q work; git checkout main -- ao-evidence.json; ${SOLVE}`);
  expect((await project.validate()).status).toBe('PASS');
});

test('a PASS is judged again once the target has edited the validator’s script', async () => {
  const project = makeProject({
    files: { 'judge.sh': APPROVE },
    settings: { agents: { validate: ['sh', 'judge.sh'] } },
  });
  writeFiles(project.home, { reject: REJECT });
  project.sh(`${SOLVE}; ${COMMIT}`);
  await project.validate();
  project.sh('git switch -q main; cp ~/reject judge.sh; git commit -qam stricter; git switch -q work');
  expect((await project.validate()).status).toBe('FAIL');
});

test('a PASS that a FAIL of the merged files withdrew does not come back when the merge is undone', async () => {
  const project = makeProject({ files: { 'src/count': '1\n3\n4\n5\n6\n7\n8\n9\n' } });
  project.sh(`sed -i s/^1/2/ src/count; ${COMMIT}; git tag before`);
  await project.validate();
  project.sh(
    'git switch -q main; sed -i s/^9/nine/ src/count; git commit -qam other; git switch -q work; git merge -q --no-edit main',
  );
  project.script({ validate: REJECT });
  await project.validate();
  project.sh('git reset -q --hard before');
  expect((await project.validate()).status).toBe('FAIL');
});
