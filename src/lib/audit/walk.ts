// Holds each commit of a branch to the gate, and puts together the commits into which a rebase merge split one change.
import { remember } from '../collections.ts';
import { citedBases, citedIntentFile, citedSubmodules } from '../contracts/references.ts';
import { scopeOf } from '../contracts/scope.ts';
import { exemptMatcher, type Settings } from '../contracts/settings.ts';
import { isPass, isWaiver } from '../contracts/standing.ts';
import { isBundlePath } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { readKnownFiles, type NamedFiles } from '../discover/known-evidence.ts';
import { EvidenceError, hasCode } from '../errors.ts';
import { byPath, pathsOf } from '../paths.ts';
import { isSameEntry, separateBundles, type Difference } from '../policy/change.ts';
import { decideGate } from '../policy/gate.ts';
import { exitCodeOf } from '../report/exit-code.ts';
import type { Verification } from '../report/verification.ts';
import { RunContext, type RunOptions } from '../run-context.ts';
import type { Branch, Span } from './branch.ts';

interface Candidate {
  verdict: Verdict;
  /** The position of its cited base in the branch's line, or -1 if that is not one of the first parents. */
  base: number;
  /** The position of the commit that added its bundle. A run must include that one. */
  addedAt?: number;
  mayCover: (path: string) => boolean;
  /** The paths that its manifest lists, as one text. Undefined if the manifest is not at hand. */
  listed?: string;
  bundle: NamedFiles;
}

/** How many verdicts the gate is given where none can cover the change. They serve only to say why it is refused. */
const MOST_NEAR_MISSES = 5;

/** Whether the path is a bundle or the verdict's own intent, which a branch may commit before or after the work. */
const belongsWith = (verdict: Verdict, path: string) => isBundlePath(path) || path === citedIntentFile(verdict);

const mayCoverAll = ({ mayCover, verdict }: Candidate, paths: readonly string[]) =>
  paths.every((path) => mayCover(path) || belongsWith(verdict, path));

async function candidatesIn(files: NamedFiles, positions: ReadonlyMap<string, number>, context: RunContext) {
  const { index, verdicts } = await readKnownFiles([files], context);
  return verdicts.flatMap(({ reading: { verdict, digest } }): Candidate[] => {
    if (!verdict || !digest) return [];
    const manifest = index.manifests.get(verdict.subject_manifest_digest)?.reading.manifest;
    const submodules = pathsOf(citedSubmodules(verdict));
    const scope = manifest && scopeOf(manifest);
    const mayCover = (path: string) => !scope || scope.covers(path) || submodules.includes(path);
    const [base, listed] = [
      positions.get(citedBases(verdict)[0] ?? '') ?? -1,
      manifest && pathsOf(manifest.entries).join('\0'),
    ];
    return [{ verdict, base, mayCover, listed, bundle: files }];
  });
}

/** What the gate says of some commits, taken as one change. `bot` is the author whose exempt paths it needed. */
export type AuditedSpan = Span &
  (
    | { kind: 'covered'; verification: Verification; verdict: Verdict; bot?: string }
    | { kind: 'exempt'; verification: Verification; bot?: string }
    | { kind: 'refused'; verification: Verification }
    /** The settings or the keys of that day cannot be read. */
    | { kind: 'no-gate'; reason: string }
  );

function judgmentOf(span: Span, verification: Verification, bot?: string): AuditedSpan {
  if (exitCodeOf(verification) !== 0) return { ...span, kind: 'refused', verification };
  const verdict = verification.verdicts.find(({ selected }) => selected)?.verdict;
  return verdict
    ? { ...span, kind: 'covered', verification, verdict, bot }
    : { ...span, kind: 'exempt', verification, bot };
}

const isSettingsError = (error: unknown): error is EvidenceError =>
  hasCode(error, 'settings.invalid', 'signers.invalid');

/** Adds the differences of the commit that comes just before those in `net`. */
function addEarlier(net: Map<string, Difference>, earlier: readonly Difference[]) {
  for (const { path, before, after } of earlier) {
    const difference = { path, before, after: net.has(path) ? net.get(path)?.after : after };
    if (isSameEntry(before, difference.after)) net.delete(path);
    else net.set(path, difference);
  }
}

/** Each change from the branch's `start` on, oldest first. */
export async function judgeBranch(branch: Branch, options: RunOptions = {}): Promise<AuditedSpan[]> {
  const context = new RunContext(options);
  const positions = new Map(branch.line.map(({ id }, at) => [id, at]));
  /** By the position of their last commit. A longer run hides those that it takes in. */
  const judgments = new Map<number, AuditedSpan>();
  const given: Candidate[] = [];
  /** From the bundles that were added since the last merge commit. */
  let bundled: Candidate[] = [];
  const used = new Set<string>();
  const matchers = new Map<Settings, (path: string) => boolean>();
  const mayServe = ({ verdict }: Candidate) =>
    (isPass(verdict) || isWaiver(verdict)) && !used.has(verdict.artifact_digest);
  const hasOneParent = (at: number) => branch.line[at]?.parents.length === 1;

  async function judgeCommit(at: number): Promise<AuditedSpan> {
    const differences = await branch.differencesOf(at);
    const alone = await askGate({ first: at, last: at }, differences);
    if (!hasOneParent(at)) {
      bundled = [];
      return alone;
    }
    if (alone.kind === 'covered') return withIntentCommit(alone);

    const { added } = await separateBundles(differences, branch.read);
    for (const { path, files } of added) {
      const candidates = await candidatesIn({ name: path, files }, positions, context);
      bundled.push(...candidates.map((candidate) => ({ ...candidate, addedAt: at })));
    }
    if (alone.kind === 'exempt' && added.length === 0) return alone;
    const run = await shortestRun(at);
    if (run) return withIntentCommit(run);
    return alone.kind === 'exempt' ? alone : ((await withChangeBefore(at)) ?? alone);
  }

  /**
   * The given bundles that bear on a change. A file that most changes edit has thousands of verdicts, so this takes only
   * those that may cover the whole change, with every verdict that did not pass the same paths.
   */
  async function evidenceFor({ first }: Span, differences: readonly Difference[]): Promise<NamedFiles[]> {
    const paths = await needingVerdict(differences, first);
    const touching = given.filter(({ base, mayCover }) => base < first && paths.some(mayCover));
    const covering = touching.filter((each) => mayServe(each) && mayCoverAll(each, paths));
    const chosen = covering.length > 0 ? covering : touching.sort((a, b) => b.base - a.base).slice(0, MOST_NEAR_MISSES);
    const lists = new Set([undefined, ...chosen.map(({ listed }) => listed)]);
    const against = touching.filter(({ verdict, listed }) => !isPass(verdict) && lists.has(listed));
    return [...new Set([...chosen, ...against].map(({ bundle }) => bundle))];
  }

  async function askGate(span: Span, differences: readonly Difference[]): Promise<AuditedSpan> {
    const evidence = await evidenceFor(span, differences);
    try {
      const request = { ...(await branch.pullRequestFor(span, differences)), evidence };
      const verification = await decideGate(request, options);
      const { bots } = request.settings;
      const commits = bots && exitCodeOf(verification) !== 0 ? await request.ownCommits() : [];
      const bot = commits.find(({ isMerge }) => !isMerge)?.author;
      if (bot === undefined || !Object.hasOwn(bots ?? {}, bot)) return judgmentOf(span, verification);
      return judgmentOf(span, await decideGate({ ...request, author: bot }, options), bot);
    } catch (error) {
      if (isSettingsError(error)) return { ...span, kind: 'no-gate', reason: error.message };
      throw error;
    }
  }

  /** The paths among the differences that need a verdict, by the settings before that position. */
  async function needingVerdict(differences: Iterable<Difference>, position: number): Promise<string[]> {
    const settings = await branch.settingsAt(position - 1).catch((error: unknown) => {
      if (!isSettingsError(error)) throw error;
    });
    const isExempt = settings ? remember(matchers, settings, () => exemptMatcher(settings)) : () => false;
    return Array.from(differences, ({ path }) => path).filter((path) => !isExempt(path));
  }

  /** Ever longer runs that end at `last` and start after `base`. None splits a change, or holds a merge commit. */
  async function* runsEnding(last: number, base: number) {
    const net = new Map<string, Difference>();
    let first = last + 1;
    for (let at = last; at > base && hasOneParent(at); at--) {
      addEarlier(net, await branch.differencesOf(at));
      if (at === first - 1) first = at === last ? at : (judgments.get(at)?.first ?? at);
      if (at === first) yield { first, last, net };
    }
  }

  async function coveredRun({ net, ...span }: Span & { net: Map<string, Difference> }) {
    const judgment = await askGate(span, [...net.values()].sort(byPath));
    return judgment.kind === 'covered' ? judgment : undefined;
  }

  /** A verdict serves one change. Otherwise a push and its revert would vanish into the judged commit before them. */
  async function shortestRun(last: number) {
    const candidates = [...bundled, ...given].filter((each) => each.base < last && mayServe(each));
    const earliest = candidates.reduce((least, { base }) => Math.min(least, base), last);
    for await (const run of runsEnding(last, earliest)) {
      const { first, net } = run;
      const inReach = candidates.filter(({ base, addedAt = first }) => base < first && first <= addedAt);
      if (first === last || inReach.length === 0) continue;
      const paths = await needingVerdict(net.values(), first);
      const covered = inReach.some((each) => mayCoverAll(each, paths)) ? await coveredRun(run) : undefined;
      if (covered && !used.has(covered.verdict.artifact_digest)) return covered;
    }
    return undefined;
  }

  async function onlyBelongsWith(at: number, verdict: Verdict): Promise<boolean> {
    const paths = await needingVerdict(await branch.differencesOf(at), at);
    return paths.every((path) => belongsWith(verdict, path));
  }

  async function joined({ first, last }: Span) {
    for await (const run of runsEnding(last, first - 1)) if (run.first === first) return coveredRun(run);
    return undefined;
  }

  /** The nearest change before the position that is not exempt. */
  function changeBefore(position: number): AuditedSpan | undefined {
    let each = judgments.get(position - 1);
    while (each?.kind === 'exempt') each = judgments.get(each.first - 1);
    return each;
  }

  /** A commit that only signs a bundle, or adds the intent's file, belongs to the change that was judged just before. */
  async function withChangeBefore(at: number) {
    const before = changeBefore(at);
    if (before?.kind !== 'covered' || !(await onlyBelongsWith(at, before.verdict))) return undefined;
    return joined({ first: before.first, last: at });
  }

  /** A branch may commit its intent first. The gate passes the rest without that commit, which would be left unjudged. */
  async function withIntentCommit(change: AuditedSpan & { kind: 'covered' }): Promise<AuditedSpan> {
    const base = positions.get(citedBases(change.verdict)[0] ?? '') ?? -1;
    let longest = change;
    for (let each = changeBefore(change.first); each; each = changeBefore(each.first)) {
      if (each.kind !== 'refused' || each.first <= base || !(await onlyBelongsWith(each.first, change.verdict))) break;
      longest = (await joined({ first: each.first, last: change.last })) ?? longest;
    }
    return longest;
  }

  for (const files of branch.evidence) given.push(...(await candidatesIn(files, positions, context)));
  for (let at = branch.start; at < branch.line.length; at++) {
    const judgment = await judgeCommit(at);
    if (judgment.kind === 'covered') used.add(judgment.verdict.artifact_digest);
    judgments.set(at, judgment);
  }
  const changes: AuditedSpan[] = [];
  for (let each = judgments.get(branch.line.length - 1); each; each = judgments.get(each.first - 1)) changes.push(each);
  return changes.reverse();
}
