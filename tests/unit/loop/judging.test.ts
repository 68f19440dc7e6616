// What keeps one judgment from being a PASS, and what its verdict says.
import { describe, expect, test } from 'vitest';
import { readTask } from '../../../src/lib/index.ts';
import { answerEnding } from '../../../src/lib/loop/answer.ts';
import { manifestOf, sha256 } from '../../support/evidence.ts';
import { judgment } from '../../support/workflow.ts';
import { check, endOf, projectOf } from './project.ts';

const edit = (project) => void (project.files = 'edited');
const failing = (failed, ending = { exit_code: 1 }) => ({
  subject: { checks: [check('first'), check('style', false), check('last')] },
  onCheck: (_, id) => (id === failed ? ending : {}),
});
const citing = (...evidence_refs) => ({
  answer: { ...judgment(), criteria: judgment().criteria.map((each) => ({ ...each, evidence_refs })) },
});
const validated = (options, more?) => projectOf({ files: 'a', ...options }).validate(more);

describe('the runtime settles it, with no validator, when', () => {
  test.each([
    ['a path is outside the write scope', { subject: { outsideScope: ['Makefile'] } }, 'FAIL', 'validate.scope'],
    ['one of several checks fails', failing('last'), 'FAIL', 'check.last'],
    ['a check exits 0 too late', failing('first', { timed_out: true }), 'FAIL', 'check.first'],
    ['a signal ends a check', failing('first', { exit_code: null, signal: 'SIGKILL' }), 'FAIL', 'check.first'],
    ['a check edits the files', { ...failing(), onCheck: edit }, 'NOT_PROVEN', 'validate.integrity'],
  ])('%s', async (_, options, status, finding) => {
    const project = projectOf({ files: 'a', ...options });
    const { verdict, decidedBy } = (await project.validate()).judged;
    expect([project.roles(), decidedBy, verdict.findings.map(({ id }) => id)]).toEqual(['', 'runtime', [finding]]);
    expect(verdict).toMatchObject({
      verdict: status,
      validator_context_id: null,
      freshness_attestation: null,
      criteria: [{ result: 'NOT_PROVEN' }, { result: 'NOT_PROVEN' }],
      not_checked: ['AC-1', 'AC-2'],
    });
  });
});

test('no receipt is made once a check has edited the files, even if a later one puts them back', async () => {
  const onCheck = (project, id) => void (project.files = id === 'style' ? 'edited' : 'a');
  const project = projectOf({ files: 'a', ...failing(), onCheck });
  const { status, judged } = await project.validate();
  expect([status, project.stored[0].receipts.map(({ command }) => command)]).toEqual(['NOT_PROVEN', [['first']]]);
  expect(judged.checks.map(({ reference }) => reference.split(':')[0])).toEqual(['check-receipt', 'check', 'check']);
});

test('a verdict cites its base and its receipts, and a FAIL cites the failed ones too', async () => {
  for (const [failed, cited] of [
    ['style', [true, false, true]],
    ['last', [true, true, true]],
  ]) {
    const options = failing(failed);
    const { judged } = await validated({ ...options, subject: { ...options.subject, references: ['git-base:b'] } });
    expect(judged.checks.map(({ reference }) => judged.verdict.evidence_refs.includes(reference))).toEqual(cited);
    expect(judged.verdict.evidence_refs).toContain('git-base:b');
  }
});

test('a verdict claims to have checked only what was judged', async () => {
  const validate = () => ({ answer: { verdict: 'FAIL', criteria: judgment('FAIL').criteria.slice(0, 1) } });
  const { verdict } = (await validated({ validate, subject: { checks: [check('test')] } })).judged;
  expect(verdict).toMatchObject({
    checked: ['write scope', 'check test', 'AC-1'],
    not_checked: ['AC-2'],
    criteria: [{ result: 'FAIL' }, { id: 'AC-2', result: 'NOT_PROVEN' }],
  });
  const task = await readTask(Buffer.from('- AC-1: a\n- AC-2: b\n'));
  expect((await validated({}, { task })).report.checked).toEqual(['AC-1', 'AC-2']);
});

describe('a validator’s PASS does not hold', () => {
  test('if the files changed while it ran', async () => {
    const validate = (project) => (edit(project), { answer: judgment() });
    expect(endOf(await validated({ validate }))).toBe('NOT_PROVEN not_proven');
  });

  test.each([
    [undefined, 'NOT_PROVEN cancelled'],
    [new DOMException('', 'TimeoutError'), 'NOT_PROVEN not_proven'],
  ])('if it was stopped (%s)', async (reason, end) => {
    const controller = new AbortController();
    const validate = () => (controller.abort(reason), { answer: judgment() });
    expect(endOf(await validated({ validate }, { signal: controller.signal }))).toBe(end);
  });

  test('if it crashed after giving it', async () => {
    const validate = () => ({ answer: judgment(), failure: 'exited 1.' });
    expect(endOf(await validated({ validate }))).toBe('NOT_PROVEN not_proven');
  });

  const entries = ['src/count', 'test/count', 'src/other'].map((path) => ({ path, content: path }));
  const subject = { manifest: manifestOf(entries), checks: [check('first'), check('last')] };
  test.each([
    [`file:src/count#sha256=${sha256('src/count')}`, 'PASS'],
    [`file:unchanged#sha256=${sha256('')}`, 'PASS'],
    [`file:src/count#sha256=${sha256('src/other')}`, 'NOT_PROVEN'],
    [`receipt:r.json#sha256=${sha256('')}`, 'NOT_PROVEN'],
    [`my-test-receipt:r.json#sha256=${sha256('')}`, 'NOT_PROVEN'],
  ])('if it cites what is not here: %s is %s', async (reference, status) => {
    expect((await validated({ subject, validate: () => citing('src/count:1', reference) })).status).toBe(status);
  });

  test('but it may cite a receipt of this validation', async () => {
    const validate = (_, { brief }) => citing(brief.checks[1].reference);
    expect((await validated({ subject, validate })).status).toBe('PASS');
  });
});

test('a validation that is cancelled during a check runs no other, and stores nothing', async () => {
  const controller = new AbortController();
  const project = projectOf({ files: 'a', ...failing(), onCheck: () => controller.abort() });
  expect(endOf(await project.validate({ signal: controller.signal }))).toBe('NOT_PROVEN cancelled');
  expect([project.checksRun, project.stored, project.roles()]).toEqual([['first'], [], '']);
});

test('the validator is told the criteria, the scope and the changed paths', async () => {
  const project = projectOf({ files: 'a' });
  await project.validate();
  expect(project.launches[0].brief).toMatchObject({
    criteria: [
      { id: 'AC-1', text: 'It holds 2.' },
      { id: 'AC-2', text: 'It is tidy.' },
    ],
    write_scope: ['src'],
    changed_paths: ['src/count'],
  });
});

test.each([
  ['is blank', ' \n', 'is empty'],
  ['is UTF-16', Buffer.from('- AC-1: a', 'utf16le'), 'UTF-16'],
  ['has a write scope in prose', '- AC-1: a\n\n## Write scope\nOnly src.', 'write scope cannot be read'],
  ['has no criteria', 'Make it good.', 'no acceptance criteria'],
])('an intent that %s is not judged', async (_, text, words) => {
  for (const step of ['validate', 'run']) {
    const outcome = readTask(Buffer.from(text)).then((task) => projectOf({ files: 'a' })[step]({ task }));
    await expect(outcome).rejects.toMatchObject({ code: 'intent.invalid', message: expect.stringContaining(words) });
  }
});

test.each([
  '{"verdict": "FAIL", "example" : {"verdict": "PASS"}',
  '{"verdict": "FAIL", "examples": [ {"verdict": "PASS"}',
  '[{"verdict": "FAIL"},{"verdict": "PASS"}',
  '[{"verdict": "FAIL"} ,\n{"verdict": "PASS"}',
  '{"verdict": "PASS"} would be wrong',
  '"verdict": "PASS"}',
])('%j ends in no answer', (output) => {
  expect(answerEnding(output)).toEqual({ answer: undefined });
});

test('a check that is cited by its id is stored as its receipt', async () => {
  const { judged } = await validated({ ...failing('none'), validate: () => citing('check:first') });
  expect(judged.verdict.criteria[0].evidence_refs).toEqual([expect.stringMatching(/^check-receipt:/)]);
});
