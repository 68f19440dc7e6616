// What the gate asks of Git's objects, for `gate pr` and for each change of an audit.
import { remember } from '../../lib/collections.ts';
import { SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { invalidSettings } from '../../lib/errors.ts';
import type { PullRequest } from '../../lib/policy/pull-request.ts';
import { quote } from '../../lib/wording.ts';
import { git, linesOf } from '../git/command.ts';
import type { Head } from '../git/differences.ts';
import type { BranchHistory } from '../git/history.ts';
import { listTree } from '../git/listings.ts';
import { textMerger } from '../git/merge-text.ts';
import type { Repository } from '../git/repository.ts';
import type { Target } from '../git/revisions.ts';
import { settingsAt } from '../git/settings.ts';
import { GitTree } from '../git/tree.ts';

export async function requireTargetSettings(repository: Repository, target: Target): Promise<Settings> {
  const settings = await settingsAt(repository, target);
  if (settings) return settings;
  const hint = `Run \`ao-evidence init\`, and merge ${SETTINGS_FILE} into the target first. A pull request cannot bring its own settings.`;
  throw invalidSettings(`${quote(target.name)} has no ${SETTINGS_FILE}.`, hint);
}

interface Ends {
  target: Target;
  mergeBase: string;
  head: Head;
  /** What messages call the head. */
  headName: string;
}

export function sidesInGit(
  repository: Repository,
  history: BranchHistory,
  { target, mergeBase, head, headName }: Ends,
) {
  const { objects, env } = repository;
  const trees = new Map<string, GitTree>();
  const treeOf = (commit: string) => remember(trees, commit, () => new GitTree(objects, commit));
  return {
    target: target.name,
    commits: { target: target.commit, mergeBase },
    differences: head.differences,
    read: ({ id }) => objects.read(id),
    mergeText: textMerger(env),
    head: head.tree.asFolder(headName),
    mergeBase: treeOf(mergeBase).asFolder('the merge base'),
    entryAtHead: (path) => head.tree.entry(path),
    isInHistory: async (commit, tip) => commit === mergeBase || history.ancestry.isInHistory(commit, tip),
    async oldestWithTree(tree) {
      const args = ['rev-list', '--first-parent', '--max-count=100', '--format=%T %H', target.commit, '--'];
      const lines = linesOf(await git(repository, args));
      return lines.map((line) => line.split(' ')).findLast(([id]) => id !== 'commit' && id === tree)?.[1];
    },
    entryAt: (commit, path) => treeOf(commit).entry(path),
    pathsAt: async (commit) => [...(await listTree(repository, commit)).keys()],
    touchedSince: async (commit) => (await history.editsSince(commit, target.commit)).map(({ path }) => path),
    async *firstParentsSince(base) {
      const later = new Set(await history.ancestry.between(base, target.commit));
      for (let commit = target.commit; later.has(commit);) {
        const parent = /^parent (\w+)$/m.exec(await objects.text(commit))?.[1] ?? base;
        yield { commit, parent };
        commit = parent;
      }
    },
    verdictsInTarget: (since) => history.verdictsIn(target.commit, since),
  } satisfies Partial<PullRequest>;
}
