// Who wrote each commit of a pull request, and what it changes.
import type { OwnCommit } from '../../lib/policy/pull-request.ts';
import { fieldsOf, git, linesOf } from './command.ts';
import type { Repository } from './repository.ts';

const SHOW = 'show --root --format= --name-only -z --no-renames --no-show-signature --ignore-submodules=none'.split(
  ' ',
);

export function ownCommit(repository: Repository, id: string, parents: number, author: string): OwnCommit {
  const show = async (how: string) => fieldsOf(await git(repository, [...SHOW, how, id, '--']));
  // Git can redo only a merge of two, and only since 2.36. Otherwise all that differs from any parent counts.
  const whole = () => show('-m');
  return { author, isMerge: parents > 1, paths: () => (parents === 2 ? show('--remerge-diff').catch(whole) : whole()) };
}

/** The commits that `head` has and `tip` lacks. No `.mailmap` changes a name. */
export async function ownCommits(repository: Repository, head: string, tip: string): Promise<OwnCommit[]> {
  const lines = linesOf(await git(repository, ['rev-list', '--format=>%H %P>%an', head, `^${tip}`, '--']));
  return lines.flatMap((line) => {
    const [, id, parents = '', author = ''] = /^>(\w+) (.*?)>(.*)/s.exec(line) ?? [];
    return id ? ownCommit(repository, id, parents.split(' ').length, author) : [];
  });
}
