// What one run of a check reports about its tests.
import { shorten } from '../wording.ts';
import type { OutputReader } from './counts.ts';
import { countsOf, type Tally, type TestCounts, type TestNames } from './tally.ts';

export interface Reported {
  counts?: TestCounts;
  /** Where several runners ran, these are the tests of those that give names. They hold no local path. */
  names?: TestNames;
  /** The output says that a coverage threshold was missed. */
  missedThreshold?: boolean;
  /** The runner says that it found no test, and no other has reported one. */
  foundNoTest?: boolean;
  /** Why the check's report could not be read, as a clause. There are then no counts. */
  reportFault?: string;
}

const NAME_LENGTH = 300;

function namesOf({ named }: Tally, folders: readonly string[]): TestNames | undefined {
  if (named.length === 0) return undefined;
  // The longest comes first, since one folder may hold another.
  const escaped = folders
    .toSorted((a, b) => b.length - a.length)
    .map((folder) =>
      folder.replace(/[$()*+.?[\]^{|}/\\]/g, (sign) => ('/\\'.includes(sign) ? '[/\\\\]' : `\\${sign}`)),
    );
  const localPath = new RegExp(String.raw`(?:file://)?(?:${escaped.join('|')})(?:[/\\]|(?![\w-]))`, 'g');
  const names: TestNames = { passed: [], failed: [], skipped: [] };
  for (const { status, name } of named) names[status].push(shorten(name.replace(localPath, ''), NAME_LENGTH - 1));
  return names;
}

/** `report` is what the check's report held, or why it could not be read. `folders` are taken out of the names. */
export function reportedBy(
  output: OutputReader,
  report: Tally | string | undefined,
  folders: readonly string[],
  isBase?: boolean,
): Reported {
  const printed = output.end();
  const tally = typeof report === 'object' ? report : printed;
  const foundNoTest = (output.saysNoTest || tally.isCounted) && tally.passed + tally.failed + tally.skipped === 0;
  const said = { missedThreshold: output.missedThreshold || undefined, foundNoTest: foundNoTest || undefined };
  if (typeof report === 'string') return { ...said, reportFault: report };
  return { ...said, counts: countsOf(tally, isBase), names: namesOf(tally, folders) };
}
