// Holds one verdict among a pull request's evidence to the verifier's rules and the gate's.
import { checkEvidence } from '../checks/evidence.ts';
import { outcomeOf } from '../checks/outcome.ts';
import { checkPresence } from '../checks/verdict-selection.ts';
import { citedBases, citedIntentFile } from '../contracts/references.ts';
import { isPass, isWaiver } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { sealedVerdict, type Evidence, type VerdictEvidence } from '../discover/evidence.ts';
import { knownEvidence, type KnownFiles } from '../discover/known-evidence.ts';
import { holdsIntent } from '../encoding/byte-changes.ts';
import { readLoose, type VerdictFile } from '../inputs/load-files.ts';
import { pathsOf } from '../paths.ts';
import { describeEvidence, filesOf } from '../report/records.ts';
import type { VerdictRecord, Verification } from '../report/verification.ts';
import { isIn, isOk, withHint, type Check } from '../rules/check.ts';
import { RULES } from '../rules/table.ts';
import type { RunContext } from '../run-context.ts';
import { FolderTree } from '../sources/folder.ts';
import { memoryFolder } from '../sources/memory.ts';
import { isRegular, outlineChange, type Difference } from './change.ts';
import { beforeMerges, findCleanMerges, mergedWarning, type CleanMerge } from './clean-merge.ts';
import { checkGateBase } from './gate-base.ts';
import { checkGateChecks, checkGateTests, checkGateValidators, type CitedRuns } from './gate-facts.ts';
import { checkGateCoverage, checkGateHistory, checkGateScope } from './gate-rules.ts';
import { checkSignersAreSet, targetsSigners } from './gate-settings.ts';
import { asWaiverCheck, checkWaiverLapse, targetsWaivers } from './gate-waiver.ts';
import { judgedBase, type PullRequest } from './pull-request.ts';

/** What is the same for each verdict that is tried. */
export interface GateInput {
  request: PullRequest;
  known: KnownFiles;
  /** The pull request's differences, bundles aside. */
  differences: readonly Difference[];
  /** The results of `gate.settings`, which no verdict changes. */
  settingsChecks: readonly Check[];
  context: RunContext;
}

export const NOTHING_READ = {
  asides: [],
  warnings: [],
  inputs: [],
  verdicts: [],
  manifests: [],
  otherManifests: [],
  ledgers: [],
  subjectCandidates: [],
  files: [],
};

/** The intent's own file is left out only while it holds the intent. */
async function changesToJudge(each: VerdictEvidence, verdict: Verdict, { differences, request }: GateInput) {
  const intent = each.intent.found?.content?.bytes;
  const cited = citedIntentFile(verdict);
  const { path, after } = differences.find((difference) => difference.path === cited) ?? {};
  const isIntent = intent && path && isRegular(after) && holdsIntent(await request.read(after, path), intent);
  return outlineChange(differences, request.settings, isIntent ? path : undefined).needingVerdict;
}

async function checkPolicy(
  evidence: Evidence,
  record: VerdictRecord | undefined,
  merges: CleanMerge[],
  input: GateInput,
) {
  const { request, context } = input;
  const selected = evidence.verdicts.find((each) => each.selected);
  const verdict = selected && sealedVerdict(selected);
  if (!selected || !verdict || !(isPass(verdict) || isWaiver(verdict))) return [];
  const changes = await changesToJudge(selected, verdict, input);
  const manifest = selected.manifest.found?.file.reading.manifest;
  const base = selected.manifest.found?.base.found?.reading.manifest;
  const judged = { verdict, manifest, base, changes, merges };
  const forBoth = [
    ...(manifest ? await checkGateCoverage(verdict, manifest, changes, request, evidence.verdicts) : []),
    ...(await checkGateBase(judged, request, context)),
    ...input.settingsChecks,
  ];
  if (isWaiver(verdict)) return [...(manifest ? await checkWaiverLapse(verdict, manifest, request) : []), ...forBoth];

  const intent = selected.intent.found?.content?.parsed;
  const basePaths = async () => {
    const { target, mergeBase } = request.commits;
    return request.pathsAt((await judgedBase(verdict, request, target)) ?? mergeBase);
  };
  const { settings } = request;
  const runs: CitedRuns = { settings, changes, cited: selected.cited, facts: record?.facts, intent, basePaths };
  return [
    ...forBoth,
    ...(await checkGateScope(intent, changes, request)),
    ...(await checkGateChecks(runs)),
    ...(await checkGateTests(runs)),
    ...checkGateValidators(runs),
    ...checkGateHistory(judged, evidence.verdicts),
    ...checkSignersAreSet(request),
  ];
}

const ownHint = ({ hint }: Check) => (hint?.includes('`ao-evidence validate') ? hint : undefined);

/** In a pull request nobody can supply other files, so whatever differs needs a new verdict. */
const withGateHint = (check: Check) =>
  withHint(
    isIn(check, 'subject') && !isOk(check) ? { ...check, hint: ownHint(check) ?? RULES['gate.base'].hint } : check,
  );

async function mergesFor(verdict: Verdict | undefined, { known, request, context }: GateInput): Promise<CleanMerge[]> {
  const manifest = verdict && known.index.manifests.get(verdict.subject_manifest_digest)?.reading.manifest;
  return manifest && isPass(verdict) ? findCleanMerges(verdict, manifest, request, context.hasher) : [];
}

export async function judgeVerdict(file: VerdictFile, input: GateInput): Promise<Verification> {
  const { request, known, differences, context } = input;
  const verdict = file.reading.digest ? file.reading.verdict : undefined;
  const waivers = verdict && isWaiver(verdict) ? await targetsWaivers(request) : undefined;
  const signers = waivers ? waivers.keys : await targetsSigners(request);
  const intent = request.intent && !waivers ? await readLoose(request.intent, context) : undefined;
  const merges = await mergesFor(verdict, input);
  const subject = { tree: new FolderTree(beforeMerges(request.head, merges, 'judged')), top: '' };

  const evidence = await knownEvidence(known, { selected: file, subject, intent }, context);
  const changed = pathsOf(differences);
  const results = await checkEvidence(evidence, { changed, signers, now: request.now }, context);
  const described = { ...NOTHING_READ, ...describeEvidence(evidence, results), files: filesOf(evidence) };
  const record = described.verdicts.find((each) => each.selected);
  const checks = [
    checkPresence(evidence.verdicts, false),
    ...(waivers?.refusal ? [waivers.refusal] : []),
    ...(waivers ? results.checks.map(asWaiverCheck) : results.checks),
    ...(await checkPolicy(evidence, record, merges, input)),
  ].map(withGateHint);
  const warnings = [...described.warnings, ...mergedWarning(merges)];
  // After a squash or a rebase no commit has a merged file as it was judged, and a review needs that for its diff.
  const judged = memoryFolder(
    'the judged files',
    merges.map(({ path, judged: content }) => ({ path, content })),
  );
  const places = { others: [{ tree: new FolderTree(judged), top: '' }] };
  const base = verdict && ((await judgedBase(verdict, request, request.commits.target)) ?? citedBases(verdict)[0]);
  const testedOn = base === request.commits.mergeBase ? undefined : base;
  return { ...described, testedOn, places, warnings, outcome: outcomeOf(checks, true), checks };
}
