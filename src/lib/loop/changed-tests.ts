// Which of a change's files are tests, and so which are put back for each further run of a check.
import { pathMatcher } from '../contracts/pattern.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import { testFileMatcher } from '../experiment/test-files.ts';
import { isRunnerSettings } from '../experiment/test-parts.ts';
import { fileName, moduleNameOf } from '../paths.ts';
import { listedTests } from '../policy/change.ts';
import type { FileComparison, Measurements } from './callbacks.ts';
import type { FixedIntent } from './fixed-intent.ts';

/** A runner reads the settings in its own folder, below it and above it. */
function mayRead({ cwd = '.' }: CheckSetting, path: string): boolean {
  return cwd === '.' || path.startsWith(`${cwd}/`) || `${cwd}/`.startsWith(path.replace(/[^/]*$/, ''));
}

/** The changed files that a listed test may keep: those that the intent lists, and the new helpers that one of them names. */
async function allowedAmong({ before, changed, textOf }: FileComparison, listed: readonly string[]) {
  const words = new Set<string>();
  for (const path of listed)
    for (const word of (await textOf?.(path))?.match(/[\p{L}\p{N}_-]+/gu) ?? []) words.add(word);
  const old = new Set(before);
  // These two are loaded unasked, and could switch off the tests that are not listed.
  const isHelper = (path: string) =>
    !isRunnerSettings(path) && fileName(path) !== 'conftest.py' && words.has(moduleNameOf(path));
  return new Set([...listed, ...changed.filter((path) => !old.has(path) && isHelper(path))]);
}

/** At most this many files that only gained lines are each tried alone. The others are tried together. */
const MOST_TRIED_ALONE = 4;

export async function changedTestsIn(
  comparison: FileComparison,
  intent: FixedIntent,
  measured: Measurements,
  withGivenTests: boolean,
) {
  const { before, changed, settings = [], testsOnly = [] } = comparison;
  const [old, parts] = [new Set(before), new Set(settings)];
  const files = new Map(measured.files.map((file) => [file.path, file]));
  const listed = changed.filter(pathMatcher(listedTests(intent)));
  const allowed = await allowedAmong(comparison, listed);

  return {
    isListedChanged: listed.length > 0,
    areSettingsListed: listed.some(isRunnerSettings),
    isAllowed: (path: string) => allowed.has(path),
    hadTestFile: (check: CheckSetting) => before.some(testFileMatcher([check])),

    /** The check's changed test files, and the changed files that are its tests in part. */
    of(check: CheckSetting): string[] {
      const isTestFile = testFileMatcher([check]);
      return changed.filter((path) => isTestFile(path) || (parts.has(path) && mayRead(check, path)));
    },

    hasCodeChanged(checks: readonly CheckSetting[]): boolean {
      const isTestFile = testFileMatcher(checks);
      return changed.some((path) => !isTestFile(path) && !testsOnly.includes(path) && !files.get(path)?.isExempt);
    },

    /**
     * What to put back so that the new tests stay, and a coverage threshold is met: all the files that lost a line, and
     * then each that only gained some, since one new line can end a script early.
     */
    partsOf(putBack: readonly string[]): { paths: string[]; lostLines: boolean }[] {
      // The lines were counted against the base, so they say nothing of a test that the user gave.
      const hasOnlyGrown = (path: string) => !withGivenTests && files.get(path)?.removed === 0;
      const linesAdded = (path: string) => files.get(path)?.added ?? 0;
      const edited = putBack.filter((path) => old.has(path));
      const grown = edited.filter(hasOnlyGrown).sort((a, b) => linesAdded(a) - linesAdded(b));
      return [
        { paths: edited.filter((path) => !hasOnlyGrown(path)), lostLines: true },
        ...grown.slice(0, MOST_TRIED_ALONE).map((path) => ({ paths: [path], lostLines: false })),
        { paths: grown.slice(MOST_TRIED_ALONE), lostLines: false },
      ].filter(({ paths }) => paths.length > 0);
    },
  };
}

export type ChangedTests = Awaited<ReturnType<typeof changedTestsIn>>;
