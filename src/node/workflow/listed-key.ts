// The target's list of signers, and Git's own signing key where that list has it.
import { join } from 'node:path';
import { attempt } from '../../lib/errors.ts';
import { findSigner, parseAllowedSigners } from '../../lib/signatures/allowed-signers.ts';
import { askGit } from '../git/command.ts';
import { ownKey } from '../init/keys.ts';
import type { ReadingContext } from '../project/context.ts';
import { readAgain } from '../project/intent-file.ts';
import { checkSigningKey, pathOfKey } from '../signing/key.ts';
import { environmentFor } from './context.ts';
import type { OpenChange } from './open-change.ts';
import type { WorkflowRequest } from './request.ts';

/** The text of the list of signers that the gate will use, if there is one. */
export async function signersOf({ project, settings, settingsTree }: OpenChange<ReadingContext>) {
  if (!settings.signers) return undefined;

  const bytes = settingsTree
    ? await settingsTree.readFile(settings.signers)
    : readAgain(join(project.top, settings.signers));
  return bytes && new TextDecoder().decode(bytes);
}

/** Git's `user.signingkey`, as `--sign` takes it, if the gate would accept it. */
export async function listedKey(change: OpenChange<ReadingContext>) {
  const { repository, top } = change.project;
  const list = await signersOf(change);
  if (!repository || !list) return undefined;
  const { key, line = '' } = await ownKey(repository);
  const signers = attempt(() => parseAllowedSigners(list)) ?? [];
  const isListed = key && parseAllowedSigners(line).some((own) => findSigner(signers, own).status === 'allowed');
  return isListed ? (pathOfKey(key, top) ?? key) : undefined;
}

/**
 * Settles which key signs, before anything is launched. Git's key is used only for someone who has Git sign every
 * commit, since they already let it sign without being asked.
 */
export async function withSigning(change: OpenChange, { sign }: WorkflowRequest) {
  const { project } = change;
  if (sign !== undefined || !project.repository) return change;
  const signsCommits = await askGit(project.repository, ['config', '--type=bool', 'commit.gpgsign']);
  const key = signsCommits === 'true' ? await listedKey(change) : undefined;
  if (key) await checkSigningKey(key, { cwd: project.cwd });
  return { ...change, sign: key, env: environmentFor(project, key) };
}
