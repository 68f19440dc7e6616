// What a repair is told, and when a run stops trying.
import { expect, test } from 'vitest';
import { judgment } from '../../support/workflow.ts';
import { check, endOf, projectOf, subjectOf } from './project.ts';

const [first, second] = judgment().criteria;
const finding = (id, summary, more = {}) => ({ id, summary, evidence_refs: ['validator'], ...more });

test.each([
  [
    'its findings, with a reference where it gave none',
    {
      ...judgment('FAIL'),
      findings: [
        { id: 'F-1', summary: 'AC-1 is off by one.', evidence_refs: ['src/count:1', ' '], class: 'logic' },
        { id: 'F-2', summary: 'It is slow.', class: ' ' },
      ],
    },
    [
      finding('F-1', 'AC-1 is off by one.', { evidence_refs: ['src/count:1'], class: 'logic' }),
      finding('F-2', 'It is slow.'),
    ],
  ],
  [
    'each criterion that it did not pass',
    { verdict: 'FAIL', criteria: [{ ...first, result: 'FAIL', reason: 'It is 3.' }] },
    [
      finding('criterion.AC-1', 'AC-1 is FAIL. It is 3.'),
      finding('criterion.AC-2', 'AC-2 is NOT_PROVEN. It was left out.'),
    ],
  ],
  [
    'what it could not verify',
    { verdict: 'PASS', criteria: [first, { ...second, result: 'NOT_PROVEN' }], not_checked: ['speed'] },
    [
      finding('criterion.AC-2', 'AC-2 is NOT_PROVEN.'),
      finding('not-checked.1', 'The validator could not verify: speed'),
    ],
  ],
  [
    'a FAIL with no reason',
    { ...judgment(), verdict: 'FAIL' },
    [finding('validate.verdict', 'The validator answered FAIL, and gave no reason.')],
  ],
])('a repair is told all that the validator held against the change: %s', async (_, answer, findings) => {
  const project = projectOf({ validate: () => ({ answer }) });
  await project.run();
  expect([project.launches[0].brief.findings, project.launches[2].brief.findings]).toEqual([undefined, findings]);
});

test('a repair is told of a failed check, and of no criterion', async () => {
  const project = projectOf({ subject: { checks: [check('test')] }, onCheck: () => ({ exit_code: 3 }) });
  await project.run();
  expect(project.launches[1].brief).toMatchObject({
    changed_paths: ['src/count'],
    checks: [{ id: 'test', exit_code: 3 }],
    findings: [{ id: 'check.test', summary: 'The check "test" exited 3.' }],
  });
});

test.each([
  [0, 'Try again.', 'NOT_BUILT repair_budget_exhausted', 'implement'],
  [5, 'Try again.', 'NOT_BUILT stalled', 'implement helper implement'],
  [5, ' ', 'NOT_BUILT stalled', 'implement helper'],
])('with %i repairs and the advice %j, stalls earn at most one helper', async (repairRounds, advice, end, roles) => {
  const project = projectOf({ implement: () => undefined, helper: () => ({ answer: { advice } }) });
  const outcome = await project.run({ repairRounds });
  expect([endOf(outcome), project.roles(), outcome.report.not_checked]).toEqual([end, roles, ['AC-1', 'AC-2']]);
});

test('a judgment with no answer is no standing PASS, so the next run judges the files again', async () => {
  const answers = [{ failure: 'exited 1.' }, { answer: judgment() }];
  const project = projectOf({ validate: () => answers.shift() });
  expect([endOf(await project.run()), endOf(await project.run())]).toEqual(['NOT_PROVEN not_proven', 'PASS converged']);
  expect(project.roles()).toBe('implement validate validate');
});

test('a run does not ask again about doubted files after an exempt edit has been judged and undone', async () => {
  const answers = [{ answer: judgment('NOT_PROVEN') }, { failure: 'exited 1.' }, { answer: judgment() }];
  const project = projectOf({ subject: { manifest: subjectOf('x').manifest }, validate: () => answers.shift() });
  await project.run({ repairRounds: 0 });
  project.files = 'x with docs';
  await project.validate();
  project.files = 'x';
  expect(endOf(await project.run({ repairRounds: 0 }))).toBe('NOT_PROVEN repair_budget_exhausted');
});
