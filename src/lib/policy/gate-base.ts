import { compareSubject, matches, type Comparison } from '../checks/subject/compare.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { citedBases } from '../contracts/references.ts';
import { scopeOf } from '../contracts/scope.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { listScope } from '../inputs/list-scope.ts';
import { pathsOf } from '../paths.ts';
import { failed, ok, problemsOrOk, unchecked, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { FolderTree } from '../sources/folder.ts';
import { quote, shorten } from '../wording.ts';
import { isSubmoduleChange, type Difference } from './change.ts';
import { beforeMerges, type CleanMerge } from './clean-merge.ts';
import { judgedBase, type PullRequest } from './pull-request.ts';

function differingPaths({ changed, modes, missing, extra, undeleted, wrongKind }: Comparison): string[] {
  const entries = [...changed.map(({ entry }) => entry), ...modes, ...missing, ...extra, ...wrongKind];
  return [...new Set([...pathsOf(entries), ...undeleted])];
}

async function submodulesMovedSince(commit: string, changes: readonly Difference[], request: PullRequest) {
  const moved: string[] = [];
  for (const { path, before } of changes.filter(isSubmoduleChange))
    if ((await request.entryAt(commit, path))?.id !== before?.id) moved.push(path);
  return moved;
}

export interface JudgedChange {
  verdict: Verdict;
  manifest?: Manifest;
  base?: Manifest;
  changes: readonly Difference[];
  merges: readonly CleanMerge[];
}

/** The validator judged a change from one state to another, so both must be what would be merged. */
export async function checkGateBase(judged: JudgedChange, request: PullRequest, context: RunContext): Promise<Check[]> {
  const { verdict, manifest, base, changes, merges } = judged;
  const target = quote(request.target);
  const placed = await judgedBase(verdict, request, request.commits.target);
  const commits = citedBases(verdict).map((cited, index) => (index === 0 && placed) || cited);
  if (commits.length === 0) return [unchecked('gate.base', 'The verdict cites no base commit.')];
  for (const commit of commits) {
    const isInHistory = await request.isInHistory(commit, request.commits.target);
    if (isInHistory) continue;
    if (isInHistory === undefined) {
      const message = `This is a shallow clone, and the commit that the change was judged on is not in the part of ${target} that it has.`;
      const hint = 'Fetch the rest: `git fetch --unshallow`. With actions/checkout, set `fetch-depth: 0`.';
      return [unchecked('gate.base', message, { found: shorten(commit, 64), hint })];
    }
    const message = `The change was judged on top of a commit that is not in the history of ${target}. It may be a backport, or the pull request below it may have changed.`;
    const hint = 'Rebase on the target, run `ao-evidence validate INTENT` again, and commit the bundle that it writes.';
    return [failed('gate.base', message, { found: shorten(commit, 64), hint })];
  }
  if (!manifest || !base)
    return [unchecked('gate.base', 'There is no base manifest, so it is not known what the change was compared with.')];

  const place = { tree: new FolderTree(beforeMerges(request.mergeBase, merges, 'citedBase')), top: '' };
  const comparison = await compareSubject(place, base, await listScope(place, base, context), context);
  const moved = (await Promise.all(commits.map((commit) => submodulesMovedSince(commit, changes, request)))).flat();
  const [inManifest, inBase] = [scopeOf(manifest), scopeOf(base)];
  const leftOut = changes.filter(({ path }) => inManifest.covers(path) && !inBase.covers(path));
  const problems = [
    ...[...new Set([...differingPaths(comparison), ...moved])].map((path) =>
      failed('gate.base', `At the merge base with ${target}, this path is not as it was before the judged change.`, {
        path,
      }),
    ),
    ...leftOut.map(({ path }) => failed('gate.base', 'The base manifest does not cover this changed path.', { path })),
  ];
  if (problems.length > 0) return problemsOrOk('gate.base', problems, '');
  return matches(comparison)
    ? [ok('gate.base', `The judged change starts from what ${target} has.`)]
    : [
        unchecked('gate.base', 'Some files of the merge base could not be read.', {
          hint: 'Fetch the whole repository.',
        }),
      ];
}
