// What a branch's commits did. Each commit and each bundle is read once, however often it is asked for.
import { remember } from '../../lib/collections.ts';
import { BUNDLE_FOLDER, isBundlePath } from '../../lib/contracts/store-layout.ts';
import { verdictsInBundle } from '../../lib/inputs/bundle.ts';
import { isRegular, type Difference } from '../../lib/policy/change.ts';
import { git, linesOf } from './command.ts';
import { diffCommits } from './differences.ts';
import type { Repository } from './repository.ts';
import { isInHistory } from './revisions.ts';
import { GitTree } from './tree.ts';

/** Which commits lead to which. */
interface Ancestry {
  /** Whether `commit` is `tip` or an ancestor of it. Undefined where a shallow clone cannot tell. */
  isInHistory(commit: string, tip: string): Promise<boolean | undefined>;
  /** The commits that `tip` has and `base` lacks. */
  between(base: string, tip: string): Promise<readonly string[]>;
}

/** Asks Git each time, which costs least for a few look-ups in a long history. */
export function askingGit(repository: Repository): Ancestry {
  const ancestors = new Map<string, Promise<boolean | undefined>>();
  const ranges = new Map<string, Promise<string[]>>();
  const list = async (base: string, tip: string) =>
    base === tip ? [] : linesOf(await git(repository, ['rev-list', tip, `^${base}`, '--']));
  return {
    isInHistory: (commit, tip) => remember(ancestors, `${commit} ${tip}`, () => isInHistory(repository, commit, tip)),
    between: (base, tip) => remember(ranges, `${base} ${tip}`, () => list(base, tip)),
  };
}

const bundlesAmong = (edits: readonly Difference[]) =>
  edits.flatMap(({ path, after }) => (isBundlePath(path) && isRegular(after) ? { path, id: after.id } : []));

export type BranchHistory = ReturnType<typeof branchHistory>;

export function branchHistory(repository: Repository, ancestry = askingGit(repository)) {
  const editsOf = new Map<string, Difference[]>();
  const verdicts = new Map<string, Promise<string[]>>();

  /** What the commits edited. A merge has edited only what differs from each of its parents. */
  async function editsBy(commits: readonly string[]): Promise<Difference[]> {
    const unread = commits.filter((commit) => !editsOf.has(commit));
    for (const [commit, edits] of await diffCommits(repository, unread)) editsOf.set(commit, edits);
    return commits.flatMap((commit) => editsOf.get(commit) ?? []);
  }

  async function editsSince(base: string, tip: string): Promise<Difference[]> {
    return editsBy(await ancestry.between(base, tip));
  }

  async function bundlesAt(commit: string): Promise<Difference[]> {
    const entries = await new GitTree(repository.objects, commit).entriesIn(BUNDLE_FOLDER);
    return entries.map(([path, after]) => ({ path, after }));
  }

  return {
    ancestry,
    editsBy,
    editsSince,

    /** The digests of the verdicts in the bundles that the branch has had since `base` or, with none, has at its tip. */
    async verdictsIn(tip: string, base?: string): Promise<Set<string>> {
      const bundles = bundlesAmong(await (base ? editsSince(base, tip) : bundlesAt(tip)));
      const read = async (id: string) => verdictsInBundle(await repository.objects.read(id));
      const digests = new Set<string>();
      for (const { id } of bundles)
        for (const digest of await remember(verdicts, id, () => read(id))) digests.add(digest);
      return digests;
    },

    /** Each file named like a bundle that the branch has ever had, the newest first. */
    async everyBundle(tip: string): Promise<{ path: string; id: string }[]> {
      const args = ['rev-list', '--full-history', '--date-order', tip, '--', `:(top)${BUNDLE_FOLDER}`];
      return bundlesAmong(await editsBy(linesOf(await git(repository, args))));
    },
  };
}
