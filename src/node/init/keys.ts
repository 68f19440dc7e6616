// The lines of an allowed-signers file for the user's own SSH key, and for a new one for CI.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ownError, signingFailed } from '../../lib/errors.ts';
import { parseAllowedSigners } from '../../lib/signatures/allowed-signers.ts';
import { SIGNATURE_NAMESPACE } from '../../lib/signatures/verify.ts';
import { askGit, type GitPlace } from '../git/command.ts';
import { homeOf, isFile } from '../paths.ts';
import { isPrivateKey, pathOfKey, PUBLIC_KEY } from '../signing/key.ts';
import { runOpenSsh } from '../signing/openssh.ts';
import { reading } from '../system-errors.ts';

/** `key` is as `--sign` takes it, and `fault` says why it cannot be listed. All are missing if the user has no key. */
interface OwnKey {
  key?: string;
  line?: string;
  fault?: string;
}

function publicKeyText(key: string, top: string): string {
  const path = pathOfKey(key, top);
  if (!path) return key.replace(/^key::/, '');
  const file = [`${path}.pub`, path].find(isFile);
  return reading('', file ?? path, () => (file ? readFileSync(file, 'utf8') : ''));
}

export async function ownKey(repository: GitPlace): Promise<OwnKey> {
  const setting = (name: string) => askGit(repository, ['config', '--get', name]);
  const [key, email = ''] = await Promise.all([setting('user.signingkey'), setting('user.email')]);
  if (!key) return {};
  try {
    const text = publicKeyText(key, repository.top);
    if (isPrivateKey(text)) return { fault: 'It has no .pub file beside it.' };
    const [, type, blob] = PUBLIC_KEY.exec(text) ?? [];
    if (!type || !blob) return { fault: 'It is not an SSH key, or the file of one.' };
    // In such a file a space, a comma, a quote or a wildcard would change what the name means.
    const name = email.replace(/[\s,"*?!#]/g, '_') || 'me';
    const line = `${name} namespaces="${SIGNATURE_NAMESPACE}" ${type} ${blob}`;
    parseAllowedSigners(line);
    return { line, key };
  } catch (error) {
    return { fault: ownError(error).message };
  }
}

/** The key with which CI signs its verdicts. It has no passphrase, since nobody is there to type one.  */
export async function makeCiKey(env = process.env) {
  const folder = join(homeOf({ env }), '.ssh');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, `ao-evidence-ci-${randomUUID().slice(0, 8)}`);
  const { isSuccess, errors } = await runOpenSsh('ssh-keygen', ['-t', 'ed25519', '-N', '', '-C', 'ci', '-f', file]);
  if (!isSuccess) throw signingFailed(`No key could be made for CI: ${errors}`);
  return { file, line: `ci namespaces="${SIGNATURE_NAMESPACE}" ${readFileSync(`${file}.pub`, 'utf8').trim()}` };
}
