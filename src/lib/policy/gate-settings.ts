// The lists of keys, and the rules that keep a project from locking itself out of its own gate.
import { keyListsOf, readSettings, SETTINGS_FILE, type Settings } from '../contracts/settings.ts';
import { EvidenceError, invalidSettings, ownError } from '../errors.ts';
import { failed, problemsOrOk, unchecked, type Check } from '../rules/check.ts';
import { findSigner, parseAllowedSigners, type AllowedSigner } from '../signatures/allowed-signers.ts';
import { quote } from '../wording.ts';
import { isRegular, isSettingsFile, type Difference, type PathEntry } from './change.ts';
import type { PullRequest } from './pull-request.ts';

/** The keys, or why they cannot be read. Undefined where there is no such file. */
type KeyList = AllowedSigner[] | EvidenceError | undefined;

async function keyListAt(entry: PathEntry | undefined, path: string, request: PullRequest): Promise<KeyList> {
  if (!entry) return undefined;
  if (!isRegular(entry)) {
    const hint = 'Commit the allowed-signers file itself there, and not a link to it.';
    return invalidSettings(`${quote(path)} is not a regular file.`, hint);
  }
  const text = new TextDecoder().decode(await request.read(entry, path));
  try {
    return parseAllowedSigners(text);
  } catch (error) {
    return ownError(error);
  }
}

export const targetsKeyList = async (path: string, request: PullRequest) =>
  keyListAt(await request.entryAt(request.commits.target, path), path, request);

export const NEEDS_SIGNERS =
  'With "judge": "ci", "signers" must name a list of keys, or any author could bring a verdict.';

/** Whose verdicts the target accepts. It throws if the settings name a list that cannot be read. */
export async function targetsSigners(request: PullRequest): Promise<AllowedSigner[] | undefined> {
  const { signers: path } = request.settings;
  if (!path) return undefined;
  const list = await targetsKeyList(path, request);
  if (list instanceof EvidenceError) throw list;
  if (list) return list;
  const message = `The settings name the signers file ${quote(path)}, which ${quote(request.target)} lacks.`;
  const hint = 'Add that file, with a key in it, in a pull request that changes nothing else.';
  throw invalidSettings(message, hint);
}

export function checkSignersAreSet({ settings, target }: PullRequest): Check[] {
  if (settings.signers !== undefined) return [];
  const hint = `In ${SETTINGS_FILE} on the target branch, set \`"signers"\` to the path of an allowed-signers file, or to \`false\` to accept unsigned verdicts.`;
  return [
    unchecked('signature.signer', `The settings on ${quote(target)} do not say whose verdicts to accept.`, { hint }),
  ];
}

/** What the target will have at the path once the pull request is merged. */
async function entryOnceMerged(path: string, request: PullRequest): Promise<PathEntry | undefined> {
  const difference = request.differences.find((each) => each.path === path);
  return difference ? difference.after : request.entryAt(request.commits.target, path);
}

/** The settings, or why there will be none that can be read. */
export async function settingsOnceMerged(request: PullRequest): Promise<Settings | string> {
  const difference = request.differences.find(isSettingsFile);
  if (!difference) return request.settings;
  if (!isRegular(difference.after)) return 'The change leaves no settings as a regular file.';
  const bytes = await request.read(difference.after, SETTINGS_FILE);
  try {
    return readSettings(bytes);
  } catch (error) {
    return ownError(error).message;
  }
}

const isEmpty = (list: KeyList) => Array.isArray(list) && list.length === 0;

function keyListFault(list: KeyList, now?: number): string | undefined {
  if (!list) return 'The settings name this list of keys, and there is no such file.';
  if (list instanceof EvidenceError) return list.message;
  if (list.length === 0) return 'The settings name this list, and it has no key.';
  const isUsable = list.some(({ blob }) => findSigner(list, { blob }, now).status === 'allowed');
  return isUsable ? undefined : 'The settings name this list, and it allows none of its keys to sign a verdict now.';
}

/** `paths` are those of the settings and the lists, before and after. No check unless the change touches one. */
export async function checkGateSettings(request: PullRequest) {
  const merged = await settingsOnceMerged(request);
  const lists = typeof merged === 'string' ? [] : keyListsOf(merged);
  const paths = [SETTINGS_FILE, ...keyListsOf(request.settings), ...lists];
  if (!request.differences.some(({ path }) => paths.includes(path))) return { checks: [], paths };
  if (typeof merged === 'string') return { checks: [failed('gate.settings', merged, { path: SETTINGS_FILE })], paths };

  const problems: Check[] = [];
  const { signers, judge } = merged;
  if (judge === 'ci' && !signers) problems.push(failed('gate.settings', NEEDS_SIGNERS, { path: SETTINGS_FILE }));
  if (judge === 'author' && signers === undefined) {
    const message = 'The settings do not set "signers", so no later verdict would be accepted.';
    problems.push(failed('gate.settings', message, { path: SETTINGS_FILE }));
  }
  for (const path of new Set(lists)) {
    const list = await keyListAt(await entryOnceMerged(path, request), path, request);
    // Where the tests alone decide, nobody needs a key, and `init` leaves the list empty.
    const fault = !(judge === 'none' && isEmpty(list)) && keyListFault(list, request.now);
    if (fault) problems.push(failed('gate.settings', fault, { path }));
  }
  const holds = 'The new settings can be read, and say whose verdicts to accept.';
  return { checks: problemsOrOk('gate.settings', problems, holds), paths };
}

/**
 * Whether the change only sets the first keys, which nobody could sign for. A list with a mistake in it may well have a
 * key, so it does not open the gate.
 */
export async function setsFirstKeys(changes: readonly Difference[], paths: readonly string[], request: PullRequest) {
  const { signers, judge } = request.settings;
  if (signers === false || judge === 'none' || !changes.every(({ path }) => paths.includes(path))) return false;
  const lists = await Promise.all(keyListsOf(request.settings).map((path) => targetsKeyList(path, request)));
  return lists.every((list) => !list || isEmpty(list));
}
