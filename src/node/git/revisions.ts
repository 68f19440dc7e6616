// Turns names into commits: a revision, the target branch, and the base that a change is measured from.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMaker } from '../../lib/errors.ts';
import { allOf, quote } from '../../lib/wording.ts';
import { askGit, git, gitFailure, linesOf, tryGit } from './command.ts';
import type { Repository } from './repository.ts';

export interface Target {
  /** As a person would write it, such as `origin/main`. */
  name: string;
  commit: string;
  /** A base that was in use. It stays when rewritten commits would give an earlier one. */
  earliestBase?: string;
}

export const badTarget = errorMaker('git.target');
export const FETCH_HISTORY = 'Fetch it: `git fetch --unshallow`. With actions/checkout, set `fetch-depth: 0`.';
export const isShallow = ({ commonFolder }: Repository) => existsSync(join(commonFolder, 'shallow'));

/** The commit that Git itself would take, without asking whether the name could mean another. */
export async function findCommit(repository: Repository, revision: string): Promise<string | undefined> {
  if (revision.startsWith('-') || revision.startsWith('^')) return undefined;
  return askGit(repository, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
}

async function listRefs(repository: Repository, patterns: readonly string[]) {
  const format = '--format=%(refname) %(objectname) %(*objectname) %(symref)';
  return linesOf(await git(repository, ['for-each-ref', format, ...patterns])).map((line) => {
    const [ref = '', id = '', peeled, pointsTo] = line.split(' ');
    return { ref, commit: peeled || id, pointsTo };
  });
}

const listRemotes = async (repository: Repository) => linesOf(await git(repository, ['remote']));

/** The commits whose id starts with the name. */
async function commitsStarting(repository: Repository, name: string) {
  if (!/^[0-9a-f]{4,64}$/i.test(name)) return [];
  const ids = linesOf(await git(repository, ['rev-parse', `--disambiguate=${name}`]));
  const commits = await Promise.all(ids.map((id) => findCommit(repository, id)));
  return commits.flatMap((commit) => (commit ? { ref: `the commit ${commit}`, commit } : []));
}

/** Git prefers a tag to a branch, and whoever can push a tag could so choose what a change is compared with. */
async function refuseAmbiguous(repository: Repository, revision: string) {
  const name = revision.split(/[~^:]|@\{/)[0] ?? '';
  if (['', '@', 'HEAD'].includes(name)) return;
  const spellings = ['', 'refs/', 'refs/tags/', 'refs/heads/', 'refs/remotes/'].map((prefix) => prefix + name);
  spellings.push(`refs/remotes/${name}/HEAD`);
  const refs = (await listRefs(repository, spellings)).filter(({ ref }) => spellings.includes(ref));
  if (refs.length === 0 || refs.some(({ ref }) => ref === name)) return;

  const meanings = [...refs, ...(await commitsStarting(repository, name))];
  if (refs.length === 1 && refs[0]?.ref === `refs/tags/${name}`) {
    // The branch that was meant may not have been fetched, or may be here only as a remote's.
    const remotes = await listRemotes(repository);
    if (['refs', ...remotes].some((remote) => name.startsWith(`${remote}/`))) {
      throw badTarget(`${quote(name)} is a tag here, named like a branch.`, 'Fetch the branch, and delete the tag.');
    }
    const branches = remotes.map((remote) => `refs/remotes/${remote}/${name}`);
    meanings.push(...(await listRefs(repository, [...spellings, ...branches])).filter((r) => branches.includes(r.ref)));
  }
  if (new Set(meanings.map(({ commit }) => commit)).size === 1) return;
  const branch = meanings.findLast(({ ref }) => ref.startsWith('refs/'))?.ref ?? '';
  throw badTarget(
    `${quote(name)} is ambiguous: it could mean ${allOf(meanings.map(({ ref }) => ref))}, which are different commits.`,
    `Give the full name, such as \`${branch}\`, or delete the one that is wrong.`,
  );
}

/** The commit that a revision names. It throws if there is none, or if the name could mean two. */
export async function resolveCommit(repository: Repository, revision: string): Promise<string> {
  const commit = await findCommit(repository, revision);
  if (commit) return refuseAmbiguous(repository, revision).then(() => commit);
  if (revision === 'HEAD') throw badTarget('This branch has no commit yet.', 'Commit the project as it is now first.');
  const message = `There is no commit named ${quote(revision)} in this repository.`;
  // What goes into a command to copy must be a plain name. An empty one would make it fetch everything.
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u.test(revision) || revision.includes('..'))
    throw badTarget(message, 'Name one branch or commit. If the name comes from a variable, see whether that is set.');
  const [remote = '', ...rest] = revision.replace(/^refs\/remotes\//, '').split('/');
  const branch = rest.join('/');
  const fetch = `git fetch ${isShallow(repository) ? '--unshallow ' : ''}`;
  const remotes = await listRemotes(repository);
  if (remotes.length === 0) throw badTarget(message, 'Name a local branch, since this repository has no remote.');
  const hint = remotes.includes(remote)
    ? `Check the name, or fetch it: \`${fetch}${remote} ${branch}:refs/remotes/${remote}/${branch}\`.`
    : `Check the name, or fetch it: \`${fetch}origin ${revision}:${revision}\`.`;
  throw badTarget(message, hint);
}

/** The branch that a change is for: `name`, else the remote's default branch, else `main`, else `master`. */
export async function resolveTarget(repository: Repository, name?: string): Promise<Target> {
  if (name !== undefined) return { name, commit: await resolveCommit(repository, name) };
  const usual = ['main', 'master'].flatMap((branch) => [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`]);
  const refs = await listRefs(repository, ['refs/remotes/*/HEAD', ...usual]);
  const defaults = refs.map(({ ref }) => ref).filter((ref) => /^refs\/remotes\/[^/]+\/HEAD$/.test(ref));
  for (const wanted of ['refs/remotes/origin/HEAD', ...defaults, ...usual]) {
    const found = refs.find(({ ref }) => ref === wanted);
    if (found) return { name: (found.pointsTo || found.ref).replace(/^refs\/\w+\//, ''), commit: found.commit };
  }
  await resolveCommit(repository, 'HEAD');
  const fetch = isShallow(repository) ? ' Fetch it first: `git fetch --unshallow origin main:main`.' : '';
  throw badTarget(
    'No target branch was found: there is no remote default branch, `main` or `master`.',
    `Name the branch that the change is for, with --base.${fetch}`,
  );
}

/** The branch that is checked out, by its name under `refs/heads/`. Undefined where `HEAD` is detached. */
export async function currentBranch(repository: Repository): Promise<string | undefined> {
  return (await askGit(repository, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '');
}

/** The parents of the commit that would be made now: `HEAD`, and during a merge `MERGE_HEAD`. */
export async function nextParents(repository: Repository): Promise<string[]> {
  const merging = join(repository.gitFolder, 'MERGE_HEAD');
  const others = existsSync(merging) ? (readFileSync(merging, 'latin1').match(/^[0-9a-f]{40,64}/gm) ?? []) : [];
  return [await resolveCommit(repository, 'HEAD'), ...others];
}

/** In a shallow clone, a nearer base may lie behind any commit whose parents were not fetched. */
async function isCutShort(repository: Repository, base: string | undefined, ends: string[]): Promise<boolean> {
  if (!isShallow(repository)) return false;
  if (!base) return true;
  if (base === ends[0]) return false;
  return (await git(repository, ['rev-list', '--max-parents=0', '-1', ...ends, `^${base}`, '--'])).length > 0;
}

/** The one merge base of the target and a head. `heads` is a commit, or the `nextParents` of the index or the files. */
export async function mergeBase(repository: Repository, target: Target, heads: readonly string[]): Promise<string> {
  const ends = [target.commit, ...heads];
  if (heads.includes(target.commit)) return target.commit;
  const { code, stdout, stderr } = await tryGit(repository, ['merge-base', '--all', ...ends]);
  if (code !== 0 && code !== 1) throw gitFailure(['merge-base'], stderr);
  const [base, ...others] = linesOf(stdout);
  if (others.length > 0) {
    const message = `This branch and ${target.name} have ${others.length + 1} merge bases, so the change is not defined.`;
    throw badTarget(message, `Merge the target first: \`git merge ${target.name}\`.`);
  }
  if (await isCutShort(repository, base, ends)) {
    throw badTarget(
      `This is a shallow clone, and it lacks the history that leads to the merge base with ${target.name}.`,
      FETCH_HISTORY,
    );
  }
  if (!base) throw badTarget(`This branch shares no history with ${target.name}.`, 'Name another target with --base.');
  return base;
}

/**
 * Whether `commit` is `tip` or one of its ancestors. It may be any text, such as a verdict's own claim. Undefined where
 * a shallow clone cannot tell.
 */
export async function isInHistory(repository: Repository, commit: string, tip: string) {
  if (!/^[0-9a-f]+$/.test(commit) || commit.length !== tip.length) return false;
  if (commit === tip || (await tryGit(repository, ['merge-base', '--is-ancestor', commit, tip])).code === 0)
    return true;
  return isShallow(repository) ? undefined : false;
}
