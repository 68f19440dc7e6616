// A changed file with its two sides, and which files come first.
import type { SourceLocation } from '../contracts/references.ts';
import type { PathEntry } from '../policy/change.ts';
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

/** Where room is short, a lower rank comes first: the cited files, and then the tests, in which a cheat would be. */
export function ranker(locations: readonly SourceLocation[]) {
  const cited = new Set(locations.map(({ path }) => path));
  return ({ path, kind = 'code', isUnjudged }: SourceFile) =>
    cited.has(path) ? 0 : { test: 1, code: isUnjudged ? 2 : 3, exempt: 4 }[kind];
}
