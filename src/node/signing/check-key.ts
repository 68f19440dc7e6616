import { closeSync, existsSync, openSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { EvidenceError } from '../../lib/errors.ts';
import { unsupportedKeyType } from '../../lib/signatures/keys.ts';
import { quote } from '../../lib/wording.ts';
import { codeOf } from '../system-errors.ts';
import { runOpenSsh } from './openssh.ts';

const KEY_FILE_BYTES = 64 * 1024;
const WHICH_FILE = 'Give an SSH private key such as `~/.ssh/id_ed25519`, or the `.pub` file of a key in your agent.';

const refusal = (keyFile: string, fault: string, hint: string) =>
  new EvidenceError('signing.failed', `The key ${quote(keyFile)} ${fault}`, { hint });

function readKeyFile(keyFile: string): string {
  try {
    const stats = statSync(keyFile);
    return stats.isFile() && stats.size <= KEY_FILE_BYTES ? readFileSync(keyFile, 'utf8') : '';
  } catch (cause) {
    const fault = codeOf(cause) === 'ENOENT' ? 'does not exist' : 'could not be read';
    throw new EvidenceError('file.unreadable', `The key ${quote(keyFile)} ${fault}.`, { hint: WHICH_FILE, cause });
  }
}

function checkType(keyFile: string, publicKey: string) {
  const unsupported = unsupportedKeyType(publicKey.trim().split(/\s/, 1)[0] ?? '');
  if (unsupported) throw refusal(keyFile, 'would make a signature that cannot be checked.', unsupported);
}

async function isInAgent(fingerprint: string | undefined): Promise<boolean> {
  const listing = fingerprint && (await runOpenSsh('ssh-add', ['-l']).catch(() => undefined));
  return Boolean(listing && listing.output.includes(fingerprint));
}

function canAskForPassphrase(): boolean {
  const { SSH_ASKPASS_REQUIRE, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.stdin.isTTY || SSH_ASKPASS_REQUIRE === 'force' || DISPLAY || WAYLAND_DISPLAY) return true;
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Throws if signing with this key is bound to fail, so that long work is not done first. It asks for nothing. */
export async function checkSigningKey(keyFile: string): Promise<void> {
  const [path, content] = [resolve(keyFile), readKeyFile(keyFile)];
  const isPrivate = content.includes('PRIVATE KEY-----');
  if (!isPrivate && !/^\s*[\w@.-]+[ \t]+AAAA/.test(content)) throw refusal(keyFile, 'is not an SSH key.', WHICH_FILE);
  if (!isPrivate) checkType(keyFile, content);
  const { output } = await runOpenSsh('ssh-keygen', ['-l', '-f', path]);
  if (await isInAgent(/SHA256:\S+/.exec(output)?.[0])) return;

  // As ssh-keygen does, look beside a public key for its private half.
  const privatePath = isPrivate ? path : path.replace(/\.pub$/, '');
  if (!isPrivate && (privatePath === path || !existsSync(privatePath))) {
    const hint = 'Add the private key to your agent with `ssh-add`, or give its file.';
    throw refusal(keyFile, 'is a public key, and no SSH agent holds its private half.', hint);
  }
  const opened = await runOpenSsh('ssh-keygen', ['-y', '-P', '', '-f', privatePath]);
  if (opened.isSuccess) {
    checkType(keyFile, opened.output);
  } else if (opened.errors.includes('bad permissions')) {
    throw refusal(
      keyFile,
      'can be read by other users, so ssh-keygen refuses it.',
      'Run `chmod 600` on the private key.',
    );
  } else if (!opened.errors.includes('incorrect passphrase')) {
    const hint = 'A key pasted into a secret needs LF line endings and its final newline.';
    throw refusal(keyFile, `could not be loaded. ssh-keygen says: ${opened.errors}`, hint);
  } else if (!canAskForPassphrase()) {
    const hint = 'Add it to your agent with `ssh-add`, or run this in a terminal.';
    throw refusal(keyFile, 'has a passphrase, and there is no terminal to ask for it.', hint);
  }
}
