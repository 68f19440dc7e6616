import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/**
 * `OWNER/REPOSITORY@COMMIT` if the folder is a clone from GitHub at a commit that is there too, and otherwise ''.
 * `init` writes it into a workflow, so it is never a guess.
 * @param {string} root
 */
export function builtFrom(root) {
  if (!existsSync(join(root, '.git'))) return '';
  /** @param {string[]} args */
  const git = (...args) => spawnSync('git', args, { cwd: root, encoding: 'utf8' }).stdout?.trim() ?? '';
  const address = /^(?:(?:https|ssh):\/\/)?(?:[^@/]+@)?github\.com[:/]([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/;
  const repository = address.exec(git('config', 'remote.origin.url'))?.[1];
  if (!repository || !git('for-each-ref', '--contains', 'HEAD', 'refs/remotes/origin')) return '';
  return `${repository}@${git('rev-parse', 'HEAD')}`;
}
