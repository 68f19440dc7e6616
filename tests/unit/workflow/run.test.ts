import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planGateChecks, runGateChecks } from '../../../src/node/gate/check.ts';
import { projectStatus } from '../../../src/node/workflow/status.ts';
import { writeFiles } from '../../support/repository.ts';
import { answer, COUNT_CHECK, makeProject, SOLVE, TASK, unpack } from '../../support/workflow.ts';

const SECOND_TRY = `if [ $AO_ROUND = 0 ]; then echo 3 > src/count; echo x > stray; else ${SOLVE}; rm stray; fi`;

test('a repaired run’s bundle holds its rounds, and a run that goes on may mend its own breach', async () => {
  const project = makeProject({ implement: SECOND_TRY });
  const failed = await project.run({ repairRounds: 0 });
  expect(failed).toMatchObject({ status: 'FAIL', stopReason: 'repair_budget_exhausted' });
  project.sh('echo mine > notes');
  await expect(project.run()).rejects.toThrow('changed: "notes".');
  project.sh('rm notes');
  const passed = await project.run();
  expect(project.brief('implement-0').checks).toEqual([{ id: 'count', command: COUNT_CHECK.run }]);
  expect(project.brief('implement-1').findings.map(({ id }) => id)).toEqual(['validate.scope', 'check.count']);
  expect(Object.keys(await unpack(passed))).toContain(`verdicts/sha256/${failed.verdict.artifact_digest}.json`);
  expect([passed.roundsUsed, passed.verification.outcome]).toEqual([1, 'consistent']);
});

test.each([
  ['commits', 'git commit -qam work'],
  ['commits to the target', 'git switch -q main; git commit -qam work'],
  ['leaves HEAD with no history', 'git checkout -q --orphan new'],
])('an implementer that %s hides no breach', async (_, script) => {
  const project = makeProject({ implement: `${SOLVE}; echo true > check.sh; ${script}` });
  const { verdict } = await project.run({ repairRounds: 0 });
  expect(verdict.findings.map(({ id }) => id)).toEqual(['validate.scope']);
});

test('editing the intent’s file or its copy changes nothing, and the user is told what the gate would say', async () => {
  const project = makeProject({ implement: `${SOLVE}; echo easier | tee intent.md > "$AO_INTENT"` });
  writeFiles(project.top, { 'intent.md': TASK });
  const result = await project.run({ intent: 'intent.md' });
  expect(Object.values(await unpack(result))).toContain(TASK);
  expect(result.warnings).toEqual([expect.stringContaining('intent.md does not hold the intent')]);
});

test('with no settings on the target, the working copy’s count as they were, and what init wrote is no breach', async () => {
  const project = makeProject({ implement: `[ $AO_ROUND = 0 ] || ${SOLVE}`, helper: answer({ advice: 'Count.' }) });
  project.sh('git rm -q --cached ao-evidence.json; git commit -qm none; git branch -f main');
  const { status, warnings } = await project.run();
  expect([status, project.launched()]).toEqual(['PASS', 'implement helper implement validate']);
  expect(warnings).toEqual([expect.stringContaining('working copy’s settings')]);

  project.script({ implement: 'echo {} > ao-evidence.json' });
  const { verdict } = await project.run({ intent: Buffer.from(`${TASK}\n`), repairRounds: 0 });
  expect(verdict.findings[0].summary).toContain('ao-evidence.json');
});

test('another working tree has its own first attempt, and shares the repairs', async () => {
  const project = makeProject({ implement: 'echo 3$AO_ROUND > src/count' });
  project.sh('git worktree add -q ../linked');
  await project.run({ repairRounds: 1 });
  expect(await project.run({ repairRounds: 1, cwd: join(project.home, 'linked') })).toMatchObject({ roundsUsed: 1 });
  expect(project.launched()).toBe('implement implement implement');
});

test('a second run in the same working tree is refused, whatever its store', async () => {
  const project = makeProject();
  const results = await Promise.allSettled([project.run(), project.run({ evidenceRoot: '../other' })]);
  expect(results.map(({ value, reason }) => value?.status ?? reason.code).sort()).toEqual(['PASS', 'run.locked']);
});

test('an agent’s own time limit stops the run', async () => {
  const project = makeProject({ implement: 'sleep 30', settings: { agent_timeout: 0.05 } });
  expect(await project.run()).toMatchObject({ status: 'NOT_BUILT', stopReason: 'timed_out' });
});

test('the proposal that is accepted is the one that was shown', async () => {
  const project = makeProject();
  const intent = Buffer.from('Count higher.\n');
  const { status, proposalFile } = await project.run({ intent });
  const shown = readFileSync(proposalFile, 'utf8');
  expect([status, shown.startsWith(TASK), shown.includes('Count higher.')]).toEqual(['NOT_PLANNED', true, true]);
  expect((await projectStatus(project.request)).intents[0].next).toContain('--accept-plan');
  expect((await project.run({ intent, acceptPlan: (text) => text === shown })).status).toBe('PASS');
  // A bare command finds the accepted proposal under intents/, and its PASS.
  expect((await project.validate({ intent: undefined })).status).toBe('PASS');
  expect([project.launched(), (await projectStatus(project.request)).intents.length]).toEqual([
    'plan implement validate',
    1,
  ]);
});

test('without Git a run goes on from its first base, and its PASS is reused', async () => {
  const project = makeProject({ git: false, settings: { exclude: ['out'] }, implement: SECOND_TRY });
  await project.run({ repairRounds: 0 });
  const { verdict } = await project.run({ cwd: join(project.top, 'src') });
  expect([(await project.run()).verdict, project.launched()]).toEqual([verdict, 'implement implement validate']);
});

test('a ledger in the project and a missing memory folder change no outcome', async () => {
  const project = makeProject({ settings: { ledger: 'docs/ledger.jsonl', memory: '../none' }, implement: SECOND_TRY });
  const { status, verdict, warnings } = await project.run();
  expect([status, project.read('project/docs/ledger.jsonl').trim().split('\n').length]).toEqual(['PASS', 4]);
  expect(project.read('project/docs/ledger.jsonl')).toContain(verdict.artifact_digest);
  expect(warnings.join()).toMatch(/memory folder[^]*No verdict covers the ledger/);
});

test('a damaged record is named, and renews nothing', async () => {
  const project = makeProject({ implement: 'echo 3 > src/count' });
  await project.run({ evidenceRoot: '../store', repairRounds: 0 });
  project.sh('for file in ../store/runs/*/000001-*; do : > "$file"; done');
  await expect(project.run({ evidenceRoot: '../store' })).rejects.toThrow(/000001-.* is damaged/);
});

test('status follows an intent from a FAIL to a PASS that no longer covers the files', async () => {
  const project = makeProject({ implement: SECOND_TRY, settings: { repair_rounds: 0 } });
  const status = async () => (await projectStatus(project.request)).intents[0];
  expect(await status()).toBeUndefined();
  await project.run({ repairRounds: 0 });
  const next = ['ao-evidence', 'run', project.request.intent];
  expect(await status()).toMatchObject({
    verdict: { result: 'FAIL' },
    covers_files: true,
    next: [...next, '--repair-rounds', '1'],
  });
  await project.run({ repairRounds: 1 });
  expect(await status()).toMatchObject({
    title: 'Count to two',
    rounds_used: 1,
    verdict: { result: 'PASS' },
    covers_files: true,
  });
  project.sh('echo 22 > src/count');
  expect(await status()).toMatchObject({ verdict: { result: 'PASS' }, covers_files: false, next });
});

describe('gate check', () => {
  const on = (id) => ({ id, run: ['true'], paths: [id] });

  test('each scope means its own paths', async () => {
    const project = makeProject({ settings: { checks: ['a', 'b', 'c', 'd'].map(on) } });
    project.sh(
      'git branch -qu main; for f in a b; do touch $f; git add $f; git commit -qm $f; done; touch c d; git add c',
    );
    const scopes = { change: 'abcd', head: 'b', staged: 'c', worktree: 'cd', upstream: 'ab', 'range:main..HEAD~': 'a' };
    for (const [scope, names] of Object.entries(scopes)) {
      const { selected } = await planGateChecks({ ...project.request, scope });
      expect([scope, selected.map(({ name }) => name).join('')]).toEqual([scope, names]);
    }
    await expect(planGateChecks({ ...project.request, scope: 'range:main' })).rejects.toThrow('no scope');
  });

  test('only a blocking failure stops it under --fail-fast', async () => {
    const checks = [on('later'), COUNT_CHECK, { id: 'absent', run: ['no-such-program'], blocking: false }];
    const project = makeProject({ settings: { checks } });
    expect(await runGateChecks({ ...project.request, full: true, failFast: true })).toMatchObject({
      run: { mode: 'full', summary: { total: 2, failed: 1, unknown: 1 } },
      gates: [{ status: 'UNKNOWN' }, { name: 'count', status: 'FAIL', reason: 'exit 1', log_tail: '1' }],
      skipped_gates: [{ name: 'later' }],
    });
  });
});
