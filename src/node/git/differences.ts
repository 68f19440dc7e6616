// What differs between a base and a commit or the index. Only objects are read, so nothing from the repository runs.
import { EvidenceError } from '../../lib/errors.ts';
import { byPath } from '../../lib/paths.ts';
import { isChanged, isSameEntry, type Difference } from '../../lib/policy/change.ts';
import { quote } from '../../lib/wording.ts';
import { fieldsOf, git } from './command.ts';
import type { Repository } from './repository.ts';
import { entryOf, GitTree } from './tree.ts';

const RAW = ['-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];

/** A record has a colon for each parent, then the parents' and its own modes, and then their ids. */
function differenceIn(record: string, path = ''): Difference {
  const parents = record.lastIndexOf(':') + 1;
  const words = record.slice(parents).split(' ');
  const entryAt = (side: number) => entryOf(words[side] ?? '', words[parents + 1 + side] ?? '');
  return { path, before: entryAt(0), after: entryAt(parents) };
}

function parseRaw(output: Buffer): Difference[] {
  const fields = fieldsOf(output);
  const differences: Difference[] = [];
  for (let i = 0; i < fields.length; i += 2) {
    const [record = '', path = ''] = fields.slice(i, i + 2);
    if (record.endsWith(' U')) {
      const hint = 'Settle it, and stage the file with `git add`.';
      throw new EvidenceError('git.failed', `${quote(path)} has a conflict that is not settled.`, { hint });
    }
    differences.push(differenceIn(record, path));
  }
  return differences.filter(isChanged).sort(byPath);
}

/** One state of the files, compared with a base. */
export interface Head {
  differences: Difference[];
  tree: GitTree;
}

/** Both are full commit ids. */
export async function commitHead(repository: Repository, base: string, commit: string): Promise<Head> {
  const differences = parseRaw(await git(repository, ['diff-tree', ...RAW, base, commit, '--']));
  return { differences, tree: new GitTree(repository.objects, commit) };
}

/** What `git commit` would record now. In a hook that is the index which Git names for it. */
export async function indexHead(repository: Repository, base: string): Promise<Head> {
  const args = ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW, base, '--'];
  const differences = parseRaw(await git(repository, args));
  return { differences, tree: new GitTree(repository.objects, base, differences) };
}

/**
 * What each commit changed, from one Git process. A merge is compared with the parent that follows its id after a space.
 * With none, it has changed only what differs from each of its parents, and `before` is as in the first.
 */
export async function diffCommits(repository: Repository, commits: readonly string[]) {
  const byCommit = new Map<string, Difference[]>();
  if (commits.length === 0) return byCommit;
  const args = ['diff-tree', '--stdin', '--always', '--root', '-c', ...RAW];
  const fields = fieldsOf(await git(repository, args, `${commits.join('\n')}\n`));
  let differences: Difference[] = [];
  for (let at = 0; at < fields.length; at++) {
    const record = fields[at] ?? '';
    if (!record.startsWith(':')) {
      byCommit.set(record, (differences = []));
      continue;
    }
    const difference = differenceIn(record, fields[++at]);
    if (!isSameEntry(difference.before, difference.after)) differences.push(difference);
  }
  return byCommit;
}
