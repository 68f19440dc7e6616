// The differences that only set a project up. `validate` and the gate allow them whatever the write scope.
import { INIT_FILES } from '../contracts/init-files.ts';
import { SETTINGS_FILE, setupAddedBy, type Settings } from '../contracts/settings.ts';
import { canonicalJson } from '../encoding/canonical.ts';
import { isRegular, isSettingsFile, type Difference } from './change.ts';
import type { PullRequest } from './pull-request.ts';

/** They are the files that `init` wrote, where the base has no settings, or else an edit that only adds `setup`. */
export async function setUpAmong(
  differences: readonly Difference[],
  { read, entryAtHead }: Pick<PullRequest, 'read' | 'entryAtHead'>,
  { setup }: Settings,
): Promise<Difference[]> {
  const edit = differences.find(isSettingsFile);
  const inBase = edit ? edit.before : await entryAtHead(SETTINGS_FILE);
  if (!inBase) return differences.filter(({ path, before }) => !before && INIT_FILES.includes(path));
  if (!isRegular(inBase) || !isRegular(edit?.after)) return [];
  const added = setupAddedBy(await read(edit.after, SETTINGS_FILE), await read(inBase, SETTINGS_FILE));
  return added !== undefined && canonicalJson(added) === canonicalJson(setup ?? added) ? [edit] : [];
}
