// A key is given as Git's `user.signingkey` is: as a path, or as the public key itself.
import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { EvidenceError } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';
import { withScratch } from '../disk/scratch.ts';

export const PUBLIC_KEY = /^\s*([\w@.-]+)[ \t]+(AAAA\S*)/;
export const isPrivateKey = (text: string) => text.includes('PRIVATE KEY-----');

export interface KeyFile {
  path: string;
  /** How a message names the key. */
  name: string;
  /** A private folder that is removed afterwards. */
  scratch: string;
}

/** The file that `key` names. Undefined if it is the key itself. */
export function pathOfKey(key: string, cwd = '.'): string | undefined {
  if (key.startsWith('key::') || PUBLIC_KEY.test(key)) return undefined;
  return key.startsWith('~/') || key.startsWith(`~${sep}`) ? join(homedir(), key.slice(2)) : resolve(cwd, key);
}

/** ssh-keygen takes only files. */
export async function withKeyFile<Result>(
  key: string,
  cwd: string | undefined,
  use: (file: KeyFile) => Promise<Result>,
): Promise<Result> {
  if (isPrivateKey(key)) {
    // Any other message would quote it.
    throw new EvidenceError('signing.failed', 'The text of a private key was given in place of its file.', {
      hint: 'Save it in a file with mode 600, or add it to your agent and give its public key.',
    });
  }
  return withScratch('ao-evidence-sign-', async (scratch) => {
    const given = pathOfKey(key, cwd);
    const path = given ?? join(scratch, 'key');
    if (!given) await writeFile(path, `${key.replace(/^key::/, '').trim()}\n`, { mode: 0o600 });
    return use({ path, name: quote(key), scratch });
  });
}
