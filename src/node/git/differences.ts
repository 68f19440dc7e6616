// What differs between a base and a commit or the index. Only objects are read, so nothing from the repository runs.
import { EvidenceError } from '../../lib/errors.ts';
import { byPath, isSameEntry, type Difference } from '../../lib/policy/change.ts';
import { quote } from '../../lib/wording.ts';
import { fieldsOf, git } from './command.ts';
import type { Repository } from './repository.ts';
import { entryOf, GitTree } from './tree.ts';

const RAW = ['-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none'];

function parseRaw(output: Buffer): Difference[] {
  const fields = fieldsOf(output);
  const differences: Difference[] = [];
  for (let i = 0; i < fields.length; i += 2) {
    const [wasMode = '', mode = '', wasId = '', id = '', status] = fields[i]?.slice(1).split(' ') ?? [];
    const path = fields[i + 1] ?? '';
    if (status === 'U') {
      const hint = 'Settle it, and stage the file with `git add`.';
      throw new EvidenceError('git.failed', `${quote(path)} has a conflict that is not settled.`, { hint });
    }
    differences.push({ path, before: entryOf(wasMode, wasId), after: entryOf(mode, id) });
  }
  return differences.filter(({ before, after }) => !isSameEntry(before, after)).sort(byPath);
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
