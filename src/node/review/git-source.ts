// Finds a judged change's two sides in the repository that it was made in.
import { citedBases } from '../../lib/contracts/references.ts';
import { summarisedVerdict } from '../../lib/report/standing-record.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { readSource, type ReviewSource, type SourceOptions } from '../../lib/review/source.ts';
import type { FolderInput } from '../../lib/sources/input.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { linesOf, tryGit } from '../git/command.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { findCommit } from '../git/revisions.ts';
import { GitTree } from '../git/tree.ts';

/** The judged files may have been edited since, or merged with the target, so earlier commits are tried too. */
const MOST_COMMITS = 20;

export interface Whereabouts extends Pick<SourceOptions, 'mostFiles'> {
  /** The revision that has the change. `HEAD` unless given. */
  head?: string;
  /** Further places to look in, such as the working tree or the index. */
  folders?: (repository: Repository) => FolderInput[] | Promise<FolderInput[]>;
}

async function citedBaseIn(repository: Repository, verification: Verification) {
  const verdict = summarisedVerdict(verification)?.verdict;
  const [cited = ''] = verdict ? citedBases(verdict) : [];
  return /^[0-9a-f]{40,64}$/.test(cited) ? findCommit(repository, cited) : undefined;
}

async function latestCommits(repository: Repository, head: string): Promise<string[]> {
  const commit = await findCommit(repository, head);
  if (!commit) return [];
  return linesOf((await tryGit(repository, ['rev-list', `--max-count=${MOST_COMMITS}`, commit, '--'])).stdout);
}

/** With no repository, only what the verification itself was given can be read. */
export async function sourceIn(
  repository: Repository | undefined,
  verification: Verification,
  where: Whereabouts = {},
): Promise<ReviewSource> {
  if (!repository) return readSource(verification, { hasher: nodeHasher });
  const folderAt = (commit: string) => new GitTree(repository.objects, commit).asFolder(commit);
  const baseCommit = await citedBaseIn(repository, verification);
  const base = baseCommit ? folderAt(baseCommit) : undefined;
  const commits = await latestCommits(repository, where.head ?? 'HEAD');
  const folders = [...(base ? [base] : []), ...((await where.folders?.(repository)) ?? []), ...commits.map(folderAt)];
  const openObject = (id: string) => repository.objects.open(id);
  // A file that the change did not touch is the same in the base, which holds nothing that Git ignores.
  return readSource(verification, {
    hasher: nodeHasher,
    folders,
    citedFrom: base,
    openObject,
    mostFiles: where.mostFiles,
  });
}

/** As `sourceIn`, with the repository that a folder is in. */
export async function sourceAround(folder: string, verification: Verification, where?: Whereabouts) {
  const repository = await findRepository(folder);
  try {
    return await sourceIn(repository, verification, where);
  } finally {
    await repository?.objects.close();
  }
}
