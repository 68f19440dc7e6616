// The audit answers from memory what the gate asks Git, so the two must agree.
import { expect, onTestFinished, test } from 'vitest';
import { readCommitGraph } from '../../../src/node/git/commit-graph.ts';
import { askingGit, branchHistory } from '../../../src/node/git/history.ts';
import { findRepository } from '../../../src/node/git/repository.ts';
import { makeRepository } from '../../support/repository.ts';

test('on a history with crossed merges and a wrong clock', async () => {
  const { top, env, sh } = makeRepository({ 'a.txt': 'a' });
  sh(`edit() { echo $1 > $1; git add -A; git commit -qm $1; }
    edit side; git switch -q main; GIT_COMMITTER_DATE=2001-01-01T00:00:00Z edit early; git tag start
    git switch -q work; git merge -q -m in main; edit more; git switch -q main; edit late
    git merge -q --no-commit work; edit slipped`);
  const repository = await findRepository(top, env);
  onTestFinished(() => repository.objects.close());
  const commits = sh('git rev-list main').trim().split('\n');
  const [graph, git] = [await readCommitGraph(repository, commits[0]), askingGit(repository)];
  const answers = async (ancestry, a, b) => [
    await ancestry.isInHistory(a, b),
    (await ancestry.between(a, b)).toSorted(),
  ];
  for (const a of commits)
    for (const b of commits) expect(await answers(graph, a, b)).toEqual(await answers(git, a, b));
  expect(await graph.isInHistory('main', commits[0])).toBe(false);

  // Merging `early` into the other branch is no new edit to it, and what a merge slips in is one.
  const edits = await branchHistory(repository).editsSince(sh('git rev-parse start').trim(), commits[0]);
  expect(edits.map(({ path }) => path).sort()).toEqual(['late', 'more', 'side', 'slipped']);
});
