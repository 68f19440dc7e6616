// Finding a validator's verdict in its words, looking up what it cites, and weighing two validators.
import { describe, expect, test } from 'vitest';
import { findVerdict } from '../../../src/lib/loop/find-verdict.ts';
import { INSTRUCTIONS } from '../../../src/lib/loop/instructions.ts';
import { judgment } from '../../support/workflow.ts';
import { check, projectOf } from './project.ts';

const [PASS, FAIL, UNSURE] = [judgment(), judgment('FAIL'), judgment('NOT_PROVEN')].map((each) => JSON.stringify(each));
const fenced = (json) => `\`\`\`json\n${json}\n\`\`\`\n`;

async function outcomeOf(output) {
  const { status, judged } = await projectOf({ files: 'a', validate: () => findVerdict(output) }).validate();
  return judged.decidedBy === 'nobody' ? 'no answer' : status;
}

test.each([
  ['prose after it', `${fenced(FAIL)}Let me know {if} you "need more.`, 'FAIL'],
  ['prose around a PASS', `I read {it} and {"a": 1}.\n${fenced(PASS)}Done.`, 'PASS'],
  ['an example PASS after a FAIL', `${FAIL}\nOnce mended it would be ${PASS}`, 'FAIL'],
  ['a PASS that fails a criterion, and a PASS', FAIL.replace('FAIL', 'PASS') + PASS, 'FAIL'],
  ['a doubt between two PASSes', [PASS, UNSURE, PASS].join('\n'), 'NOT_PROVEN'],
  ['a PASS and a bare repeat of it', `${PASS} In short: {"verdict": "PASS"}`, 'PASS'],
  ['the instructions repeated before a PASS', INSTRUCTIONS.validate + PASS, 'PASS'],
  ['the instructions alone', INSTRUCTIONS.validate, 'no answer'],
  ['a FAIL inside another object, and a PASS', `{"result": ${FAIL}}\n${PASS}`, 'FAIL'],
  ['a verdict quoted in a reason', JSON.stringify({ ...judgment(), note: FAIL }), 'PASS'],
  ['a PASS beside a verdict that is cut short', `${FAIL.slice(0, -30)}\n${PASS}`, 'no answer'],
  ['a PASS beside one with a trailing comma', `{"verdict": "FAIL",}\n${PASS}`, 'no answer'],
  ['a PASS beside one in JavaScript', `{ verdict: 'FAIL' }\n${PASS}`, 'no answer'],
  ['a PASS beside a word that is no result', `{"verdict": "REJECT"}\n${PASS}`, 'no answer'],
  ['a repeated key', PASS.replace('{', '{"verdict":"FAIL",'), 'no answer'],
  ['a FAIL beside one that is cut short', `${FAIL}\n${PASS.slice(0, -9)}`, 'FAIL'],
  ['a FAIL of the wrong shape', '{"verdict": "fail", "criteria": {"AC-1": "no"}, "findings": ["It is 3."]}', 'FAIL'],
  [
    'a FAIL that claims to be no answer',
    '{"verdict": "FAIL", "findings": [{"id": "validate.integrity", "summary": "x"}]}',
    'FAIL',
  ],
  ['"FAILED"', FAIL.replaceAll('FAIL', 'FAILED'), 'FAIL'],
  [
    'a failed criterion under a PASS of the wrong shape',
    JSON.stringify({ ...judgment('FAIL'), verdict: 'PASS', findings: ['It is 3.'] }),
    'FAIL',
  ],
  ['a FAIL with half an emoji', JSON.stringify(judgment('FAIL', 'PASS', { not_checked: ['\\ud83d \ud83d'] })), 'FAIL'],
  ['a PASS after much nesting', `${'{"a":'.repeat(20_000)}\n${PASS}`, 'PASS'],
])('%s', async (_, output, expected) => {
  expect(await outcomeOf(output)).toBe(expected);
});

test('what cannot be read of a FAIL is kept in its own words', async () => {
  const answer = { verdict: 'FAIL', criteria: [{ id: 'AC-1', result: 'failed' }], findings: ['It is 3.'] };
  const { judged } = await projectOf({ files: 'a', validate: () => ({ answer }) }).validate();
  expect(judged.verdict.findings.map(({ summary }) => summary)).toEqual([
    'It is 3.',
    '{"id":"AC-1","result":"failed"}',
  ]);
});

describe('a criterion passes only with a reference that exists', () => {
  const PLACES = { src: 'folder', 'src/count': 12, 'src/a b.js': 1, 'src/one/index.js': 1, 'src/two/index.js': 1 };
  const lookUp = async (_, path) => {
    const place = PLACES[path];
    return place && (place === 'folder' ? { kind: 'folder' } : { kind: 'file', lines: place });
  };
  const subject = { changedPaths: Object.keys(PLACES).slice(1), checks: [check('unit'), check('style', false)] };
  async function statusCiting(...evidence_refs) {
    const answer = { ...judgment(), criteria: judgment().criteria.map((each) => ({ ...each, evidence_refs })) };
    const onCheck = (_, id) => ({ exit_code: Number(id === 'style') });
    return (
      await projectOf({ files: 'a', subject, onCheck, more: { lookUp }, validate: () => ({ answer }) }).validate()
    ).status;
  }

  test.each([
    ...['src/count', 'src/count:12', 'src/count:12-99', 'src/count#L3', '`src/count:1`', './src/count:1:5'],
    ...['src/count (the whole file)', 'src/count.', 'count:2', 'src/a b.js:1', 'src', 'src/', 'unit', 'check:unit'],
    'change.diff:6',
  ])('%j does', async (reference) => {
    expect(await statusCiting(reference)).toBe('PASS');
  });

  test.each([
    ...['src/count:13', 'src/count:0', 'src/count#L13', 'src/count line 13', 'src/counter:1', 'src/count.js:1'],
    ...['index.js:1', '.', '/', '../src/count', '/etc/hosts:1', 'src looks fine', 'looks fine', 'style'],
  ])('%j does not', async (reference) => {
    expect(await statusCiting(reference)).toBe('NOT_PROVEN');
  });

  test('one that exists is enough, unless another is a failed check', async () => {
    expect([await statusCiting('nowhere:1', 'src/count:1'), await statusCiting('style', 'src/count:1')]).toEqual([
      'PASS',
      'NOT_PROVEN',
    ]);
  });
});

describe('a second validator', () => {
  const finding = (summary) => ({ findings: [{ id: 'F-1', summary }] });
  async function asking(first, second) {
    const project = projectOf({ files: 'a', validate: (_, { isSecond }) => (isSecond ? second : first) });
    return { ...(await project.validate({ hasSecondValidator: true })).judged, launches: project.launches };
  }

  test('is not launched unless the first has passed the change', async () => {
    expect((await asking({ answer: judgment('NOT_PROVEN') }, { answer: judgment() })).launches).toHaveLength(1);
  });

  test('knows nothing of the first, and the worse result counts with the findings of both', async () => {
    const answers = [judgment('PASS', 'PASS', finding('Slow.')), judgment('PASS', 'FAIL', finding('Untidy.'))];
    const { verdict, launches } = await asking(...answers.map((answer) => ({ answer })));
    expect([launches[1].brief, launches[1].contextId === launches[0].contextId]).toEqual([launches[0].brief, false]);
    expect(verdict).toMatchObject({
      verdict: 'FAIL',
      criteria: [{ result: 'PASS' }, { result: 'FAIL' }],
      findings: [{ id: 'F-1' }, { id: 'second.F-1', summary: 'Untidy.' }],
    });
  });

  test('that crashes leaves the change not proven, and may be asked again', async () => {
    expect(await asking({ answer: judgment() }, { failure: 'exited 1.' })).toMatchObject({
      verdict: { verdict: 'NOT_PROVEN' },
      decidedBy: 'nobody',
    });
  });
});
