// A branch's whole history in memory, for an audit that asks about thousands of commits.
import type { Commit } from '../../lib/audit/branch.ts';
import { git, linesOf } from './command.ts';
import type { Repository } from './repository.ts';

export async function readCommitGraph(repository: Repository, tip: string) {
  const args = ['rev-list', '--date-order', '--encoding=UTF-8', '--format=>%H %ct %P%x00%an%x00%s', tip, '--'];
  const lines = linesOf(await git(repository, args)).filter((line) => line.startsWith('>'));
  // No commit comes after one of its parents.
  const commits = lines.map((line): Commit => {
    const [ids = '', author = '', subject = ''] = line.slice(1).split('\0');
    const [id = '', seconds, ...parents] = ids.trim().split(' ');
    return { id, parents, time: Number(seconds) * 1000, author, subject };
  });
  const positions = new Map(commits.map(({ id }, at) => [id, at]));

  function get(id: string | undefined): Commit | undefined {
    return commits[positions.get(id ?? '') ?? -1];
  }

  return {
    get,

    /** The tip and its first parents, oldest first. */
    firstParents(): Commit[] {
      const line: Commit[] = [];
      for (let commit = commits[0]; commit; commit = get(commit.parents[0])) line.push(commit);
      return line.reverse();
    },

    isInHistory(commit: string, tip: string): Promise<boolean> {
      const reached = new Set([tip]);
      const span = commits.slice(positions.get(tip), positions.get(commit) ?? 0);
      for (const { id, parents } of span) if (reached.has(id)) for (const parent of parents) reached.add(parent);
      return Promise.resolve(reached.has(commit));
    },

    /** It stops as soon as all that is left to visit is the base's, so the cost follows the answer's size. */
    between(base: string, tip: string): Promise<string[]> {
      const [ofBase, toVisit, found] = [new Set([base]), new Set([tip]), [] as string[]];
      const start = Math.min(...[base, tip].map((id) => positions.get(id) ?? 0));
      for (let at = start; toVisit.size > 0 && at < commits.length; at++) {
        const { id, parents } = commits[at] as Commit;
        const isReached = toVisit.delete(id);
        if (ofBase.has(id)) {
          for (const parent of parents) ofBase.add(parent);
        } else if (isReached) {
          found.push(id);
          for (const parent of parents) toVisit.add(parent);
        }
      }
      return Promise.resolve(found);
    },
  };
}
