import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { filesNamedBy } from '../../lib/contracts/named-files.ts';
import { GitTree } from '../git/tree.ts';
import { pathInProject, type Project } from '../project/project.ts';
import type { ChosenSettings } from '../project/settings.ts';

/** The validators' settings, and the version of each file that they name. A PASS is not used again once these change. */
export async function validatorVersions(project: Project, { settings, settingsCommit }: ChosenSettings) {
  const validators = [settings.agents.validate, settings.agents.second];
  const tree = project.repository && settingsCommit && new GitTree(project.repository.objects, settingsCommit);
  async function versionOf(file: string) {
    const path = pathInProject(project, file);
    const entry = tree && path && (await tree.entry(path));
    if (entry && entry.mode !== 'symlink') return entry.id;
    const stats = existsSync(file) && statSync(file);
    return stats && stats.isFile() && [stats.size, stats.mtimeMs];
  }
  const named = validators.filter((each) => Array.isArray(each)).flatMap(filesNamedBy);
  return [validators, await Promise.all(named.map(({ name }) => versionOf(resolve(project.top, name))))];
}
