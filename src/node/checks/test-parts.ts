// The changed files that are tests only in part, mixed from the two sides of the change for the clean checkout.
import { utf8 } from '../../lib/encoding/bytes.ts';
import { mayRunTests, testFileMatcher } from '../../lib/experiment/test-files.ts';
import { mayHoldTests, withTestsOf } from '../../lib/experiment/test-parts.ts';
import { isRegular, type PathEntry } from '../../lib/policy/change.ts';
import type { FileChange } from '../change/subject.ts';

export interface MixedFile {
  /** The head's file with the base's tests, and the base's file with the head's tests. */
  oldTests?: PathEntry;
  oldCode?: PathEntry;
  isTestsOnly: boolean;
}

/** By path, for each such file whose part about tests changed. */
export async function mixedFilesOf({ snapshot, checks }: FileChange): Promise<Map<string, MixedFile>> {
  const { git, differences } = snapshot;
  const isTestFile = testFileMatcher(checks.filter(mayRunTests));
  const mixed = new Map<string, MixedFile>();
  for (const { path, before, after } of differences.filter(
    (each) => mayHoldTests(each.path) && !isTestFile(each.path),
  )) {
    if (!git || [before, after].some((entry) => entry && !isRegular(entry))) continue;
    const textOf = async (entry?: PathEntry) => entry && new TextDecoder().decode(await snapshot.read(entry, path));
    const [oldText, newText] = [await textOf(before), await textOf(after)];
    const withOldTests = withTestsOf(path, oldText, newText);
    if (withOldTests === newText) continue;
    const entryOf = async (text?: string) => {
      if (text === oldText || text === newText) return text === oldText ? before : after;
      const id = await git.scratch.write(git.base, (writeObject) => writeObject('blob', utf8(text ?? '')));
      return { id, mode: after?.mode ?? 'file' };
    };
    const [oldTests, oldCode] = [await entryOf(withOldTests), await entryOf(withTestsOf(path, newText, oldText))];
    mixed.set(path, { oldTests, oldCode, isTestsOnly: withOldTests === oldText });
  }
  return mixed;
}
