// The changed paths that `gate check --scope` means.
import { invalidRequest } from '../../lib/errors.ts';
import { separateBundles, type Difference } from '../../lib/policy/change.ts';
import { quote } from '../../lib/wording.ts';
import { withScratch } from '../disk/scratch.ts';
import { git } from '../git/command.ts';
import { commitHead, indexHead } from '../git/differences.ts';
import type { Repository } from '../git/repository.ts';
import { badTarget, findCommit, mergeBase, nextParents, resolveCommit, resolveTarget } from '../git/revisions.ts';
import { scratchObjects } from '../git/scratch.ts';
import { workingTree } from '../git/working-tree.ts';

export const DEFAULT_SCOPE = 'change';
const RANGE = /^range:(.*?)\.\.(\.?)(.*)$/;

export function requireScope(scope: string) {
  if ([DEFAULT_SCOPE, 'head', 'staged', 'worktree', 'upstream'].includes(scope) || RANGE.test(scope)) return;
  const hint = 'Give change, head, staged, worktree, upstream, or range:A..B.';
  throw invalidRequest(`There is no scope ${quote(scope)}.`, hint);
}

/** The commit, or the empty tree where a first commit has no parent. */
async function commitOrNothing(repository: Repository, revision: string): Promise<string> {
  const commit = await findCommit(repository, revision);
  return commit ?? (await git(repository, ['hash-object', '-t', 'tree', '--stdin'], '')).toString().trim();
}

/** Bundles are no part of a change. */
function workingDifferences(repository: Repository, base: string): Promise<Difference[]> {
  return withScratch('ao-evidence-check-', async (folder) => {
    const scratch = scratchObjects(repository, folder);
    try {
      const { differences } = await workingTree(scratch).capture(base);
      return (await separateBundles(differences, ({ id }) => scratch.objects.read(id))).rest;
    } finally {
      await scratch.objects.close();
    }
  });
}

export async function differencesIn(repository: Repository, scope: string, base?: string): Promise<Difference[]> {
  if (scope === DEFAULT_SCOPE) {
    const target = await resolveTarget(repository, base);
    return workingDifferences(repository, await mergeBase(repository, target, await nextParents(repository)));
  }
  if (scope === 'worktree') return workingDifferences(repository, await commitOrNothing(repository, 'HEAD'));
  if (scope === 'staged') return (await indexHead(repository, await commitOrNothing(repository, 'HEAD'))).differences;
  if (scope === 'upstream' && !(await findCommit(repository, '@{upstream}'))) {
    const hint = 'Set one with `git branch --set-upstream-to`, or leave out --scope.';
    throw badTarget('This branch has no upstream branch.', hint);
  }
  const [, from, fromMergeBase, to] = RANGE.exec(scope === 'upstream' ? 'range:@{upstream}...' : scope) ?? [];
  const head = await resolveCommit(repository, to || 'HEAD');
  if (scope === 'head')
    return (await commitHead(repository, await commitOrNothing(repository, `${head}^`), head)).differences;
  const start = await resolveTarget(repository, from || 'HEAD');
  return (await commitHead(repository, fromMergeBase ? await mergeBase(repository, start, [head]) : start.commit, head))
    .differences;
}
