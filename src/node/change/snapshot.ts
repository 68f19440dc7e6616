// The files at one moment, compared with a base: through Git, or by manifests in a plain folder.
import type { PathInfo } from '../../lib/loop/callbacks.ts';
import type { Difference, PathEntry, ReadEntry } from '../../lib/policy/change.ts';
import type { Bytes, FolderInput } from '../../lib/sources/input.ts';
import { sha256 } from '../disk/hasher.ts';
import type { Patch } from '../git/patch.ts';
import type { ScratchObjects } from '../git/scratch.ts';

export interface GitSnapshot {
  base: string;
  /** The commit that is checked out. */
  head: string;
  scratch: ScratchObjects;
}

export interface Snapshot {
  /** Undefined in a plain folder. */
  git?: GitSnapshot;
  /** Names the whole of the base: its commit, or the digest of the folder's manifest. */
  baseId: string;
  differences: Difference[];
  /** The files, for the engine. */
  folder: FolderInput;
  entry: (path: string) => Promise<PathEntry | undefined>;
  read: ReadEntry;
  /** The SHA-256 of an entry's content. */
  digestOf(entry: PathEntry): Promise<string>;
  basePaths(): Promise<string[]>;
  lookUp(path: string): Promise<PathInfo | undefined>;
  /** The paths for which `comesLast` holds end the patch. */
  patchOf(differences: readonly Difference[], comesLast: (path: string) => boolean): Patch;
  /** What differs from the same base now. */
  rescan(): Promise<Difference[]>;
}

/** Takes a snapshot of the files as they are now. */
export type SnapshotSource = () => Promise<Snapshot>;

export const READS_AT_ONCE = 64;

/** What messages call a snapshot's files. */
export const FOLDER_NAME = 'the working tree';

export function digestOfDifferences(differences: readonly Difference[]): string {
  const rows = differences.map(({ path, before, after }) => [path, before?.mode, before?.id, after?.mode, after?.id]);
  return sha256(JSON.stringify(rows));
}

export async function countLines(content: Bytes): Promise<number> {
  let [lines, last] = [0, 0x0a];
  for await (const chunk of content.stream()) {
    for (let at = chunk.indexOf(0x0a); at >= 0; at = chunk.indexOf(0x0a, at + 1)) lines++;
    last = chunk.at(-1) ?? last;
  }
  return last === 0x0a ? lines : lines + 1;
}
