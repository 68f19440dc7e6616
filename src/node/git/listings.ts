// Git's lists of every path: in the index, in a commit, and in neither.
import { statSync, type Stats } from 'node:fs';
import type { PathEntry } from '../../lib/policy/change.ts';
import { fieldsOf, git, gitFailure, textOf, tryGit } from './command.ts';
import type { Repository } from './repository.ts';
import { entryOf } from './tree.ts';

/** What changes whenever a file is written. No program can set the change time back, as it can the modification time. */
export type Stamp = Pick<Stats, 'ctimeMs' | 'mtimeMs' | 'ino' | 'size'>;

const LOW_BITS = 2 ** 32;

/** The index keeps only the low 32 bits of an inode and a size. */
export const isSameStamp = (a: Stamp, b: Stamp) =>
  a.ctimeMs === b.ctimeMs &&
  a.mtimeMs === b.mtimeMs &&
  a.size % LOW_BITS === b.size % LOW_BITS &&
  a.ino % LOW_BITS === b.ino % LOW_BITS;

/** Whether a write after `time` is sure to give another stamp. With whole seconds, or in the same tick, it may not. */
export const isSettled = ({ ctimeMs }: Stamp, time: number) => ctimeMs % 1000 !== 0 && ctimeMs < time;

export interface IndexEntry {
  entry: PathEntry;
  /** Left out of a sparse checkout, so that its absence is no deletion. */
  isSkipped: boolean;
  /** Marked `assume-unchanged`, so that Git does not look at it. */
  isAssumed?: boolean;
  /** The file as it was when Git hashed it, if that can be relied on. */
  stamp?: Stamp;
}

const RECORD = /(\S) (\d+) (\w+) (\d)\t([^]+)$/y;
/** What `--debug` prints after each path. Should its form change, every file is hashed instead. */
const STAMP = /^ {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n {2}dev: \d+\tino: (\d+)\n.*\n {2}size: (\d+)\t/;

function stampIn(field: string): Stamp | undefined {
  const found = STAMP.exec(field);
  if (!found) return undefined;
  const time = (at: number) => Number(found[at]) * 1e3 + Number(found[at + 1]) / 1e6;
  return { ctimeMs: time(1), mtimeMs: time(3), ino: Number(found[5]), size: Number(found[6]) };
}

/** Each field is the indented details of one path, and then the record of the next. */
function recordStart(field: string): number {
  let start = 0;
  while (field[start] === ' ') start = field.indexOf('\n', start) + 1 || field.length;
  return start;
}

/** Git would expand a sparse index by writing its trees again, so that is done here. Before 2.35 it lacks the flag. */
async function listStaged(repository: Repository): Promise<Buffer> {
  const args = ['ls-files', '-z', '--stage', '-v', '--debug'];
  const { code, stdout } = await tryGit(repository, [...args, '--sparse']);
  return code === 0 ? stdout : git(repository, args);
}

export async function listIndex(repository: Repository): Promise<Map<string, IndexEntry>> {
  const writtenAt = statSync(repository.indexFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const fields = textOf(await listStaged(repository)).split('\0');
  const sparseFolders = new Map<string, string>();
  const index = new Map<string, IndexEntry>();
  fields.slice(0, -1).forEach((field, at) => {
    RECORD.lastIndex = recordStart(field);
    const [, tag = '', mode = '', id = '', stage, path] = RECORD.exec(field) ?? [];
    const entry = entryOf(mode, id);
    if (!path) throw gitFailure(['ls-files'], 'its output has a form that is not known.');
    if (!entry) return void sparseFolders.set(path, id);
    // Of a conflict's sides, Git takes the mode and the line endings from ours, which is stage 2.
    if (index.has(path) && stage !== '2') return;
    const stamp = stage === '0' ? stampIn(fields[at + 1] ?? '') : undefined;
    index.set(path, {
      entry,
      isSkipped: tag === 'S' || tag === 's',
      isAssumed: tag >= 'a',
      stamp: stamp && isSettled(stamp, writtenAt) ? stamp : undefined,
    });
  });
  for (const [folder, id] of sparseFolders) {
    for (const [path, entry] of await listTree(repository, id)) index.set(folder + path, { entry, isSkipped: true });
  }
  return index;
}

export async function listTree(repository: Repository, id: string): Promise<Map<string, PathEntry>> {
  const entries = new Map<string, PathEntry>();
  for (const field of fieldsOf(await git(repository, ['ls-tree', '-r', '-z', '--full-tree', id]))) {
    const tab = field.indexOf('\t');
    const [mode = '', , object = ''] = field.slice(0, tab).split(' ');
    const entry = entryOf(mode, object);
    if (entry) entries.set(field.slice(tab + 1), entry);
  }
  return entries;
}

/** What `git add -A` would add. A repository inside this one is listed as its folder. */
export async function listUntracked(repository: Repository): Promise<string[]> {
  const paths = fieldsOf(await git(repository, ['ls-files', '-z', '--others', '--exclude-standard']));
  return paths.map((path) => path.replace(/\/$/, ''));
}
