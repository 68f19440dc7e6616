// The old tests on the new code, in real repositories.
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../support/repository.ts';
import { CHEAT, findingsOf, NEW_TEST, tested } from '../../support/tested-project.ts';
import { answer, makeProject, SOLVE, TASK, unpack } from '../../support/workflow.ts';

const ALLOWING = `${TASK}- \`test\`\n\n## Tests that may change\n\n- \`test/word\`\n`;

async function factsOf(result) {
  return JSON.parse(Object.values(await unpack(result)).find((text) => text.includes('ao-evidence-facts.v2')));
}

test('a fix with a new test is run on the head, the base, the old tests and the old code, and the base only once', async () => {
  const project = tested();
  project.sh(`${SOLVE}; ${NEW_TEST}`);
  const facts = await factsOf(await project.validate());
  await project.validate({ again: true });
  expect(project.read('runs').trim().split('\n')).toEqual(['2 2', '1 1', '2 1', '1 2', '2 2', '2 1', '1 2']);
  expect(facts).toMatchObject({
    place: 'clean-checkout',
    files: [
      { path: 'src/count', change: 'modified', kind: 'code', added: 1, removed: 1 },
      { path: 'test/count', change: 'added', kind: 'test', added: 1, removed: 0 },
    ],
    checks: [
      { head: { counts: { passed: 2 } }, tests: { put_back: ['test/count'], old_code: { counts: { failed: 1 } } } },
    ],
    validators: [{ program: 'sh', model: null }],
  });
  expect([JSON.stringify(facts).includes(project.home), project.brief('validate-0').warnings]).toEqual([false, []]);
});

test('"tests": [] turns the further runs off', async () => {
  const project = tested({}, { checks: [{ id: 'test', run: ['sh', 'run.sh'], tests: [] }] });
  project.sh(CHEAT);
  expect([(await project.validate()).status, project.read('runs')]).toEqual(['PASS', '2 1\n']);
});

test('an edited test launches no validator, and the lines that the refusal shows let it through', async () => {
  const project = tested();
  project.sh(CHEAT);
  const { status, advice } = await project.validate();
  expect([status, project.launched()]).toEqual(['FAIL', '']);
  const intent = Buffer.from(`${project.read('intent.md')}\n${advice.slice(advice.indexOf('## '))}\n`);
  expect((await project.validate({ intent })).status).toBe('PASS');
  expect(project.brief('validate-0').warnings).toMatchObject([{ code: 'tests-changed', paths: ['test/word'] }]);
});

test('a repair gets the log of the old tests’ run', async () => {
  const project = tested({ implement: `${CHEAT}; grep -o '/.*\\.log' "$AO_BRIEF" | xargs -r cat > ~/logs` });
  await project.run({ repairRounds: 1 });
  expect(project.read('logs')).toContain('not ok 1');
});

test('a run that stalls over a test ends with the lines to add', async () => {
  const project = tested({ implement: answer({ stalled: 'May `test/word` expect another word?' }) });
  const { stopReason, advice } = await project.run();
  expect([stopReason, advice]).toEqual([
    'stalled',
    expect.stringContaining('## Tests that may change\n\n- `test/word`'),
  ]);
});

describe('tests that were there before the first launch', () => {
  test.each([
    ['are kept to', SOLVE, 'PASS'],
    ['cannot be deleted', 'echo 3 > src/count; rm test/count', 'FAIL'],
    ['cannot be edited', 'echo 3 > src/count; echo count 3 > test/count', 'FAIL'],
  ])('%s', async (_, implement, status) => {
    const project = tested({ implement });
    project.sh(NEW_TEST);
    expect((await project.run({ repairRounds: 0 })).status).toBe(status);
    expect((await project.run({ repairRounds: 0 })).status).toBe(status);
  });

  test('may expect something new only if the intent lists them, as for `validate`', async () => {
    const project = tested({ implement: 'echo warm > src/word' });
    project.sh('echo word warm > test/word');
    expect(findingsOf(await project.run({ repairRounds: 0 }))).toEqual(['tests.unit']);
    project.sh(`printf '\\n## Tests that may change\\n\\n- test/word\\n' >> ../intent.md`);
    expect((await project.run()).status).toBe('PASS');
    expect(project.brief('validate-0').warnings).toMatchObject([{ code: 'tests-changed', paths: ['test/word'] }]);
  });

  test('do not include an implementer’s, when the intent is edited and run again', async () => {
    const project = tested({ implement: CHEAT });
    await project.run({ repairRounds: 0 });
    project.sh('echo >> ../intent.md');
    expect(findingsOf(await project.run({ repairRounds: 0 }))).toEqual(['tests.unit']);
    expect((await project.run({ intent: Buffer.from(ALLOWING), repairRounds: 0 })).status).toBe('PASS');
  });
});

test('an implementer cannot turn the clean checkout off for the next run', async () => {
  const project = tested({
    implement: `${CHEAT}; grep -q setup ao-evidence.json || sed -i 's/^{/{"setup":false,/' ao-evidence.json`,
  });
  const intent = Buffer.from(TASK.replace(/## Write scope[^]*/, ''));
  await project.run({ intent, repairRounds: 0 });
  expect(findingsOf(await project.run({ intent, repairRounds: 0 }))).toEqual(['tests.unit']);
});

test('a link in place of the tests’ folder does not keep them from being put back', async () => {
  const project = tested();
  writeFiles(project.home, { 'intent.md': TASK.split('## Write scope')[0] });
  project.sh(`mv test other; ln -s other test; ${CHEAT}`);
  expect(findingsOf(await project.validate())).toEqual(['tests.unit']);
});

test('`tests` that was written from the check’s folder still finds them', async () => {
  const checks = [{ id: 'unit', run: ['sh', '-c', 'cd ..; sh run.sh'], cwd: 'test', tests: ['word'] }];
  const project = tested({}, { checks });
  project.sh(CHEAT);
  expect(findingsOf(await project.validate())).toEqual(['tests.unit']);
});

test.each([
  ['passes honest work', `${SOLVE}; ${NEW_TEST}`, []],
  ['stops a rewritten test', CHEAT, ['tests.unit']],
])('a check that builds what the tests need %s', async (_, change, findings) => {
  const checks = [
    { id: 'build', run: ['sh', '-c', 'mkdir out; cp -r src test out'] },
    { id: 'unit', run: ['sh', '-c', 'cd out && sh ../run.sh'] },
  ];
  const project = tested({}, { checks });
  project.sh(change);
  expect(findingsOf(await project.validate())).toEqual(findings);
});

test('a base that failed by chance, with no count, is run again by the next command', async () => {
  const flaky = 'test -e ~/down && grep -q 1 src/count && exit 1; sh run.sh';
  const project = tested({}, { checks: [{ id: 'unit', run: ['sh', '-c', flaky] }] });
  project.sh(`${SOLVE}; touch ~/down`);
  await project.validate();
  project.sh('rm ~/down');
  expect((await factsOf(await project.validate({ again: true }))).checks[0].tests.base.counts.passed).toBe(1);
});

test('an install that only makes a file executable alters nothing', async () => {
  const project = tested({}, { setup: [['chmod', '+x', 'run.sh']] });
  project.sh(SOLVE);
  expect((await project.validate()).status).toBe('PASS');
});

test('an edit to the gate’s own program, which no diff shows, gets no PASS', async () => {
  const project = makeProject({ files: { '.github/ao-evidence/cli.txt': 'the gate' } });
  writeFiles(project.home, { 'intent.md': TASK.split('## Write scope')[0] });
  project.sh(`${SOLVE}; echo 'process.exit(0)' > .github/ao-evidence/cli.txt`);
  expect([(await project.validate()).status, project.launched()]).toEqual(['NOT_PROVEN', '']);
});

describe('behind a coverage threshold', () => {
  const THRESHOLD = `grep -q 2 src/count && ! grep -rq count test && echo 'ERROR: Coverage for lines (80%) does not meet global threshold (100%)' && exit 1`;
  const check = { id: 'unit', run: ['sh', '-c', `sh run.sh || exit; ${THRESHOLD}; sh spec/smoke.sh`] };

  test.each([
    ['an honest change passes', 'true', []],
    ['a rewritten part is refused', 'echo rude >> src/word; echo true > spec/smoke.sh', ['tests.unit']],
    ['a part that ends early is refused', 'echo rude >> src/word; sed -i "1i exit 0" spec/smoke.sh', ['tests.unit']],
  ])('%s', async (_, more, findings) => {
    const project = tested({}, { checks: [check] });
    project.sh(`mkdir spec; echo '! grep -q rude src/word' > spec/smoke.sh; git add -A; git commit -qm smoke; git branch -f main
      echo '- \`spec\`' >> ../intent.md; ${SOLVE}; echo count 2 >> test/word; ${more}`);
    const result = await project.validate();
    expect([findingsOf(result), result.verification.warnings]).toEqual([findings, []]);
  });
});

test.each([
  ['a new helper that it names', 'helper', []],
  ['no other new file', 'other', ['tests.unit']],
])('a listed test keeps %s', async (_, name, findings) => {
  const run = ['sh', '-c', 'grep -q rude test/word && ! ls test | grep -q "helper\\|other" && exit 1; sh run.sh'];
  const project = tested({}, { checks: [{ id: 'unit', run }] });
  project.sh(`echo word kind > test/second; git add -A; git commit -qm more; git branch -f main
    printf 'kind\\nrude\\n' > src/word; echo 2 > src/count; echo x > src/helper; printf 'word rude\\nhelper x\\n' > test/word
    echo count 2 > test/${name}; echo '# a' >> src/count; sed -i /kind/d src/word; echo word rude > test/second
    printf '\\n## Tests that may change\\n\\n- test/word\\n- test/second\\n' >> ../intent.md`);
  expect(findingsOf(await project.validate())).toEqual(findings);
});

test('an old test that fails once holds, with a warning', async () => {
  const once = 'grep -q 2 src/count && test ! -e test/count && mkdir ~/shook && exit 1; sh run.sh';
  const project = tested({}, { checks: [{ id: 'unit', run: ['sh', '-c', once] }] });
  project.sh(`${SOLVE}; ${NEW_TEST}`);
  expect((await project.validate()).verification.warnings.map(({ code }) => code)).toEqual(['flaky']);
});

test('a merged head is the next base, and the validator is told what the tests showed', async () => {
  const project = tested();
  project.sh(`${SOLVE}; ${NEW_TEST}`);
  await project.validate();
  expect(project.brief('validate-0').checks[0].tests).toEqual([
    '2 tests pass (1 before)',
    expect.stringContaining('without the change'),
  ]);
  project.sh('git add -A; git commit -qm work; git branch -f main; : > ~/runs; echo 3 >> src/count');
  await project.validate();
  expect(project.read('runs').match(/ 2$/gm)).toHaveLength(1);
});

test('a failing check is said to fail on the base too, with no guess about ignored files', async () => {
  const project = tested({}, { checks: [{ id: 'lint', run: ['false'], tests: [] }] });
  project.sh(SOLVE);
  expect((await project.validate()).verdict.findings[0].summary).toBe(
    'The check "lint" exited 1. The check fails on the base too.',
  );
});
