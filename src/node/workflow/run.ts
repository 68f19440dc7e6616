import { join } from 'node:path';
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import type { Settings } from '../../lib/contracts/settings.ts';
import { INTENT_FOLDER } from '../../lib/contracts/store-layout.ts';
import type { RunCallbacks } from '../../lib/loop/callbacks.ts';
import type { FixedIntent } from '../../lib/loop/fixed-intent.ts';
import { History } from '../../lib/loop/history.ts';
import { planTask } from '../../lib/loop/plan.ts';
import { runLoop } from '../../lib/loop/run.ts';
import type { Difference } from '../../lib/policy/change.ts';
import type { Agents } from '../agents/agents.ts';
import { folderManifest } from '../change/folder-source.ts';
import type { FileChange } from '../change/subject.ts';
import { hasCleanCheckout } from '../checks/programs.ts';
import { writeNew } from '../init/init.ts';
import { findGivenTests } from '../journal/given-tests.ts';
import { Journal } from '../journal/journal.ts';
import type { EarlierRun } from '../journal/unfinished-runs.ts';
import type { CommandContext } from '../project/context.ts';
import type { GivenIntent } from '../project/intent-file.ts';
import { settingPath } from '../project/project.ts';
import { StoreReader } from '../store/reader.ts';
import { loopCallbacks, requireChecks, startWork } from './callbacks.ts';
import { conclude, resultOf } from './conclude.ts';
import { withCommandContext } from './context.ts';
import { namedIntent, openWithIntent } from './find-intent.ts';
import { watchImplementer } from './implementer-watch.ts';
import { withSigning } from './listed-key.ts';
import { openChange, type OpenChange } from './open-change.ts';
import type { WorkflowRequest, WorkflowResult } from './request.ts';
import { snapshotIntent } from '../create/snapshot-intent.ts';
import { bundlesApart } from '../change/outline.ts';
import { importBundles } from './bundles.ts';

export interface RunRequest extends WorkflowRequest {
  /** In place of the settings' `repair_rounds`. */
  repairRounds?: number;
  /** Is shown a planner's proposal, and resolves to whether to run it. Without it, none is accepted. */
  acceptPlan?: (proposal: string, signal: AbortSignal) => boolean | Promise<boolean>;
}

/** Without Git the base is the folder at the run's start. A run that goes on, or whose PASS still holds, keeps it. */
async function openForRun(context: CommandContext, given: GivenIntent, request: RunRequest): Promise<OpenChange> {
  const { project, storeFolder, warn } = context;
  const journal = new Journal(project, storeFolder, given.intent.digest);
  async function goesOn(baseManifest: Manifest) {
    const { lastVerdict, lastAttempt } = new History(await journal.events(warn));
    if (lastVerdict?.verdict.verdict !== 'PASS') return Boolean(lastAttempt ?? lastVerdict);
    const { subjectIn, start } = await openChange(context, given, { ...request, baseManifest });
    return (await subjectIn(start))?.fingerprint === lastVerdict.files;
  }
  async function findBase({ exclude }: Settings, earlierRun?: EarlierRun) {
    const unfinishedBase = earlierRun?.isSameWork ? earlierRun.user.base : undefined;
    const digest = unfinishedBase ?? journal.notes('opened').at(-1)?.baseManifest;
    const kept = digest === undefined ? undefined : await new StoreReader(storeFolder).readManifest(digest);
    return kept && (unfinishedBase || (await goesOn(kept))) ? kept : folderManifest(project.top, exclude);
  }
  const change = await openChange(context, given, { ...request, findBase });
  await requireChecks(change);
  return change;
}

const ROLES = ['implement', 'validate', 'helper'] as const;

function runCallbacks(change: OpenChange, agents: Agents, givenTests?: Difference[]): RunCallbacks<FileChange> {
  const { project, settings, warn } = change;
  const callbacks = loopCallbacks(change, agents, givenTests);
  const watch = givenTests && watchImplementer(change, givenTests, agents.uncommittedJudgeFiles);
  const unused = [change.start];
  return {
    ...callbacks,
    launch(launch) {
      const start = () => callbacks.launch(launch);
      return watch && launch.role === 'implement' ? watch.launch(start) : start();
    },
    async capture() {
      const snapshot = unused.pop() ?? (await change.capture());
      const subject = await change.subjectIn(snapshot);
      await watch?.recordEdits(snapshot);
      await importBundles(change, (await bundlesApart(snapshot)).added);
      // What `init` wrote is no work on the intent.
      return subject?.outline.differences.every(change.isSetUp) ? undefined : subject;
    },
    async authorBrief(intent) {
      if (!settings.memory) return {};
      const { recallFor } = await import('../memory/recall.ts');
      const { pages, warnings } = await recallFor(
        settingPath(project, settings.memory),
        new TextDecoder().decode(intent.bytes),
      );
      warnings.forEach(warn);
      return pages.length > 0 ? { memory: pages } : {};
    },
  };
}

/** Resolves to a proposal that the user has accepted, or to the result of a run that stops here. */
async function plan(change: OpenChange, { repairRounds = change.settings.repair_rounds, acceptPlan }: RunRequest) {
  const { store, signal } = change;
  let proposalFile: string | undefined;
  async function accept({ bytes }: FixedIntent) {
    proposalFile = (await snapshotIntent({ store, intent: bytes })).path;
    return (await acceptPlan?.(new TextDecoder().decode(bytes), signal)) ?? false;
  }
  const { agents, options } = await startWork(change, [...ROLES, 'plan'], repairRounds);
  const planned = await planTask(options, { ...runCallbacks(change, agents), accept });
  return 'status' in planned ? { ...resultOf(change, planned), proposalFile } : planned;
}

/**
 * Writes an accepted proposal where later commands look for an intent. Where the request's own file is in the change,
 * that stays the intent's file, since a second one would be outside the write scope.
 */
function saveProposal({ project, start, ownPaths }: OpenChange, { digest, bytes }: FixedIntent) {
  if (!project.repository || start.differences.some(({ path }) => path === ownPaths.intent)) return undefined;
  const file = join(project.top, INTENT_FOLDER, `plan-${digest.slice(0, 8)}.md`);
  writeNew(file, bytes);
  return file;
}

async function implement(change: OpenChange, request: RunRequest) {
  const { project, store, settings, start, earlierRun } = change;
  const { repairRounds = settings.repair_rounds } = request;
  const { agents, options } = await startWork(change, ROLES, repairRounds);
  // Of a run with no record of its start, nobody can say which edits to the tests are the user's.
  const isAuthorKnown = earlierRun?.isSameWork || !new History(options.history).isUnderWay;
  const hasGivenTests = isAuthorKnown && hasCleanCheckout(project, settings);
  const givenTests = hasGivenTests ? await findGivenTests(store, start, settings, earlierRun) : [];
  const outcome = await runLoop({ ...options, repairRounds }, runCallbacks(change, agents, givenTests));
  return conclude(change, outcome, request);
}

/**
 * Does what `ao-evidence run` does: has an agent make the change, then checks, judges and repairs it within the
 * intent's allowance. A later call goes on from where this one stopped.
 *
 * @example
 * ```ts
 * import { runProject } from 'agentops-evidence/node';
 *
 * const { status, stopReason, roundsUsed } = await runProject({ intent: 'intent.md', repairRounds: 3 });
 * ```
 */
export function runProject(request: RunRequest): Promise<WorkflowResult> {
  return withCommandContext(request, async (context) => {
    const given = (await namedIntent(context, request)) ?? (await openWithIntent(context, request));
    const open = async (intent: FixedIntent, intentFile = given.intentFile) =>
      withSigning(await openForRun(context, { intent, intentName: given.intentName, intentFile }, request), request);
    const change = await open(given.intent);
    if (given.intent.criteria.length > 0) return implement(change, request);
    const planned = await plan(change, request);
    return 'status' in planned ? planned : implement(await open(planned, saveProposal(change, planned)), request);
  });
}
