// Opens the change that is in a project: what it is compared with, what it is judged by, and its files as they move.
// `validate`, `run`, the preview, `waive` and `status` all start here, so that they see the same change.
import { remember } from '../../lib/collections.ts';
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import { SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { EvidenceError, invalidRequest } from '../../lib/errors.ts';
import { isSameEntry, type Difference } from '../../lib/policy/change.ts';
import { setUpAmong } from '../../lib/policy/set-up.ts';
import { folderSource } from '../change/folder-source.ts';
import { gitSource } from '../change/git-source.ts';
import { outlineOf } from '../change/outline.ts';
import { digestOfDifferences, type Snapshot } from '../change/snapshot.ts';
import { subjectOf, type FileChange } from '../change/subject.ts';
import { storedVerdicts } from '../journal/stored-verdicts.ts';
import { unfinishedRuns, type EarlierRun } from '../journal/unfinished-runs.ts';
import { usersSettings } from '../journal/users-settings.ts';
import type { CommandContext, ReadingContext } from '../project/context.ts';
import type { GivenIntent } from '../project/intent-file.ts';
import { pathInProject, settingPath } from '../project/project.ts';
import type { ChosenSettings } from '../project/settings.ts';
import { outFileOf } from './context.ts';
import type { WorkflowRequest } from './request.ts';

export interface ChangeRequest extends Pick<WorkflowRequest, 'base' | 'baseManifest' | 'out'> {
  /** A file of results, which is no part of the change. */
  tested?: string;
  /** Without Git and without `baseManifest`: gives the folder as it was before the change. */
  findBase?: (settings: Settings, earlierRun?: EarlierRun) => Promise<Manifest>;
}

/** `status` opens the change once for each intent. Those that have the same base share what was read. */
export const newSharedReads = (context: ReadingContext) => ({
  stored: storedVerdicts(context),
  unfinished: unfinishedRuns(context),
  settings: new Map<string, ReturnType<typeof usersSettings>>(),
  files: new Map<string, ReturnType<typeof readFiles>>(),
});

async function readFiles(context: ReadingContext, { settings, target }: ChosenSettings, base?: Manifest) {
  const { repository, top } = context.project;
  if (repository && base)
    throw invalidRequest(
      '--base-manifest is for a folder that is not in Git.',
      'Leave it out. --base names the target branch.',
    );
  const capture =
    repository && target ? gitSource(context, repository, target) : base && folderSource(top, base, settings.exclude);
  if (capture) return { capture, start: await capture() };
  const hint =
    'Give --base-manifest, made before the change with `ao-evidence manifest --root . --include . --exclude .git`.';
  throw new EvidenceError('manifest.base', 'This folder is not in Git, so what has changed is not known.', { hint });
}

export async function openChange<Context extends ReadingContext>(
  context: Context,
  given: GivenIntent,
  request: ChangeRequest,
  shared = newSharedReads(context),
) {
  const { project, warn } = context;
  const { stored, unfinished } = shared;
  const { intent, intentFile } = given;
  const journal = stored.journalOf(intent.digest);
  const earlierRun = unfinished.earlierThan(journal, intentFile);
  const key = JSON.stringify([request.base, earlierRun?.intent, earlierRun?.isSameIntent, earlierRun?.isSameWork]);
  const chosen = await remember(shared.settings, key, () => usersSettings(context, request.base, earlierRun));
  const { settings, target, validators } = chosen;
  if (journal.notes('shares').some(({ isThisTheEdit }) => isThisTheEdit)) {
    warn(`${given.intentName} was given this text while an implementer ran. See that it still says what you want.`);
  }

  const baseManifest = request.baseManifest ?? (target ? undefined : await request.findBase?.(settings, earlierRun));
  const baseKey = target?.commit ?? baseManifest?.canonical_manifest_digest ?? '';
  const { capture, start } = await remember(shared.files, baseKey, () => readFiles(context, chosen, baseManifest));
  const out = outFileOf(project, request.out);
  const inProject = (file?: string) => file && pathInProject(project, file);
  const ledger = settings.ledger && settingPath(project, settings.ledger);
  const ownPaths = {
    intent: inProject(intentFile),
    ledger: inProject(ledger),
    out: inProject(out),
    results: inProject(outFileOf(project, request.tested)),
  };
  const outline = (snapshot: Snapshot) => outlineOf(snapshot, settings, ownPaths);

  // What an implementer writes, then or later, is no part of the project's set-up.
  const found = await setUpAmong(start.differences, { read: start.read, entryAtHead: start.entry }, settings);
  const setUp = found.filter(({ path }) => !chosen.areSettingsEdited || path !== SETTINGS_FILE);
  const isSetUp = ({ path, after }: Difference) =>
    setUp.some((file) => file.path === path && isSameEntry(file.after, after));

  return {
    ...context,
    ...given,
    ...chosen,
    ...{ journal, stored, unfinished, earlierRun, baseManifest, out, ownPaths, isSetUp },

    /** The target's name as the user gave it. */
    baseName: request.base,
    /** The files as the command found them. */
    start,
    capture,
    /** Undefined if nothing has changed. */
    subjectIn: async (snapshot: Snapshot) =>
      subjectOf(snapshot, await outline(snapshot), { settings, intent, isSetUp, validators }),

    isUnchanged: async ({ snapshot, fingerprint }: FileChange) => {
      try {
        if (digestOfDifferences(await snapshot.rescan()) === digestOfDifferences(snapshot.differences)) return true;
        // What differs may be no part of the change.
        return digestOfDifferences((await outline(await capture())).differences) === fingerprint;
      } catch (error) {
        // The files could be read before, so they are not as they were.
        if (error instanceof EvidenceError) return false;
        throw error;
      }
    },
  };
}

/** One intent's change in a project, with the command that works on it. */
export type OpenChange<Context extends ReadingContext = CommandContext> = Awaited<
  ReturnType<typeof openChange<Context>>
>;

/** The change as the command found it. It throws if there is none. */
export async function requireSubject({ start, target, subjectIn }: OpenChange, verb: string): Promise<FileChange> {
  const subject = await subjectIn(start);
  if (subject) return subject;
  const but = start.differences.length > 0 ? ' but the intent’s own file or evidence' : '';
  const base = target ? `the base on ${target.name}` : 'the base manifest';
  const hint = 'Make the change first, have `ao-evidence run` make it, or name another target with --base.';
  throw new EvidenceError('change.empty', `Nothing${but} differs from ${base}, so there is no change to ${verb}.`, {
    hint,
  });
}
