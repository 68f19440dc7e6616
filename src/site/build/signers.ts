import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { ownError } from '../../lib/errors.ts';
import { parseAllowedSigners } from '../../lib/signatures/allowed-signers.ts';
import { errorMessage } from '../../lib/wording.ts';

function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new Error(`ALLOWED_SIGNERS names ${path}, which cannot be read as a UTF-8 file: ${errorMessage(error)}`, {
      cause: error,
    });
  }
}

function countSigners(path: string, text: string): number {
  try {
    return parseAllowedSigners(text).length;
  } catch (error) {
    const { message, hint = '' } = ownError(error);
    throw new Error(`ALLOWED_SIGNERS names ${path}. ${message} ${hint}`, { cause: error });
  }
}

/** The allowed-signers file that `ALLOWED_SIGNERS` names, for the verifier's page to carry. */
export function builtInSigners(env = process.env): { name: string; text: string } | undefined {
  if (!env.ALLOWED_SIGNERS) return undefined;
  // npm runs scripts in the project's root, and keeps the folder that the command was typed in.
  const path = resolve(env.INIT_CWD ?? '', env.ALLOWED_SIGNERS);
  const text = readText(path);
  if (/PRIVATE KEY-----|^PuTTY-User-Key-File/m.test(text)) {
    throw new Error(
      `ALLOWED_SIGNERS names ${path}, a private key, which the site would publish. Name a list of signers.`,
    );
  }
  if (countSigners(path, text) === 0) throw new Error(`ALLOWED_SIGNERS names ${path}, which lists no signer.`);
  return { name: basename(path), text };
}
