// What earlier calls leave standing: a FAIL, a PASS, and the allowance that they used.
import { describe, expect, test } from 'vitest';
import { planTask, readTask } from '../../../src/lib/index.ts';
import { judgment, TASK } from '../../support/workflow.ts';
import { check, endOf, projectOf, subjectOf, task } from './project.ts';

const answering = (...results) => {
  return () => ({ answer: judgment(results.length > 1 ? results.shift() : results[0]) });
};
const refuse = () => ({ answer: { refused: 'No.' } });
const SAME_MANIFEST = { manifest: subjectOf('a').manifest };

describe('an earlier PASS', () => {
  const subject = { checks: [check('test'), check('style', false)], references: ['git-base:1'] };
  async function passedThen(change, ...later) {
    const project = projectOf({ files: 'a', subject, implement: refuse, validate: answering('PASS', ...later) });
    await project.validate();
    project.launches.length = 0;
    await change(project);
    return [endOf(await project.run()), project.roles()];
  }
  const changing = (more) => (project) => (project.subject = { ...subject, ...more });

  test('ends a run on the same files, whatever the order of the checks', async () => {
    expect(await passedThen(changing({ checks: subject.checks.toReversed() }), 'FAIL')).toEqual(['PASS converged', '']);
  });

  test('does not count for other files', async () => {
    expect(await passedThen((project) => (project.files = 'b'))).toEqual(['NOT_PROVEN refused', 'implement']);
  });

  test.each([
    ['another base', { references: ['git-base:2'] }],
    ['another command', { checks: [check('test'), check('lint', false)] }],
    ['a check that now blocks', { checks: [check('test'), check('style')] }],
  ])('is judged again with %s', async (_, more) => {
    expect(await passedThen(changing(more), 'FAIL')).toEqual(['FAIL refused', 'validate implement']);
  });

  test('is not reported by a run that stopped before it judged the files anew', async () => {
    const project = projectOf({ files: 'a', subject });
    await project.validate();
    project.subject = { ...subject, references: ['git-base:2'] };
    expect(endOf(await project.run({ signal: AbortSignal.abort() }))).toBe('NOT_PROVEN cancelled');
  });

  test('is withdrawn by a validator’s FAIL', async () => {
    expect(await passedThen((project) => project.validate({ again: true }), 'FAIL')).toEqual([
      'FAIL refused',
      'validate implement',
    ]);
  });

  test('is withdrawn by a check that has failed since', async () => {
    let exit_code = 0;
    const project = projectOf({ files: 'a', subject, implement: refuse, onCheck: () => ({ exit_code }) });
    await project.validate();
    exit_code = 1;
    await project.validate({ again: true });
    expect(endOf(await project.run())).toBe('FAIL refused');
  });

  test('that cites a FAIL stands, as at the gate, whatever an exempt path holds afterwards', async () => {
    const project = projectOf({
      files: 'a',
      subject: SAME_MANIFEST,
      implement: refuse,
      validate: answering('FAIL', 'PASS'),
    });
    await project.validate();
    project.files = 'a with docs';
    expect((await project.validate()).status).toBe('PASS');
    project.files = 'a';
    expect([endOf(await project.validate()), endOf(await project.run())]).toEqual(['PASS converged', 'PASS converged']);
  });
});

test('a check’s FAIL does not stand in a validator’s way once the check passes', async () => {
  const endings = [{ exit_code: 1 }];
  const project = projectOf({ files: 'a', subject: { checks: [check('test')] }, onCheck: () => endings.shift() });
  const [first, second] = [await project.validate(), await project.validate()];
  expect([first.status, second.status]).toEqual(['FAIL', 'PASS']);
  expect(second.judged.verdict.evidence_refs.join()).toContain(first.report.verdict_digest);
});

test('a validator’s FAIL still stands after a check has failed on the same files', async () => {
  const endings = [{}, { exit_code: 1 }];
  const subject = { checks: [check('test')] };
  const project = projectOf({
    files: 'a',
    subject,
    validate: answering('FAIL', 'PASS'),
    onCheck: () => endings.shift(),
  });
  await project.validate();
  await project.validate({ again: true });
  expect([endOf(await project.validate()), project.roles()]).toEqual(['FAIL not_converged', 'validate']);
});

test.each([
  ['tree', 'implement validate'],
  ['project', 'implement validate implement validate'],
])('the repairs left after a run in another %s', async (elsewhere, roles) => {
  const first = projectOf({ validate: answering('FAIL') });
  expect(endOf(await first.run())).toBe('FAIL repair_budget_exhausted');
  const history = first.history.map((event) => ({ ...event, elsewhere }));
  const second = projectOf({ files: 'b', validate: answering('FAIL') });
  expect([endOf(await second.run({ history })), second.roles()]).toEqual(['FAIL repair_budget_exhausted', roles]);
  expect(endOf(await projectOf({ files: 'x' }).validate({ history }))).toBe('FAIL not_converged');
});

test.each([-1, 0.5, NaN, Infinity, undefined])('an allowance of %s is refused', async (repairRounds) => {
  await expect(projectOf().run({ repairRounds })).rejects.toMatchObject({ code: 'request.invalid' });
});

test('a run refuses a breach of the write scope that was there, and repairs one of its own', async () => {
  const refusal = { code: 'change.out-of-scope', message: expect.stringContaining('"Makefile".') };
  await expect(projectOf({ files: 'a', subject: { outsideScope: ['Makefile'] } }).run()).rejects.toMatchObject(refusal);

  const project = projectOf({ subject: { outsideScope: ['own'] } });
  await project.run({ repairRounds: 0 });
  expect(endOf(await project.run())).toBe('FAIL repair_budget_exhausted');
  project.subject = { outsideScope: ['Makefile', 'own'] };
  await expect(project.run()).rejects.toMatchObject(refusal);
});

test('the implementer is named as the author only of the files that it left', async () => {
  const project = projectOf();
  expect((await project.run()).judged.verdict).toMatchObject({
    author_context_id: project.launches[0].contextId,
    validator_context_id: project.launches[1].contextId,
  });
  project.files = 'edited';
  expect((await project.validate()).judged.verdict.author_context_id).toMatch(/^caller-/);
});

test('an implementer that ran out of time is not judged', async () => {
  const project = projectOf({ implement: (project) => ((project.files = 'a'), { failure: 'hung.', timedOut: true }) });
  expect([endOf(await project.run()), project.roles()]).toEqual(['NOT_PROVEN timed_out', 'implement']);
});

test.each(['run', 'validate'])('%s does not pass off a callback’s error as a cancellation', async (step) => {
  const controller = new AbortController();
  const validate = () => {
    controller.abort();
    throw new Error('The disk is full.');
  };
  await expect(projectOf({ files: 'a', validate })[step]({ signal: controller.signal })).rejects.toThrow('disk');
});

describe('a plan', async () => {
  const wish = await readTask(Buffer.from('Count to two.'));
  const proposing = (intent) => projectOf({ plan: () => ({ answer: { intent } }) });
  const plan = ({ history, callbacks }, isAccepted, more = {}) =>
    planTask({ task: wish, history, ...more }, { ...callbacks, accept: async () => isAccepted });

  test('becomes the task only once the user accepts it, and is then what they were shown', async () => {
    const project = proposing(TASK);
    expect(endOf(await plan(project, false))).toBe('NOT_PLANNED not_planned');
    const { proposal } = project.history.find(({ type }) => type === 'planned');
    const accepted = await plan(project, true);
    expect([new TextDecoder().decode(accepted.bytes), project.roles()]).toEqual([proposal, 'plan']);
    expect([accepted.criteria, proposal]).toEqual([task.criteria, expect.stringContaining('# Request')]);
  });

  test('is not made for an intent that has criteria', async () => {
    expect(await plan(proposing('- AC-1: Less.'), true, { task })).toBe(task);
  });

  test.each([undefined, 'No criteria.', '- AC-1: a\n\n## Write scope\nAnything.'])('of %j is none', async (intent) => {
    const project = proposing(intent);
    expect(endOf(await plan(project, true))).toBe('NOT_PLANNED not_planned');
    expect(project.history.map(({ type }) => type)).toEqual(['stopped']);
  });

  test('is not accepted after a cancellation', async () => {
    expect(endOf(await plan(proposing(TASK), true, { signal: AbortSignal.abort() }))).toBe('NOT_BUILT cancelled');
  });

  test('is not made over a breach of the write scope', async () => {
    const project = projectOf({ files: 'a', subject: { outsideScope: ['Makefile'] } });
    await expect(plan(project, true)).rejects.toMatchObject({ code: 'change.out-of-scope' });
  });
});
