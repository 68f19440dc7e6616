// The decision table, and a run from round to round.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runLoop } from '../../../src/lib/index.ts';
import { readVerdict } from '../../../src/lib/contracts/verdict.ts';
import { webHasher } from '../../../src/lib/encoding/sha256.ts';
import { answerEnding } from '../../../src/lib/loop/answer.ts';
import { runs } from '../../support/runs.ts';
import { judgment } from '../../support/workflow.ts';
import { check, projectOf, task } from './project.ts';

/** Its check fails while the files hold "bad". Each agent returns its answer, or a failure. */
function counting(agents = {}, subject = {}) {
  const ending = (answer) => (answer?.failure ? answer : { answer });
  const roles = Object.entries(agents).map(([role, agent]) => [role, (...args) => ending(agent(...args))]);
  const onCheck = ({ files }) => ({ exit_code: Number(files.includes('bad')) });
  const project = projectOf({
    subject: { checks: [check('count')], ...subject },
    onCheck,
    ...Object.fromEntries(roles),
  });
  const judge = (files, options?) => Object.assign(project, { files }).validate(options);
  return Object.assign(project, { judge });
}

const writes =
  (...contents) =>
  (project, { round }) =>
    void (project.files = contents[round] ?? contents.at(-1));

describe('the decision table', () => {
  const [first, second] = judgment().criteria;
  const citing = (reference) =>
    judgment('PASS', 'PASS', { criteria: [first, { ...second, evidence_refs: [reference] }] });

  test.each([
    ['a whole PASS', judgment(), 'PASS'],
    [
      'a PASS with fields that are not its to give',
      judgment('PASS', 'PASS', { author_context_id: 7, extra: 1 }),
      'PASS',
    ],
    ['a FAIL of the whole', { ...judgment(), verdict: 'FAIL' }, 'FAIL'],
    ['a PASS that fails a criterion', { ...judgment('FAIL'), verdict: 'PASS' }, 'FAIL'],
    ['a FAIL that leaves criteria out', { verdict: 'FAIL' }, 'FAIL'],
    [
      'a criterion both passed and failed',
      { ...judgment(), criteria: [first, second, { ...first, result: 'FAIL' }] },
      'FAIL',
    ],
    ['a PASS with a criterion not proven', { ...judgment('NOT_PROVEN'), verdict: 'PASS' }, 'NOT_PROVEN'],
    ['a PASS with something not checked', judgment('PASS', 'PASS', { not_checked: ['speed'] }), 'NOT_PROVEN'],
    ['a PASS that leaves a criterion out', { ...judgment(), criteria: [first] }, 'NOT_PROVEN'],
    ['a PASS with blank evidence', citing(' '), 'NOT_PROVEN'],
    ['a PASS that invents a receipt', citing(`check-receipt:r.json#sha256=${'a'.repeat(64)}`), 'NOT_PROVEN'],
    ['a PASS that cites a file by a wrong digest', citing(`file:src/count#sha256=${'a'.repeat(64)}`), 'NOT_PROVEN'],
    ['another word', { ...judgment(), verdict: 'pass' }, 'NOT_PROVEN'],
    ['a list', [judgment()], 'NOT_PROVEN'],
    ['no answer', undefined, 'NOT_PROVEN'],
    ['a crash', { failure: 'exited 1.' }, 'NOT_PROVEN'],
  ])('%s', async (_, answer, status) => {
    const { judged, ...outcome } = await counting({ validate: () => answer }).judge('good');
    expect(outcome.status).toBe(status);
    expect((await readVerdict(judged.verdict, webHasher)).checks.filter((check) => check.status !== 'ok')).toEqual([]);
  });

  test('a breach or a failed check launches no validator, and both become findings', async () => {
    const { judge, roles } = counting({}, { outsideScope: ['Makefile'] });
    const { status, judged } = await judge('bad');
    expect([status, roles(), judged.verdict.findings.map(({ id }) => id)]).toEqual([
      'FAIL',
      '',
      ['validate.scope', 'check.count'],
    ]);
  });

  test('a check that does not block is cited in a finding, and may support no criterion', async () => {
    const checks = [{ id: 'style', run: ['style'], blocking: false }];
    const { status, judged } = await counting({}, { checks }).judge('bad');
    const { reference } = judged.checks[0];
    expect([status, judged.verdict.findings[0].evidence_refs]).toEqual(['PASS', [reference]]);
    expect(judged.verdict.evidence_refs).not.toContain(reference);
    expect((await counting({ validate: () => citing(reference) }, { checks }).judge('bad')).status).toBe('NOT_PROVEN');
  });

  test('a validator’s FAIL stands until one that is asked again passes the files', async () => {
    const answers = [judgment('FAIL'), { failure: 'exited 1.' }, judgment(), judgment()];
    const { judge, roles } = counting({ validate: () => answers.shift() });
    const { report } = await judge('good');
    expect((await judge('good', { again: true })).status).toBe('NOT_PROVEN');
    expect((await judge('good')).report).toEqual(report);
    await judge('good', { again: true });
    expect((await judge('good')).judged.verdict.evidence_refs.join()).toContain(report.verdict_digest);
    expect(roles()).toBe('validate validate validate');
  });
});

describe('a run', () => {
  test('a criterion that fails again after its repair is a stall, and the advice goes to one repair', async () => {
    const verdicts = [judgment('FAIL'), judgment('PASS', 'FAIL'), judgment('FAIL'), judgment('FAIL'), judgment()];
    const { run, roles, launches } = counting({
      implement: writes('a', 'b', 'c', 'd', 'e'),
      validate: () => verdicts.shift(),
      helper: () => ({ advice: 'Do both.' }),
    });
    const { status, judged } = await run({ repairRounds: 9 });
    expect([status, roles().replaceAll('implement validate', 'round')]).toEqual([
      'PASS',
      'round round round helper round round',
    ]);
    expect(launches.filter(({ brief }) => brief.advice).map(({ role, round }) => [role, round])).toEqual([
      ['implement', 3],
    ]);
    expect(judged.verdict.evidence_refs.filter((text) => text.startsWith('earlier-verdict:'))).toHaveLength(4);
  });

  test('the validator gets neither what the author said nor memory', async () => {
    const { callbacks, launches } = counting({
      implement: (project) => ((project.files = 'good'), { stalled: 'Trust me.' }),
    });
    await runLoop({ task, repairRounds: 0 }, { ...callbacks, authorBrief: async () => ({ memory: ['A lesson.'] }) });
    expect(launches.map(({ brief }) => /Trust|lesson/.test(JSON.stringify(brief)))).toEqual([true, false]);
  });

  test.each([
    [
      'nothing is changed',
      { implement: () => undefined, helper: () => ({ advice: null }) },
      'NOT_BUILT stalled',
      'implement helper',
    ],
    [
      'the implementer crashes',
      { implement: (project) => ((project.files = 'x'), { failure: 'exited 1.' }) },
      'NOT_PROVEN agent_failed',
      'implement',
    ],
    [
      'the validator crashes',
      { implement: writes('x'), validate: () => ({ failure: 'exited 1.' }) },
      'NOT_PROVEN not_proven',
      'implement validate',
    ],
    [
      'a repair is refused',
      { implement: (project, launch) => (launch.round ? { refused: 'No.' } : writes('bad')(project, launch)) },
      'FAIL refused',
      'implement implement',
    ],
    [
      'the helper edits the files',
      { implement: writes('bad'), helper: (project) => void (project.files = 'x') },
      'NOT_PROVEN stalled',
      'implement implement helper',
    ],
    [
      'a doubt is not put to a second validator',
      { implement: writes('x'), validate: () => judgment('NOT_PROVEN') },
      'NOT_PROVEN stalled',
      'implement validate implement helper',
    ],
  ])('the report is true when %s', async (_, agents, end, launched) => {
    const { run, roles } = counting(agents);
    const { status, stopReason } = await run({ repairRounds: 2 });
    expect([`${status} ${stopReason}`, roles()]).toEqual([end, launched]);
  });

  test('a time limit stops it, and the next call judges what is there before it spends a repair', async () => {
    const controller = new AbortController();
    const implement = (project) => ((project.files = 'good'), controller.abort(new DOMException('', 'TimeoutError')));
    const { run, roles } = counting({ implement });
    expect(await run({ signal: controller.signal })).toMatchObject({
      status: 'NOT_PROVEN',
      stopReason: 'timed_out',
    });
    expect([await run(), roles()]).toMatchObject([{ status: 'PASS', roundsUsed: 0 }, 'implement validate']);
  });

  test('however it is cut short and started again, no allowance is renewed and no FAIL is asked again', async () => {
    const contents = fc.array(fc.constantFrom('', 'bad', 'bad 2', 'wrong', 'wrong 2', 'good'), { minLength: 1 });
    const cuts = fc.array(fc.nat(12), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(contents, fc.nat(4), cuts, async (contents, allowance, cuts) => {
      const project = counting({
        implement: writes(...contents),
        validate: ({ files }) => judgment(files === 'good' ? 'PASS' : 'FAIL'),
        helper: () => ({ advice: 'Try again.' }),
      });
      for (let left of cuts) {
        const record = async (event) => (
          project.history.push(event),
          left-- === 0 && Promise.reject(new Error('killed'))
        );
        const outcome = await runLoop(
          { task, repairRounds: allowance, history: project.history },
          { ...project.callbacks, record },
        ).catch((error) => void expect(error.message).toBe('killed'));
        if (outcome?.status === 'PASS') expect(project.files).toBe('good');
      }
      const launchesOf = (role) => project.launches.filter((launch) => launch.role === role);
      const judgedFiles = launchesOf('validate').map(({ subject }) => subject.fingerprint);
      expect(launchesOf('implement').length).toBeLessThanOrEqual(1 + allowance);
      expect(launchesOf('helper').length).toBeLessThanOrEqual(1);
      expect(new Set(judgedFiles).size).toBe(judgedFiles.length);
    });
    await fc.assert(property, runs(100));
  });
});

test.each([
  ['{"a":1}', { a: 1 }],
  ['A { brace, "a quote.\n```json\r\n{"a": "}\\"{\\\\"}\r\n```\r\n', { a: '}"{\\' }],
  ['{"a":1}\nAnswer: {"a":{"b":2}}', { a: { b: 2 } }],
  ['{"a":1}\nDone.', undefined],
  ['{"verdict": "FAIL", "example": {"verdict": "PASS"}', undefined],
  ['[{"a":1}, {"a":2}', undefined],
  ['', undefined],
])('the answer that ends %j', (output, answer) => {
  expect(answerEnding(output)).toEqual({ answer });
});

test('an answer with a repeated key is not used', () => {
  expect(answerEnding('{"verdict":"FAIL","verdict":"PASS"}')).toHaveProperty('failure');
});
