// Test files that the user changed before an implementer was launched count as old tests, as they were
// then. So tests that were written first bind the implementer too.
import type { Settings } from '../../lib/contracts/settings.ts';
import { mayRunTests, testFileMatcher } from '../../lib/experiment/test-files.ts';
import { incompleteStore } from '../../lib/errors.ts';
import { isSameEntry, isSubmoduleChange, type Difference } from '../../lib/policy/change.ts';
import { quote } from '../../lib/wording.ts';
import type { Snapshot } from '../change/snapshot.ts';
import { GitTree } from '../git/tree.ts';
import type { Store } from '../store/store.ts';
import { isImplementersEdit, type EarlierRun } from './unfinished-runs.ts';

/** Where the store keeps a given test's content, by Git's id for it. No bundle or link includes this folder. */
const contentPath = (id: string) => `given-tests/${id}`;

export function changedTests({ differences, git }: Snapshot, { checks }: Settings): Difference[] {
  const isTestFile = testFileMatcher(checks.filter(mayRunTests));
  return git ? differences.filter((each) => isTestFile(each.path) && !isSubmoduleChange(each)) : [];
}

/** A test file's content, or that it is deleted. Undefined if it is as at the base. */
function versionIn(tests: readonly Difference[], path: string): string | undefined {
  const test = tests.find((each) => each.path === path);
  return test && `${test.after?.mode} ${test.after?.id}`;
}

/** The changed test files, each as the user last had it where an implementer has been at it since. */
export async function findGivenTests(
  store: Store,
  snapshot: Snapshot,
  settings: Settings,
  earlier?: EarlierRun,
): Promise<Difference[]> {
  const changed = changedTests(snapshot, settings);
  function isImplementers({ path }: Difference) {
    const now = versionIn(changed, path);
    // On another branch too a file is as at the base, so for other work that shows nothing.
    if (!earlier || (now === undefined && !earlier.isSameWork)) return false;
    return isImplementersEdit(earlier, ({ tests }) => versionIn(tests, path), now, earlier.isSameIntent);
  }
  const own = changed.filter((test) => !isImplementers(test));
  for (const { path, after } of own) {
    if (after) await store.put({ path: contentPath(after.id), content: await snapshot.read(after, path) });
  }
  return [...own, ...(earlier?.user.tests.filter(isImplementers) ?? [])];
}

/** Those of the given tests that still apply to the snapshot's base, with their content back among its objects. */
export async function restoreGivenTests(store: Store, { git }: Snapshot, given: readonly Difference[]) {
  if (!git) return [];
  const base = new GitTree(git.scratch.objects, git.base);
  const restored: Difference[] = [];
  for (const difference of given) {
    const { path, before, after } = difference;
    if (!isSameEntry(before, await base.entry(path))) continue;
    const content = after && store.read(contentPath(after.id));
    const id = content && (await git.scratch.write(git.base, (writeObject) => writeObject('blob', content)));
    if (id !== after?.id) {
      const message = `The store no longer holds ${quote(path)} as it was before this run began.`;
      throw incompleteStore(message, 'Restore the store, or put the file back as it was.');
    }
    restored.push(difference);
  }
  return restored;
}
