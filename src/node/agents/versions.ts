import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { filesNamedBy } from '../../lib/contracts/named-files.ts';
import { pathInProject, type Project } from '../project/project.ts';
import type { ChosenSettings } from '../project/settings.ts';

/** The validators' settings, and the version of each file that they name. A PASS is not used again once these change. */
export async function validatorVersions(project: Project, { settings, settingsTree }: ChosenSettings) {
  const validators = [settings.agents.validate, settings.agents.second];

  async function versionOf(file: string) {
    const path = pathInProject(project, file);
    const entry = path && (await settingsTree?.entry(path));
    if (entry && entry.mode !== 'symlink') return entry.id;
    const stats = existsSync(file) && statSync(file);
    return stats && stats.isFile() && [stats.size, stats.mtimeMs];
  }
  const named = validators.filter((each) => Array.isArray(each)).flatMap(filesNamedBy);
  return [validators, await Promise.all(named.map(({ name }) => versionOf(resolve(project.top, name))))];
}
