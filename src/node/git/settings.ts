import { pathFromTop } from '../../lib/contracts/named-files.ts';
import {
  judgeFilesOf,
  readSettings,
  SETTINGS_FILE,
  type Exemptions,
  type Settings,
} from '../../lib/contracts/settings.ts';
import { invalidSettings } from '../../lib/errors.ts';
import type { Repository } from './repository.ts';
import type { Target } from './revisions.ts';
import { GitTree, MOST_LINKS } from './tree.ts';

/** A validator's script may be a link into an exempt folder, where it could then be edited with no verdict. */
async function linkedJudgeFilesIn(tree: GitTree, settings: Settings): Promise<string[]> {
  const linked: string[] = [];
  for (let path of judgeFilesOf(settings)) {
    for (let links = 0; links < MOST_LINKS; links++) {
      path = pathFromTop((await tree.followLink(path)) ?? '') ?? '';
      if (!path) break;
      linked.push(path);
    }
  }
  return linked;
}

/** The settings at the target's tip, or undefined if it has none. */
export async function settingsAt(
  repository: Repository,
  target: Target,
  tree = new GitTree(repository.objects, target.commit),
): Promise<(Settings & Exemptions) | undefined> {
  const name = `${SETTINGS_FILE} on ${target.name}`;
  const bytes = await tree.readFile(SETTINGS_FILE);
  if (bytes) {
    const settings = readSettings(bytes, name);
    const linkedJudgeFiles = await linkedJudgeFilesIn(tree, settings);
    return linkedJudgeFiles.length > 0 ? { ...settings, linkedJudgeFiles } : settings;
  }
  if (!(await tree.entry(SETTINGS_FILE))) return undefined;
  throw invalidSettings(
    `${name} is not a regular file.`,
    'Commit the settings themselves there, and not a link to them.',
  );
}
