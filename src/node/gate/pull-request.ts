// Gives the gate a pull request from Git's objects.
import { resolve } from 'node:path';
import { scopeOf } from '../../lib/contracts/scope.ts';
import type { Settings } from '../../lib/contracts/settings-schema.ts';
import { invalidRequest, invalidSettings } from '../../lib/errors.ts';
import { refuseUnknownKeys } from '../../lib/inputs/request.ts';
import { pathsLostInMerge } from '../../lib/policy/clean-merge.ts';
import { NEEDS_SIGNERS } from '../../lib/policy/gate-settings.ts';
import { decideGate } from '../../lib/policy/gate.ts';
import type { PullRequest } from '../../lib/policy/pull-request.ts';
import { exitCodeOf } from '../../lib/report/exit-code.ts';
import type { Verification } from '../../lib/report/verification.ts';
import type { RunOptions } from '../../lib/run-context.ts';
import type { FileInput } from '../../lib/sources/input.ts';
import { commandLine, someQuoted } from '../../lib/wording.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { commitHead, indexHead } from '../git/differences.ts';
import { branchHistory } from '../git/history.ts';
import { ownCommits } from '../git/own-commits.ts';
import { withRepository, type Repository } from '../git/repository.ts';
import { mergeBase, nextParents, resolveCommit, resolveTarget, type Target } from '../git/revisions.ts';
import { readExtraEvidence } from './extra-evidence.ts';
import { requireTargetSettings, sidesInGit } from './from-git.ts';
import { keptFor } from './kept.ts';
import { readResults } from './results-file.ts';

export interface PullRequestOptions {
  /** A folder in the repository. The current one unless given. */
  cwd?: string;
  /** The target branch. The remote's default branch, `main` or `master` unless given. */
  base?: string;
  /** A revision. `HEAD` unless given. */
  head?: string;
  /** Judge the index, as the next commit would record it. */
  staged?: boolean;
  /** Who opened the pull request, by the forge's word. It counts only for a name that `bots` has. */
  author?: string;
  /** Bundles, and text that holds review links. */
  evidence?: readonly FileInput[];
  /** The only intent to accept. */
  intent?: FileInput;
  /** The file of results from CI's run of `ao-evidence test`. */
  tested?: string;
  /** The pull request's number, under which CI keeps its verdicts. */
  kept?: string;
}

export interface PullRequestResult {
  verification: Verification;
  /** From the target's settings. */
  site?: string;
  warnings: string[];
}

const KEYS: (keyof PullRequestOptions)[] = [
  'cwd',
  'base',
  'head',
  'staged',
  'author',
  'evidence',
  'intent',
  'tested',
  'kept',
];

/** CI may judge a trial merge with the target's tip, which can fail where the branch alone passes. */
async function foreseeTrialMerge(verification: Verification, request: PullRequest): Promise<string[]> {
  const manifest = verification.manifests[0]?.manifest;
  if (!manifest || exitCodeOf(verification) !== 0) return [];
  const judged = request.differences.filter(({ path }) => scopeOf(manifest).covers(path));
  const lost = await pathsLostInMerge(judged, request);
  if (lost.length === 0) return [];
  const next = request.settings.judge === 'ci' ? 'push, so that CI judges it' : 'run `ao-evidence validate INTENT`';
  return [
    `${request.target} has changed ${someQuoted(lost)} too, and the verdict would not cover the merged result. Merge ${request.target}, and ${next} again.`,
  ];
}

const COMMANDS_WITH_BASE = /`ao-evidence (?:validate|waive|test)\b[^`]*/g;
const branchOf = ({ name }: Target) => name.replace(/^origin\//, '');

/** Without `--base`, a command in a hint would compare the change with the default branch. */
async function withBaseInHints(verification: Verification, repository: Repository, target: Target) {
  if (verification.outcome === 'consistent') return verification;
  const usual = await resolveTarget(repository).catch(() => undefined);
  if (usual && (usual.commit === target.commit || branchOf(usual) === branchOf(target))) return verification;
  const withBase = (command: string) => `${command} ${commandLine(['--base', target.name])}`;
  const checks = verification.checks.map((check) =>
    check.hint ? { ...check, hint: check.hint.replace(COMMANDS_WITH_BASE, withBase) } : check,
  );
  return { ...verification, checks };
}

function requireWhatJudgeNeeds({ judge, signers }: Settings, { tested }: PullRequestOptions) {
  if (judge === 'ci' && !signers) throw invalidSettings(NEEDS_SIGNERS, 'Run `ao-evidence init --update --judge ci`.');
  if (judge !== 'none' || tested !== undefined) return;
  const hint = 'Run `ao-evidence test --out FILE`, and give that file with --tested.';
  throw invalidRequest('With "judge": "none" the tests alone decide, and the gate was given no results.', hint);
}

async function gateIn(
  repository: Repository,
  request: PullRequestOptions,
  options: RunOptions,
): Promise<PullRequestResult> {
  const revision = request.head ?? 'HEAD';
  const [target, heads] = await Promise.all([
    resolveTarget(repository, request.base),
    request.staged ? nextParents(repository) : Promise.all([resolveCommit(repository, revision)]),
  ]);
  const base = await mergeBase(repository, target, heads);
  const settings = await requireTargetSettings(repository, target);
  requireWhatJudgeNeeds(settings, request);
  const [commit = base] = heads;
  const head = await (request.staged ? indexHead(repository, base) : commitHead(repository, base, commit));
  const { evidence, warnings, unused } = await readExtraEvidence(request.evidence ?? []);
  if (request.kept) evidence.push(...(await keptFor(repository, request.kept, (text) => warnings.push(text))));
  const ends = { target, mergeBase: base, head, headName: request.staged ? 'the index' : revision };
  const pullRequest: PullRequest = {
    ...sidesInGit(repository, branchHistory(repository), ends),
    settings,
    author: request.author,
    // What is staged has no author yet.
    ownCommits: async () => (request.staged ? [] : ownCommits(repository, commit, target.commit)),
    evidence,
    intent: request.intent,
    tested: request.tested === undefined ? undefined : await readResults(resolve(request.cwd ?? '.', request.tested)),
  };
  const decided = await decideGate(pullRequest, { hasher: nodeHasher, ...options });
  const verification = await withBaseInHints(decided, repository, target);
  if (verification.outcome !== 'consistent') warnings.push(...unused);
  warnings.push(...(await foreseeTrialMerge(verification, pullRequest)));
  return { verification, site: settings.site, warnings };
}

/**
 * Decides whether a pull request has a PASS that covers it, from Git's objects and the target branch's settings. It
 * runs nothing from the pull request.
 *
 * @example
 * ```ts
 * import { exitCodeOf } from 'agentops-evidence';
 * import { gatePullRequest } from 'agentops-evidence/node';
 *
 * const { verification } = await gatePullRequest({ base: 'origin/main' });
 * process.exitCode = exitCodeOf(verification);
 * ```
 */
export async function gatePullRequest(
  request: PullRequestOptions = {},
  options: RunOptions = {},
): Promise<PullRequestResult> {
  refuseUnknownKeys(request, KEYS, options);
  if (request.staged && request.head !== undefined)
    throw invalidRequest('The head is either a revision or the index.', 'Give only one.');
  return withRepository(request.cwd ?? process.cwd(), (repository) => gateIn(repository, request, options));
}
