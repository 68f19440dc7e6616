// Finds a project's settings: those in the working copy, and those by which a change is judged.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings, SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { attempt, invalidSettings } from '../../lib/errors.ts';
import type { Target } from '../git/revisions.ts';
import { settingsAt } from '../git/settings.ts';
import { GitTree } from '../git/tree.ts';
import type { Warn } from '../observer.ts';
import { reading } from '../system-errors.ts';
import type { Project } from './project.ts';

export function workingSettingsFile({ top }: Project): Uint8Array | undefined {
  const file = join(top, SETTINGS_FILE);
  return reading('', file, () => (existsSync(file) ? readFileSync(file) : undefined));
}

export function workingSettings(project: Project): Settings | undefined {
  const bytes = workingSettingsFile(project);
  return bytes && readSettings(bytes);
}

export function requireSettings({ top }: Project, settings: Settings | undefined): Settings {
  if (settings) return settings;
  const hint = 'Write one with `ao-evidence init`.';
  throw invalidSettings(`There is no ${SETTINGS_FILE} in ${JSON.stringify(top)}.`, hint);
}

/** The settings by which a change is judged. */
export interface ChosenSettings {
  settings: Settings;
  /** Undefined in a plain folder. */
  target?: Target;
  targetTree?: GitTree;
  /** The target's files, if the settings were read from there. Otherwise they are the working copy's. */
  settingsTree?: GitTree;
}

/**
 * The target's settings, so that a change cannot weaken its own. The working copy's count where the target has none, and
 * so does its `setup`, so that the change which adds that line can be judged.
 */
export async function chooseSettings(
  project: Project,
  target: Target | undefined,
  workingCopy: Uint8Array | undefined,
  warn: Warn,
): Promise<ChosenSettings> {
  const { repository } = project;
  const targetTree = repository && target && new GitTree(repository.objects, target.commit);
  const settings = targetTree && (await settingsAt(repository, target, targetTree));
  if (!settings) {
    const own = requireSettings(project, workingCopy && readSettings(workingCopy));
    if (target) warn(`${target.name} has no ${SETTINGS_FILE} yet, so the working copy’s settings are used.`);
    return { settings: own, target, targetTree };
  }
  // A change may break the working copy's settings. That is for the gate to refuse, and no reason to stop here.
  const own = workingCopy && attempt(() => readSettings(workingCopy));
  if (workingCopy && !own) warn(`The gate will refuse this ${SETTINGS_FILE}. \`ao-evidence gate check\` says why.`);
  const setup = settings.setup === undefined ? own?.setup : undefined;
  if (setup !== undefined)
    warn(`${SETTINGS_FILE} on ${target.name} has no "setup" yet, so the working copy’s is used.`);
  return {
    settings: setup === undefined ? settings : { ...settings, setup },
    target,
    targetTree,
    settingsTree: targetTree,
  };
}

/** A value on one line, spaced as a person would write it in the settings. */
export const jsonLine = (value: unknown) =>
  JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=])/g, '')
    .replace(/\n */g, ' ');
