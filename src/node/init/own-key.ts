// The line of an allowed-signers file for the SSH key that the user signs commits with.
import { readFileSync } from 'node:fs';
import { EvidenceError } from '../../lib/errors.ts';
import { parseAllowedSigners } from '../../lib/signatures/allowed-signers.ts';
import { SIGNATURE_NAMESPACE } from '../../lib/signatures/envelope.ts';
import { tryGit, type GitPlace } from '../git/command.ts';
import { isFile } from '../paths.ts';
import { isPrivateKey, pathOfKey, PUBLIC_KEY } from '../signing/key-file.ts';
import { cannotRead } from '../system-errors.ts';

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
  try {
    return file ? readFileSync(file, 'utf8') : '';
  } catch (error) {
    throw cannotRead('', file ?? path, error);
  }
}

export async function ownKey(repository: GitPlace): Promise<OwnKey> {
  const setting = async (name: string) =>
    (await tryGit(repository, ['config', '--get', name])).stdout.toString().trim();
  const [key, email] = await Promise.all([setting('user.signingkey'), setting('user.email')]);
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
    if (error instanceof EvidenceError) return { fault: error.message };
    throw error;
  }
}
