// A key is given as Git's `user.signingkey` is: as a path, or as the public key itself. This finds it, and says why it
// could not sign.
import { closeSync, existsSync, openSync, readFileSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { EvidenceError, signingFailed } from '../../lib/errors.ts';
import { unsupportedKeyType } from '../../lib/signatures/keys.ts';
import { quote } from '../../lib/wording.ts';
import { withScratch } from '../disk/scratch.ts';
import { isFile } from '../paths.ts';
import { codeOf } from '../system-errors.ts';
import { runOpenSsh, type SshResult } from './openssh.ts';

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
    throw signingFailed(
      'The text of a private key was given in place of its file.',
      'Save it in a file with mode 600, or add it to your agent and give its public key.',
    );
  }
  return withScratch('ao-evidence-sign-', async (scratch) => {
    const given = pathOfKey(key, cwd);
    const path = given ?? join(scratch, 'key');
    if (!given) await writeFile(path, `${key.replace(/^key::/, '').trim()}\n`, { mode: 0o600 });
    return use({ path, name: quote(key), scratch });
  });
}

const KEY_FILE_BYTES = 64 * 1024;
const WHICH_KEY = 'Give an SSH private key such as `~/.ssh/id_ed25519`, or the public key of one in your agent.';
const OTHER_AGENT =
  'If it is in another agent, such as a password manager’s, set SSH_AUTH_SOCK to that agent’s socket: signing does not read `IdentityAgent`.';

const refusal = (name: string, fault: string, hint: string) => signingFailed(`The key ${name} ${fault}`, hint);

function readKeyFile(path: string, name = quote(path)): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= KEY_FILE_BYTES ? readFileSync(path, 'utf8') : '';
  } catch (cause) {
    const fault = codeOf(cause) === 'ENOENT' ? 'does not exist' : 'could not be read';
    throw new EvidenceError('file.unreadable', `The key ${name} ${fault}.`, { hint: WHICH_KEY, cause });
  }
}

function checkType(name: string, publicKey: string) {
  const unsupported = unsupportedKeyType(PUBLIC_KEY.exec(publicKey)?.[1] ?? '');
  if (unsupported) throw refusal(name, 'would make a signature that cannot be checked.', unsupported);
}

async function isInAgent(path: string): Promise<boolean> {
  const fingerprint = /SHA256:\S+/.exec((await runOpenSsh('ssh-keygen', ['-l', '-f', path])).output)?.[0];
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

/** ssh-keygen believes the `.pub` beside a private key. If it is stale, signing fails, or an agent signs with the old key. */
function checkPublicHalf(name: string, privatePath: string, opened: SshResult) {
  const publicPath = `${privatePath}.pub`;
  const beside = isFile(publicPath) ? PUBLIC_KEY.exec(readKeyFile(publicPath))?.[2] : undefined;
  // OpenSSH's own format holds the public key unencrypted (PROTOCOL.key), so no passphrase is needed.
  const packed = /BEGIN OPENSSH PRIVATE\sKEY-----([^-]+)/.exec(readKeyFile(privatePath))?.[1];
  const own = PUBLIC_KEY.exec(opened.output)?.[2] ?? packed;
  if (!beside || !own || Buffer.from(own, 'base64').includes(Buffer.from(beside, 'base64'))) return;
  const hint = 'Write the .pub file again with what `ssh-keygen -y -f PRIVATE_KEY` prints.';
  throw refusal(name, `cannot sign: ${quote(publicPath)} is not the public half of the private key beside it.`, hint);
}

function checkOpened(name: string, { isSuccess, output, errors }: SshResult) {
  if (isSuccess) {
    checkType(name, output);
  } else if (errors.includes('bad permissions')) {
    throw refusal(name, 'can be read by other users, so ssh-keygen refuses it.', 'Run `chmod 600` on the private key.');
  } else if (!errors.includes('incorrect passphrase')) {
    const hint = 'A key pasted into a secret needs LF line endings and its final newline.';
    throw refusal(name, `could not be loaded. ssh-keygen says: ${errors}`, hint);
  } else if (!canAskForPassphrase()) {
    const hint = `Add it to your agent with \`ssh-add\`, or run this in a terminal. ${OTHER_AGENT}`;
    throw refusal(name, 'has a passphrase, and there is no terminal to ask for it.', hint);
  }
}

async function openPrivateKey(name: string, path: string): Promise<SshResult> {
  const opened = await runOpenSsh('ssh-keygen', ['-y', '-P', '', '-f', path]);
  checkPublicHalf(name, path, opened);
  return opened;
}

export async function checkKeyFile({ path, name }: KeyFile) {
  const content = readKeyFile(path, name);
  if (isPrivateKey(content)) {
    const opened = await openPrivateKey(name, path);
    if (opened.isSuccess || !(await isInAgent(path))) checkOpened(name, opened);
    return;
  }
  if (!PUBLIC_KEY.test(content)) throw refusal(name, 'is not an SSH key.', WHICH_KEY);
  checkType(name, content);
  if (await isInAgent(path)) return;

  // As ssh-keygen does, look beside a public key for its private half.
  const privatePath = path.replace(/\.pub$/, '');
  if (privatePath === path || !existsSync(privatePath)) {
    const hint = `Add the private key to your agent with \`ssh-add\`, or give its file. ${OTHER_AGENT}`;
    throw refusal(name, 'is a public key, and no SSH agent holds its private half.', hint);
  }
  checkOpened(name, await openPrivateKey(name, privatePath));
}

/**
 * Throws if signing with this key is bound to fail, so that long work is not done first. It asks for nothing. `key` is as
 * the user typed it, and `cwd` is where a relative path starts.
 */
export function checkSigningKey(key: string, { cwd }: { cwd?: string } = {}) {
  return withKeyFile(key, cwd, checkKeyFile);
}
