// Gives the audit a branch from Git's objects. It starts a few Git processes in all, and none for an ordinary change.
import { auditOf, type Audit } from '../../lib/audit/audit.ts';
import type { Branch, Commit } from '../../lib/audit/branch.ts';
import { shortId } from '../../lib/audit/wording.ts';
import { remember } from '../../lib/collections.ts';
import { SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { invalidRequest, invalidSettings } from '../../lib/errors.ts';
import { refuseUnknownKeys } from '../../lib/inputs/request.ts';
import type { Difference } from '../../lib/policy/change.ts';
import type { RunOptions } from '../../lib/run-context.ts';
import type { FileInput } from '../../lib/sources/input.ts';
import { quote } from '../../lib/wording.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { git, linesOf } from '../git/command.ts';
import { readCommitGraph } from '../git/commit-graph.ts';
import { diffCommits } from '../git/differences.ts';
import { branchHistory } from '../git/history.ts';
import { ownCommit } from '../git/own-commits.ts';
import { withRepository, type Repository } from '../git/repository.ts';
import {
  badTarget,
  FETCH_HISTORY,
  findCommit,
  isShallow,
  resolveCommit,
  resolveTarget,
  type Target,
} from '../git/revisions.ts';
import { settingsAt } from '../git/settings.ts';
import { GitTree } from '../git/tree.ts';
import { readExtraEvidence } from './extra-evidence.ts';
import { requireTargetSettings, sidesInGit } from './from-git.ts';
import { KEPT_REFS, keptBundles } from './kept.ts';

const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const RELATIVE_DATE = /^(yesterday|\d+[ .](second|minute|hour|day|week|month|year)s?([ .]ago)?)$/;

/** Git takes any text for a date, and most mistakes for the present, which would leave nothing to audit. */
async function timeOf(repository: Repository, text: string): Promise<number> {
  if (RELATIVE_DATE.test(text))
    return 1000 * Number(/\d+/.exec((await git(repository, ['rev-parse', `--since=${text}`])).toString()));
  const [, day, time = '00:00', zone = ''] = DATE.exec(text) ?? [];
  const instant = Date.parse(`${day ?? ''}T${time}${zone}`);
  if (day && !Number.isNaN(instant)) return instant;
  throw invalidRequest(
    `${quote(text)} is neither a commit of this repository nor a date.`,
    'Give --since a revision, a date such as 2026-01-31, or a time such as "2 weeks ago".',
  );
}

async function afterSettingsWereAdded(repository: Repository, target: Target, line: readonly Commit[]) {
  const args = ['rev-list', '--first-parent', target.commit, '--', `:(top,literal)${SETTINGS_FILE}`];
  const first = linesOf(await git(repository, args)).at(-1);
  if (first) return line.findIndex(({ id }) => id === first) + 1;
  const message = `${quote(target.name)} has never had ${SETTINGS_FILE}, so there is nothing to hold its changes to.`;
  throw invalidSettings(message, 'Run `ao-evidence init`, and merge what it writes.');
}

/** The first commit that the audit reports on, as a position in `line`, the branch's first parents. */
async function auditStart(repository: Repository, target: Target, line: readonly Commit[], since?: string) {
  if (since === undefined) return afterSettingsWereAdded(repository, target, line);
  if (await findCommit(repository, since)) {
    const args = ['rev-list', '--first-parent', '--count', target.commit, `^${await resolveCommit(repository, since)}`];
    return Math.max(1, line.length - Number((await git(repository, [...args, '--'])).toString()));
  }
  // Everything after the first such commit counts, whatever date it claims.
  const time = await timeOf(repository, since);
  const first = line.findIndex((commit) => commit.time >= time);
  return first < 0 ? line.length : Math.max(1, first);
}

export interface AuditRequest {
  /** A folder in the repository. The current one unless given. */
  cwd?: string;
  /** The remote's default branch, `main` or `master` unless given. */
  branch?: string;
  /** A revision or a date. The first commit that added the settings unless given. */
  since?: string;
  /** Bundles, and text that holds review links. */
  evidence?: readonly FileInput[];
}

const KEYS: (keyof AuditRequest)[] = ['cwd', 'branch', 'since', 'evidence'];

async function branchIn(repository: Repository, tip: Target, since?: string): Promise<Omit<Branch, 'evidence'>> {
  const { objects } = repository;
  const graph = await readCommitGraph(repository, tip.commit);
  const line = graph.firstParents();
  const commitAt = (position: number) => line[position] as Commit;
  const targetAt = (position: number) => ({ name: shortId(commitAt(position).id), commit: commitAt(position).id });
  const start = await auditStart(repository, tip, line, since);

  const history = branchHistory(repository, graph);
  const withFirstParent = ({ id, parents }: Commit) => `${id} ${parents[0] ?? ''}`;
  const merges = line.slice(start).filter(({ parents }) => parents.length > 1);
  const [ofMerges] = await Promise.all([
    diffCommits(repository, merges.map(withFirstParent)),
    history.editsSince(commitAt(start - 1).id, tip.commit),
  ]);

  const settings = new Map<number, Promise<Settings>>();
  const settingsAt = (position: number) =>
    remember(settings, position, () => requireTargetSettings(repository, targetAt(position)));

  return {
    line,
    start,
    settingsAt,
    read: ({ id }) => objects.read(id),
    async differencesOf(position): Promise<Difference[]> {
      const { id } = commitAt(position);
      return ofMerges.get(id) ?? history.editsBy([id]);
    },
    async pullRequestFor({ first, last }, differences) {
      const [target, commit] = [targetAt(first - 1), commitAt(last)];
      const head = { differences: [...differences], tree: new GitTree(objects, commit.id) };
      return {
        ...sidesInGit(repository, history, { target, mergeBase: target.commit, head, headName: shortId(commit.id) }),
        settings: await settingsAt(first - 1),
        now: commit.time,
        async ownCommits() {
          const commits = (await graph.between(target.commit, commit.id)).flatMap((id) => graph.get(id) ?? []);
          return commits.map(({ id, parents, author }) => ownCommit(repository, id, parents.length, author));
        },
      };
    },
  };
}

/**
 * Does what `ao-evidence audit` does: holds each change that reached a branch to the gate, with the settings and keys of
 * its day.
 *
 * @example
 * ```ts
 * import { auditBranch } from 'agentops-evidence/node';
 *
 * const { audit } = await auditBranch({ branch: 'origin/main', since: '2026-01-01' });
 * const unjudged = audit.changes.filter(({ result }) => result === 'UNJUDGED');
 * ```
 */
export async function auditBranch(
  request: AuditRequest = {},
  options: RunOptions = {},
): Promise<{ audit: Audit; warnings: string[] }> {
  refuseUnknownKeys(request, KEYS, options);
  return withRepository(request.cwd ?? process.cwd(), async (repository) => {
    if (isShallow(repository)) {
      throw badTarget('This is a shallow clone, and an audit needs the whole history.', FETCH_HISTORY);
    }
    const tip = await resolveTarget(repository, request.branch);
    const { evidence, warnings, unused } = await readExtraEvidence(request.evidence ?? []);
    const kept = await keptBundles(repository, (text) => warnings.push(text));
    if (kept.length === 0 && (await settingsAt(repository, tip).catch(() => undefined))?.judge === 'ci') {
      const hint = `Fetch them: \`git fetch origin '${KEPT_REFS}*:${KEPT_REFS}*'\`.`;
      throw badTarget(`CI keeps this project’s verdicts under ${KEPT_REFS}, and this clone has none.`, hint);
    }
    evidence.push(...kept);
    const branch = { ...(await branchIn(repository, tip, request.since)), evidence };
    const audit = await auditOf(tip.name, branch, { hasher: nodeHasher, ...options });
    return { audit, warnings: [...warnings, ...unused] };
  });
}
