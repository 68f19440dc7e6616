// A repository inside the project reaches a clone only as a submodule, with a commit and an entry in .gitmodules.
import { isRegular, type PathEntry } from '../../lib/policy/change.ts';
import { fieldsOf, tryGit } from '../git/command.ts';
import { hasNoCommit } from '../git/working-tree.ts';
import type { Snapshot } from './snapshot.ts';

async function pathsNamedIn({ git, read }: Snapshot, gitmodules?: PathEntry): Promise<string[]> {
  if (!git || !isRegular(gitmodules)) return [];
  const args = ['config', '-z', '--file', '-', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const { stdout } = await tryGit(git.scratch.repository, args, await read(gitmodules, '.gitmodules'));
  return fieldsOf(stdout).map((setting) => setting.slice(setting.indexOf('\n') + 1));
}

/** Those that the change adds or moves, or whose entry it removes. */
export async function nestedRepositoriesIn(snapshot: Snapshot): Promise<string[]> {
  const { differences, entry } = snapshot;
  const moved = differences.filter(({ after }) => after?.mode === 'submodule').map(({ path }) => path);
  const namedBefore = await pathsNamedIn(snapshot, differences.find(({ path }) => path === '.gitmodules')?.before);
  const candidates = new Set([...moved, ...namedBefore]);
  const named = candidates.size > 0 ? await pathsNamedIn(snapshot, await entry('.gitmodules')) : [];
  const nested: string[] = [];
  for (const path of candidates) {
    const found = await entry(path);
    if (found?.mode === 'submodule' && (hasNoCommit(found) || !named.includes(path))) nested.push(path);
  }
  return nested;
}
