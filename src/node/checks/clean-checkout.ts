// Runs checks in the clean checkout: on the head, on the base, and on each with the other's tests.
import type { SetupEntry } from '../../lib/contracts/settings-schema.ts';
import type { CheckSetting } from '../../lib/contracts/settings.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { mayRunTests, testFileMatcher } from '../../lib/experiment/test-files.ts';
import { mayHoldTests, withTestsOf } from '../../lib/experiment/test-parts.ts';
import type { CleanCheckout, FileComparison, Trial, TrialResult } from '../../lib/loop/callbacks.ts';
import { foldersAbove, isAtOrUnder, pathsOf } from '../../lib/paths.ts';
import { isChanged, isRegular, isSameEntry, type Difference, type PathEntry } from '../../lib/policy/change.ts';
import type { GitSnapshot } from '../change/snapshot.ts';
import type { FileChange } from '../change/subject.ts';
import { GitTree } from '../git/tree.ts';
import type { CommandContext } from '../project/context.ts';
import { keepRuns, keptRunsPath, readKeptRuns } from './kept-runs.ts';
import { runInCheckout } from './run-in-checkout.ts';

interface CheckoutOptions {
  setup: readonly SetupEntry[];
  /** The user's own edits to the tests, from before a run began. */
  givenTests: (subject: FileChange) => Promise<Difference[]>;
  /** The round of a run, for the progress. */
  round: () => number;
}

/** A changed file that is tests only in part, mixed from the two sides of the change. */
interface MixedFile {
  /** The head's file with the base's tests, and the base's file with the head's tests. */
  oldTests?: PathEntry;
  oldCode?: PathEntry;
  isTestsOnly: boolean;
}

/** By path, for each such file whose part about tests changed. */
async function mixedFilesOf({ snapshot, checks }: FileChange): Promise<Map<string, MixedFile>> {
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

/** How a trial's files differ from the base. `given` are the tests that count as part of the base. */
async function differencesFor(
  trial: Trial,
  subject: FileChange,
  given: readonly Difference[],
): Promise<readonly Difference[]> {
  const head = subject.snapshot.differences;
  if (!('paths' in trial)) return trial.purpose === 'head' ? head : given;
  const mixed = await mixedFilesOf(subject);
  const paths = new Set(trial.paths);
  const isChosen = ({ path }: Difference) => paths.has(path);
  const parts = head.filter((each) => isChosen(each) && mixed.has(each.path));
  const mix = (side: 'oldTests' | 'oldCode') => parts.map((each) => ({ ...each, after: mixed.get(each.path)?.[side] }));
  // A link or a file may have taken the place of a test's folder, or a folder that of a test.
  const folders = foldersAbove(paths);
  const isKept = ({ path, after }: Difference) => !isAtOrUnder(path, paths) && !(after && folders.has(path));
  const all =
    trial.purpose === 'old-code'
      ? [...head.filter((each) => isChosen(each) && !mixed.has(each.path)), ...mix('oldCode')]
      : [...head.filter(isKept), ...given.filter(isChosen), ...mix('oldTests')];
  return all.filter(isChanged);
}

/** A commit of the base with these differences. Its fixed date gives the same files the same commit. */
export async function commitOf(
  { base, scratch }: GitSnapshot,
  differences: readonly Difference[],
  parent: string,
): Promise<string> {
  const tree = await scratch.writeTree(base, differences);
  if (tree === (await new GitTree(scratch.objects, parent).treeId())) return parent;
  const time = /^committer .* (\d+ [+-]\d+)$/m.exec(await scratch.objects.text(parent))?.[1];
  const person = `ao-evidence <ao-evidence@localhost> ${time ?? '0 +0000'}`;
  const text = `tree ${tree}\nparent ${parent}\nauthor ${person}\ncommitter ${person}\n\nThe files under test\n`;
  return scratch.write(base, (writeObject) => writeObject('commit', utf8(text)));
}

export function cleanCheckout(
  context: CommandContext,
  { setup, givenTests, round }: CheckoutOptions,
): CleanCheckout<FileChange> {
  const { store, env } = context;
  // A base that the store may not keep still serves every round of this command.
  const bases = new Map<string, TrialResult>();

  async function compare(subject: FileChange, withGivenTests = false): Promise<FileComparison> {
    const { snapshot, changedPaths } = subject;
    const given = withGivenTests ? await givenTests(subject) : [];
    const changed = new Set(changedPaths);
    for (const { path, after } of given) {
      if (isSameEntry(after, await snapshot.entry(path))) changed.delete(path);
      else changed.add(path);
    }
    const mixed = [...(await mixedFilesOf(subject))];
    return {
      before: [...(await snapshot.basePaths()), ...pathsOf(given)],
      changed: [...changed],
      settings: mixed.map(([path]) => path),
      testsOnly: mixed.filter(([, { isTestsOnly }]) => isTestsOnly).map(([path]) => path),
      async textOf(path) {
        const entry = await snapshot.entry(path);
        return isRegular(entry) ? new TextDecoder().decode(await snapshot.read(entry, path)) : '';
      },
    };
  }

  async function run(subject: FileChange, trial: Trial, checks: readonly CheckSetting[]): Promise<TrialResult> {
    const { purpose, withGivenTests, isRepeat } = trial;
    const git = subject.snapshot.git as GitSnapshot;
    const differences = await differencesFor(trial, subject, withGivenTests ? await givenTests(subject) : []);
    const commit = await commitOf(
      git,
      differences,
      purpose === 'head' || purpose === 'old-tests' ? git.head : git.base,
    );
    const start = () => runInCheckout(context, subject, { commit, purpose, setup, round: round() }, checks);
    if (purpose !== 'head' && purpose !== 'base') return start();

    // The head also runs the checks that say that they run no tests, which a base is spared.
    const toKeep = purpose === 'head' ? checks.filter(mayRunTests) : checks;
    const path = await keptRunsPath(new GitTree(git.scratch.objects, commit), toKeep, setup, env);
    if (purpose === 'base' && !isRepeat) {
      const runs = readKeptRuns(store, path);
      const kept = bases.get(path) ?? (runs && { kind: 'ran' as const, runs, wasKept: true });
      if (kept) return kept;
    }
    const result = await start();
    if (purpose === 'base') bases.set(path, result);
    if (result.kind === 'ran')
      keepRuns(
        store,
        path,
        result.runs.filter((_, at) => toKeep.includes(checks[at] as CheckSetting)),
      );
    return result;
  }

  return { compare, run };
}
