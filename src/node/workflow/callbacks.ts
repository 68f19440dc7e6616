// Gives the loop a project: processes for its agents and checks, and a store for its memory.
import type { AgentKey } from '../../lib/contracts/settings-schema.ts';
import { isPass } from '../../lib/contracts/standing.ts';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { filesWithVerdict, intentFile, manifestFile, receiptFile } from '../../lib/create/stored-files.ts';
import type { AgentLaunch, StoredEvidence, ValidateCallbacks } from '../../lib/loop/callbacks.ts';
import type { LoopEvent } from '../../lib/loop/events.ts';
import { pathsOf } from '../../lib/paths.ts';
import type { Difference } from '../../lib/policy/change.ts';
import { someQuoted } from '../../lib/wording.ts';
import { prepareAgents, type AgentContext, type Agents } from '../agents/agents.ts';
import { bundlesApart } from '../change/outline.ts';
import { measureFiles, skippedChecks, type FileChange } from '../change/subject.ts';
import { checkoutTopOf } from '../checks/checkout-location.ts';
import { cleanCheckout } from '../checks/clean-checkout.ts';
import { runInPlace } from '../checks/logged.ts';
import { hasCleanCheckout, requireCheckPrograms, requireSetup } from '../checks/programs.ts';
import { withChangeTimes } from '../disk/change-times.ts';
import { restoreGivenTests } from '../journal/given-tests.ts';
import { judgeEditsIn } from '../journal/judge-edits.ts';
import { settingPath } from '../project/project.ts';
import { importBundles } from './bundles.ts';
import { earlierVerdicts } from './earlier-verdicts.ts';
import { warnOfOldCopy } from './gate-warnings.ts';
import type { OpenChange } from './open-change.ts';
import { withdrawPasses } from './withdraw.ts';

async function storeEvidence(
  change: OpenChange,
  { verdict, receipts, facts, task, subject }: StoredEvidence<FileChange>,
) {
  const records = await Promise.all([...receipts, facts ?? []].flat().map((each) => receiptFile(storedBytes(each))));
  const parts = [
    await intentFile(task.bytes),
    ...[subject.baseManifest, subject.manifest].map(manifestFile),
    ...records,
  ];
  for (const file of filesWithVerdict(verdict, subject.manifest, parts)) await change.store.put(file);
  if (!isPass(verdict)) await withdrawPasses(change, subject, verdict);
}

export async function addToOwnLedger({ project, settings, warn }: OpenChange, verdict: Verdict) {
  if (!settings.ledger) return;
  const { recordVerdict } = await import('../ledger/file.ts');
  (await recordVerdict(settingPath(project, settings.ledger), verdict)).warnings.forEach(warn);
}

async function record(change: OpenChange, event: LoopEvent) {
  const { journal, store, observer, unfinished } = change;
  await journal.add(store, event);
  if (event.type !== 'judged') return;
  observer?.verdict?.(event.verdict, event.round);
  if (isPass(event.verdict)) unfinished.replace(journal, change.intentFile);
  await addToOwnLedger(change, event.verdict);
}

/** A validator works among the user's own files, so it must not write the change even to put it back. */
async function launchGuarded({ project, settings }: OpenChange, agents: Agents, launch: AgentLaunch<FileChange>) {
  const { subject, role } = launch;
  // The implementer is asked to run the checks, so it needs their commands before any has run.
  const needsCommands = role === 'implement' && launch.brief.checks.length === 0;
  const checks = needsCommands ? settings.checks.map(({ id, run }) => ({ id, command: run })) : launch.brief.checks;
  const start = () =>
    agents.launch(
      { ...launch, brief: { ...launch.brief, checks } },
      {
        writeDiff: subject && ((file) => subject.patch.write(file)),
        checkCommands: settings.checks.map(({ run }) => run),
        copies: [checkoutTopOf(project)],
      },
    );
  if (role !== 'validate' || !subject) return start();
  agents.refuseOwnJudge(subject.changedPaths);
  const { result, touched } = await withChangeTimes(project.top, subject.changedPaths, start);
  const failure = `wrote ${someQuoted(touched)}, or something else did while it ran.`;
  return touched.length > 0 ? { failure, agent: result.agent } : result;
}

/** Notes for `status` and for later commands that work on the intent has begun. `repairRounds` is given by `run`. */
async function noteOpening(change: OpenChange, repairRounds?: number) {
  const { store, intent, baseManifest } = change;
  await store.put(await intentFile(intent.bytes));
  if (baseManifest) await store.put(manifestFile(baseManifest));
  await change.journal.add(store, {
    type: 'opened',
    command: repairRounds === undefined ? 'validate' : 'run',
    intentFile: change.intentFile,
    target: change.baseName,
    branch: change.branch,
    baseManifest: baseManifest?.canonical_manifest_digest,
    repairRounds: repairRounds ?? change.settings.repair_rounds,
  });
}

/** Throws if the checks could not be run here. */
export async function requireChecks(change: OpenChange) {
  await requireSetup(change.project, change.settings);
  requireCheckPrograms(change, change.settings);
}

/** Throws if an agent that the work needs is missing. Otherwise it notes that the work has begun. */
export async function startWork(change: OpenChange & AgentContext, roles: readonly AgentKey[], repairRounds?: number) {
  const { intent, journal, signal, start, warn } = change;
  const agents = await prepareAgents(change, roles);
  await warnOfOldCopy(change);
  agents.refuseOwnJudge(pathsOf(start.differences));
  judgeEditsIn(change).refuse(agents.uncommittedJudgeFiles);
  await noteOpening(change, repairRounds);
  await importBundles(change, (await bundlesApart(start)).added);
  const { hasSecondValidator } = agents;
  return { agents, options: { task: intent, history: await journal.events(warn), hasSecondValidator, signal } };
}

/** What testing needs. `givenTests` are for a run: the user's own edits to the tests, from before its first launch. */
export function testCallbacks(change: OpenChange, givenTests: readonly Difference[] = [], round = () => 0) {
  const { project, store, settings } = change;
  const given = ({ snapshot }: FileChange) => restoreGivenTests(store, snapshot, givenTests);
  const checkoutOptions = { setup: settings.setup || [], givenTests: given, round };
  return {
    isUnchanged: change.isUnchanged,
    runCheck: (check, { changedPaths }) => runInPlace(change, check, changedPaths, round()),
    checkout: hasCleanCheckout(project, settings) ? cleanCheckout(change, checkoutOptions) : undefined,
    measure: async (subject) => ({
      files: await measureFiles(subject, settings),
      given_tests: pathsOf(await given(subject)),
      skipped_checks: await skippedChecks(subject, settings),
      judge_files_changed: [],
    }),
  } satisfies Partial<ValidateCallbacks<FileChange>>;
}

export function loopCallbacks(change: OpenChange, agents: Agents, givenTests?: readonly Difference[]) {
  let round = 0;
  const testing = testCallbacks(change, givenTests, () => round);
  return {
    ...testing,
    measure: async (subject) => ({
      ...(await testing.measure(subject)),
      judge_files_changed: await agents.judgeFilesEditedBy(subject.outline.differences),
    }),
    launch(launch) {
      round = launch.round;
      return launchGuarded(change, agents, launch);
    },
    lookUp: ({ snapshot }, path) => snapshot.lookUp(path),
    addedText: ({ patch }) => patch.addedText(),
    earlierVerdicts: (subject) => earlierVerdicts(change, subject),
    store: (evidence) => storeEvidence(change, evidence),
    record: (event) => record(change, event),
    recordedElsewhere: () => change.journal.takeNewLaunches(),
  } satisfies ValidateCallbacks<FileChange>;
}
