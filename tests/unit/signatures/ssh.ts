// The real ssh-keygen in a folder of its own, away from the user's agent and terminal.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

export const MESSAGE = Buffer.from('{"schema_version":"verdict.v2"}\n');

export function openSsh() {
  const folder = mkdtempSync(join(tmpdir(), 'ssh-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (name: string) => join(folder, name);
  const keygen = (args: string[], input: Uint8Array = MESSAGE) =>
    spawnSync('ssh-keygen', args, { cwd: folder, input, encoding: 'utf8', env: { ...process.env, SSH_AUTH_SOCK: '' } });
  return {
    path,
    keygen,
    /** Returns the public key. */
    makeKey(name: string, ...args: string[]) {
      keygen(['-q', '-N', '', '-C', '', '-t', 'ed25519', '-f', name, ...args]);
      return readFileSync(path(`${name}.pub`), 'utf8').trim();
    },
    sign: (name: string, ...args: string[]) =>
      Buffer.from(keygen(['-Y', 'sign', '-n', 'agentops-verdict', '-f', name, ...args]).stdout),
    accepts(signature: string | Uint8Array, signers: string, principal = 'ana', ...args: string[]) {
      writeFileSync(path('signature'), signature);
      writeFileSync(path('signers'), signers);
      const files = ['-s', 'signature', '-f', 'signers'];
      return keygen(['-Y', 'verify', '-n', 'agentops-verdict', '-I', principal, ...files, ...args]).status === 0;
    },
  };
}
