// The audit gives the gate only some of the kept verdicts, and must come to what all of them would.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { auditBranch } from '../../../src/node/index.ts';
import { makeKept } from '../../bench/merges.ts';
import { scratchFolder } from '../../support/cli.ts';

test('among many verdicts on one file, each change finds its own, and a push that has none is unjudged', async () => {
  const cwd = await makeKept(scratchFolder(), 20);
  const push = `git reset -q --hard; echo pushed > VERSION; git -c user.name=a -c user.email=a@example.org commit -qam Pushed`;
  execFileSync('sh', ['-ec', push], { cwd });
  const { audit } = await auditBranch({ cwd, branch: 'main' });
  expect(audit.changes.map(({ result }) => result)).toEqual([...Array(20).fill('PASS'), 'UNJUDGED']);
});
