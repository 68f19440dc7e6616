// The target and the settings by which a change is judged, less whatever an implementer has done to them.
import { SETTINGS_FILE } from '../../lib/contracts/settings.ts';
import { validatorVersions } from '../agents/pinned-files.ts';
import { currentBranch, findCommit, resolveTarget, type Target } from '../git/revisions.ts';
import type { ReadingContext } from '../project/context.ts';
import type { Project } from '../project/project.ts';
import { chooseSettings, workingSettingsFile } from '../project/settings.ts';
import { isImplementersEdit, type EarlierRun } from './unfinished-runs.ts';

export function settingsNow(project: Project): string | undefined {
  const bytes = workingSettingsFile(project);
  return bytes && Buffer.from(bytes).toString('base64');
}

/** An implementer moves the target by a commit on it or a push to it. The run then keeps the commit that it began with. */
async function keptTarget({ repository }: Project, target: Target | undefined, branch: string, earlier?: EarlierRun) {
  const kept = earlier?.user.target;
  if (!repository || !target || kept?.name !== target.name || kept.commit === target.commit) return undefined;
  const isCheckedOut = [branch, `heads/${branch}`, `refs/heads/${branch}`].includes(target.name);
  const isKept =
    earlier &&
    ((earlier.isSameIntent && isCheckedOut) ||
      isImplementersEdit(earlier, (state) => state.target?.commit, target.commit, earlier.isSameWork));
  return isKept && (await findCommit(repository, kept.commit))
    ? { ...kept, earliestBase: earlier.user.base }
    : undefined;
}

/** `base` is the target's name, if the user gave one. */
export async function usersSettings({ project, warn }: ReadingContext, base?: string, earlier?: EarlierRun) {
  const { repository } = project;
  const [target, branch = ''] = repository
    ? await Promise.all([resolveTarget(repository, base), currentBranch(repository)])
    : [];
  const kept = await keptTarget(project, target, branch, earlier);
  if (kept && target) {
    warn(
      `${target.name} has moved since an unfinished run began, so the base and the settings stay those of ${kept.commit.slice(0, 12)}. If the commits since are no part of this work, give --base ${target.commit.slice(0, 12)}.`,
    );
  }
  const now = settingsNow(project);
  const areSettingsEdited = earlier !== undefined && isImplementersEdit(earlier, (state) => state.settings, now);
  const settingsFile = areSettingsEdited ? earlier.user.settings : now;
  if (areSettingsEdited) {
    warn(
      `${SETTINGS_FILE} was edited while an implementer ran, and that edit is not used. If it is yours, make any further edit to the file.`,
    );
  }
  const bytes = settingsFile === undefined ? undefined : Buffer.from(settingsFile, 'base64');
  const chosen = await chooseSettings(project, kept ?? target, bytes, warn);
  return {
    ...chosen,
    validators: await validatorVersions(project, chosen),
    /** The branch that is checked out, or ''. */
    branch,
    /** The working copy's settings file as the user last had it, in Base64. */
    settingsFile,
    areSettingsEdited,
  };
}
