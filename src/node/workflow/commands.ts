// `validate` and `run` on a project: the loop, with processes for its agents and checks and a store for its memory.
import { resolve } from 'node:path';
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import type { Role } from '../../lib/contracts/settings-schema.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { manifestFile } from '../../lib/create/stored-files.ts';
import { EvidenceError } from '../../lib/errors.ts';
import type { RunCallbacks } from '../../lib/loop/callbacks.ts';
import { History } from '../../lib/loop/history.ts';
import { planTask } from '../../lib/loop/plan.ts';
import { runLoop } from '../../lib/loop/run.ts';
import { requireCriteria, type Task } from '../../lib/loop/task.ts';
import { validateSubject } from '../../lib/loop/validate.ts';
import { conclude } from './conclude.ts';
import { changeRulesFor, ProjectFiles, storedManifest } from './files.ts';
import { pathInProject, settingPath } from './project.ts';
import { Records } from './records.ts';
import type { WorkflowRequest, WorkflowResult } from './request.ts';
import { withSession, type Session } from './session.ts';
import { folderManifest, sourceFor } from './snapshot.ts';
import { isSetUp, type FileChange } from './subject.ts';

export interface ValidateRequest extends WorkflowRequest {
  /** Asks even if a validator has failed these files. */
  again?: boolean;
}

export interface RunRequest extends WorkflowRequest {
  /** In place of the settings' `repair_rounds`. */
  repairRounds?: number;
  /** Is shown a planner's proposal, and resolves to whether to run it. Without it, none is accepted. */
  acceptPlan?: (proposal: string, signal: AbortSignal) => boolean | Promise<boolean>;
}

async function withFiles<Result>(
  session: Session,
  base: Manifest | undefined,
  use: (files: ProjectFiles) => Promise<Result>,
) {
  const { project, rules, scratch, intent, request } = session;
  const source = sourceFor(project, rules, scratch, base);
  if (!source) {
    const hint = 'Give --base-manifest, made before the change with `ao-evidence manifest --root . --include .`.';
    throw new EvidenceError('manifest.base', 'This folder is not in Git, so what has changed is not known.', { hint });
  }
  try {
    const start = await source.capture();
    session.programs.refuseOwnJudge(start);
    const outPath = request.out === undefined ? undefined : pathInProject(project, resolve(project.cwd, request.out));
    const changeRules = { ...changeRulesFor(project, rules, start, intent.file), outPath };
    return await use(new ProjectFiles(source, start, changeRules));
  } finally {
    await source.close();
  }
}

async function noteOpening(session: Session, records: Records, task: Task, base?: Manifest, repairRounds?: number) {
  const { store, intent, request, rules } = session;
  await store.put({ path: storePath('intent', task.digest), content: task.bytes });
  if (base) await store.put(manifestFile(base));
  await records.journal.add(store, {
    type: 'opened',
    command: repairRounds === undefined ? 'validate' : 'run',
    intentFile: intent.file,
    target: request.base,
    baseManifest: base?.canonical_manifest_digest,
    repairRounds: repairRounds ?? rules.settings.repair_rounds,
  });
}

/**
 * Does what `ao-evidence validate` does: judges the change that is in the project now, stores the verdict, and writes a
 * bundle for a PASS. It rejects, with nothing launched, where the command exits 2.
 *
 * @example
 * ```ts
 * import { validateProject } from 'agentops-evidence/node';
 *
 * const { status, bundle } = await validateProject({ intent: 'intent.md', base: 'main' });
 * console.log(status, bundle?.file);
 * ```
 */
export function validateProject(request: ValidateRequest): Promise<WorkflowResult> {
  return withSession(request, async (session) => {
    const { intent, programs, rules, signal } = session;
    const { task } = intent;
    requireCriteria(task, intent.name);
    await programs.prepare(['validate']);
    return withFiles(session, request.baseManifest, async (files) => {
      const subject = await files.capture(task);
      if (!subject) {
        const but = files.start.differences.length > 0 ? ' but the intent’s own file or evidence' : '';
        const message = `Nothing${but} differs from ${rules.target ? `the base on ${rules.target.name}` : 'the base manifest'}, so there is no change to judge.`;
        const hint = 'Make the change first, have `ao-evidence run` make it, or name another target with --base.';
        throw new EvidenceError('change.empty', message, { hint });
      }
      const records = new Records(session, task);
      const history = await records.history(files);
      await noteOpening(session, records, task, request.baseManifest);
      const outcome = await validateSubject(
        { task, subject, history, signal, again: request.again },
        records.callbacks(files),
      );
      return conclude(session, { records, files, task }, outcome);
    });
  });
}

/** Without Git the base is the folder at the run's start. A run that goes on, or whose PASS still holds, keeps it. */
async function folderBase(session: Session, records: Records): Promise<Manifest | undefined> {
  const { project, rules, store, request, intent, warn } = session;
  if (project.repository || request.baseManifest) return request.baseManifest;
  const history = new History(await records.journal.events(warn));
  const kept = await storedManifest(store.root, records.journal.notes('opened').at(-1)?.baseManifest);
  const last = history.lastVerdict;
  const isOngoing = last?.verdict.verdict === 'PASS' ? undefined : (history.lastAttempt ?? last) !== undefined;
  const stillHolds = () =>
    withFiles(session, kept, async (files) => (await files.capture(intent.task))?.files === last?.files);
  return kept && (isOngoing ?? (await stillHolds())) ? kept : folderManifest(project.top, rules.settings.exclude);
}

function runCallbacks(session: Session, records: Records, files: ProjectFiles): RunCallbacks<FileChange> {
  const { project, rules, warn } = session;
  const { memory } = rules.settings;
  return {
    ...records.callbacks(files),
    async capture(task) {
      const subject = await files.capture(task);
      // What `init` wrote is no work on the intent.
      return subject?.outline.differences.every((difference) => isSetUp(files.rules, difference)) ? undefined : subject;
    },
    async authorBrief(task) {
      if (!memory) return {};
      const { recallFor } = await import('../memory/recall.ts');
      const { pages, warnings } = await recallFor(settingPath(project, memory), new TextDecoder().decode(task.bytes));
      warnings.forEach(warn);
      return pages.length > 0 ? { memory: pages } : {};
    },
  };
}

async function planFor(session: Session, request: RunRequest, repairRounds: number): Promise<Task | WorkflowResult> {
  const { intent, store, signal, warn } = session;
  const { task } = intent;
  if (task.criteria.length > 0) return task;
  const records = new Records(session, task);
  const base = await folderBase(session, records);
  return withFiles(session, base, async (files) => {
    let proposalFile: string | undefined;
    const accept = async ({ digest, bytes }: Task) => {
      await store.put({ path: storePath('intent', digest), content: bytes });
      proposalFile = store.locate(storePath('intent', digest));
      return (await request.acceptPlan?.(new TextDecoder().decode(bytes), signal)) ?? false;
    };
    await noteOpening(session, records, task, base, repairRounds);
    const history = await records.journal.events(warn);
    const planned = await planTask({ task, history, signal }, { ...runCallbacks(session, records, files), accept });
    return 'status' in planned
      ? { ...(await conclude(session, { records, files, task }, planned)), proposalFile }
      : planned;
  });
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
  return withSession(request, async (session) => {
    const { intent, programs, rules, signal } = session;
    const repairRounds = request.repairRounds ?? rules.settings.repair_rounds;
    const roles: Role[] = ['implement', 'validate', 'helper'];
    await programs.prepare(intent.task.criteria.length > 0 ? roles : [...roles, 'plan']);
    const task = await planFor(session, request, repairRounds);
    if ('status' in task) return task;

    const records = new Records(session, task);
    const base = await folderBase(session, records);
    return withFiles(session, base, async (files) => {
      const history = await records.history(files);
      await noteOpening(session, records, task, base, repairRounds);
      const outcome = await runLoop({ task, history, signal, repairRounds }, runCallbacks(session, records, files));
      return conclude(session, { records, files, task }, outcome);
    });
  });
}
