import { expect, test } from 'vitest';
import { makeProject, SOLVE } from '../../support/workflow.ts';

test('a report is removed before each run in the clean checkout, and does not alter the change', async () => {
  const script = `test ! -e junit/old.xml; echo '<testsuite><testcase name="a"/></testsuite>' > junit/new.xml`;
  const checks = [
    { id: 'one', run: ['sh', '-ec', script], report: ['junit/*.xml'] },
    { id: 'two', run: ['true'] },
  ];
  const project = makeProject({ settings: { checks } });
  project.sh(
    `mkdir junit; echo stale > junit/old.xml; git add -A; git commit -qm report; git branch -f main; ${SOLVE}`,
  );
  const { status, verdict } = await project.validate();
  expect([status, verdict.findings]).toEqual(['PASS', []]);
  expect(project.sh('ls junit').trim()).toBe('old.xml');
});
