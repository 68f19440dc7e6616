// The files in which a check reports its tests: the one that `{report}` stands for, and those that `report` matches.
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathMatcher } from '../../lib/contracts/pattern.ts';
import type { CheckSetting } from '../../lib/contracts/settings.ts';
import { attempt } from '../../lib/errors.ts';
import { readReport } from '../../lib/experiment/report-file.ts';
import { emptyTally, type Tally } from '../../lib/experiment/tally.ts';
import { joinPath } from '../../lib/paths.ts';
import { byteSize } from '../../lib/wording.ts';
import { removeAll } from './remove.ts';

const MOST_BYTES = 128 * 1024 ** 2;

const patternsOf = ({ report = [], cwd = '.' }: CheckSetting) =>
  report.flatMap((pattern) => [pattern, posix.join(cwd, pattern)]);

/** A test for whether a path from the project's top is a report of any of the checks. */
export const reportMatcher = (checks: readonly CheckSetting[]) => pathMatcher(checks.flatMap(patternsOf));

/** No link is followed. Git's folder and installed packages are searched only by a pattern that starts with them. */
function findReports(check: CheckSetting, top: string): string[] {
  const matches = reportMatcher([check]);
  const starts = patternsOf(check).map((pattern) => pattern.replace(/[*?[{].*/, ''));
  const mayHoldOne = (folder: string) =>
    starts.some(
      (start) =>
        start.startsWith(`${folder}/`) ||
        (folder.startsWith(start) && !/(?:^|\/)(?:\.git|node_modules|\.?venv)$/.test(folder)),
    );
  const search = (folder: string): string[] =>
    (attempt(() => readdirSync(join(top, folder), { withFileTypes: true })) ?? []).flatMap((entry) => {
      const path = joinPath(folder, entry.name);
      if (entry.isDirectory()) return mayHoldOne(path) ? search(path) : [];
      return matches(path) ? join(top, path) : [];
    });
  return starts.length > 0 ? search('') : [];
}

/** This is only for the clean checkout. In place, the files are the user's. */
export const removeReports = (check: CheckSetting, top: string) => findReports(check, top).forEach(removeAll);

const statOf = (file: string) => attempt(() => lstatSync(file));

/**
 * Call it before the run. The function that it returns reads the reports that were written since, and gives their
 * tests, or a clause that says why they cannot be read.
 */
export function watchReports(check: CheckSetting, top: string, newFile?: string): () => Promise<Tally | string> {
  const before = new Map(findReports(check, top).map((file) => [file, statOf(file)?.ctimeMs]));
  const isWritten = (file: string) => statOf(file)?.isFile() && statOf(file)?.ctimeMs !== before.get(file);
  return async () => {
    const written = [...findReports(check, top), ...(newFile ? [newFile] : [])].filter(isWritten);
    if (written.length === 0) return 'its report was not written';
    // Maven and Gradle keep logs in the same folder as their reports.
    const likely = written.filter((file) => /\.(?:xml|json)$/.test(file));
    const tally = emptyTally();
    for (const file of likely.length > 0 ? likely : written) {
      if ((statOf(file)?.size ?? 0) > MOST_BYTES) return `its report is over ${byteSize(MOST_BYTES)}`;
      const bytes = attempt(() => readFileSync(file));
      const fault = bytes ? await readReport(bytes, tally) : 'its report could not be opened';
      if (fault) return fault;
    }
    return tally;
  };
}
