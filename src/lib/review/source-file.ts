// A changed file with its two sides, and which files come first.
import type { SourceLocation } from '../contracts/references.ts';
import { isSameEntry, type PathEntry } from '../policy/change.ts';
import type { ChangedFile } from '../report/changed-files.ts';
import type { Side } from './sides.ts';

export interface FileSide extends PathEntry {
  /** Unset until it is looked for. */
  side?: Side;
}

export interface SourceFile extends ChangedFile {
  /** The earlier path of a renamed file. */
  from?: string;
  /** At the gate: it needs a verdict, and none has judged it as it is. */
  isUnjudged?: boolean;
  /** A side is absent where the path is not on it. */
  before?: FileSide;
  after?: FileSide;
}

export const sidesOf = ({ before, after }: SourceFile) => [after ?? [], before ?? []].flat();

/** Where room is short, a lower rank comes first: the cited files, and then the old tests, in which a cheat would be. */
export function ranker(locations: readonly SourceLocation[]) {
  const cited = new Set(locations.map(({ path }) => path));
  return ({ path, change, kind = 'code', isUnjudged, before, after }: SourceFile) => {
    if (cited.has(path)) return 0;
    // A file that only moved has no lines to show.
    if (isSameEntry(before, after)) return 6;
    return { test: change === 'added' ? 2 : 1, code: isUnjudged ? 3 : 4, exempt: 5 }[kind];
  };
}
