// The paths that need no verdict in one author's pull requests.
import { exemptMatcher, type Settings } from '../contracts/settings.ts';
import { changesWhatRuns, isRunnerSettings } from '../experiment/test-parts.ts';
import { quote } from '../wording.ts';
import { isRegular } from './change.ts';
import type { PullRequest } from './pull-request.ts';

/** A bot whose paths are exempt here has its name, and the settings that say so. One whose paths are not has the reason. */
interface BotStanding {
  name?: string;
  settings?: Settings;
  refusal?: string;
}

/** The settings with the paths of this name among the exempt ones. Undefined if `bots` lacks the name. */
function settingsFor(name: string, settings: Settings): Settings | undefined {
  const paths = Object.entries(settings.bots ?? {}).find(([bot]) => bot === name)?.[1];
  return paths && { ...settings, exempt: [...settings.exempt, ...paths] };
}

/** Others can push to a bot's branch, so each commit must be a bot's, and keep to that bot's paths. */
async function faultInCommits(request: PullRequest): Promise<string | undefined> {
  const commits = await request.ownCommits();
  for (const commit of commits) {
    const paths = await commit.paths();
    if (commit.isMerge && paths.length === 0) continue;
    const [who, settings] = [quote(commit.author), settingsFor(commit.author, request.settings)];
    if (!settings) return `it has ${commit.isMerge ? 'edits in a merge' : 'commits'} by ${who}`;
    const isExempt = exemptMatcher(settings);
    const other = paths.find((path) => !isExempt(path));
    if (other) return `a commit by ${who} changes ${quote(other)}`;
  }
  return commits.some(({ isMerge }) => !isMerge) ? undefined : 'the change is not made of commits by it';
}

/** Anyone can write a bot's name in a commit, so no bot may change what the checks run. */
async function faultInFiles(request: PullRequest): Promise<string | undefined> {
  const isExempt = exemptMatcher(request.settings);
  for (const { path, before, after } of request.differences) {
    if (isExempt(path) || !isRunnerSettings(path)) continue;
    const [was, is] = await Promise.all(
      [before, after].map(async (entry) =>
        isRegular(entry) ? new TextDecoder().decode(await request.read(entry, path)) : undefined,
      ),
    );
    if (changesWhatRuns(path, was, is))
      return `it changes scripts or test settings, or more than versions, in ${quote(path)}`;
  }
  return undefined;
}

export async function botStandingOf(request: PullRequest): Promise<BotStanding> {
  const { author: name } = request;
  const settings = name && settingsFor(name, request.settings);
  if (!settings) return {};
  const why = (await faultInCommits(request)) ?? (await faultInFiles(request));
  if (!why) return { name, settings };
  return { refusal: `The paths of ${quote(name)} are not exempt here, since ${why}.` };
}
