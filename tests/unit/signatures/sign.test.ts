import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { packBundle } from '../../../src/lib/create/bundle.ts';
import { checkSigningKey } from '../../../src/node/signing/key.ts';
import { signVerdict } from '../../../src/node/signing/sign.ts';
import { signBundle } from '../../../src/node/signing/sign-bundle.ts';
import { chainOf, storeEntries } from '../../support/evidence.ts';
import { MESSAGE, openSsh } from './ssh.ts';

const ssh = openSsh();
beforeEach(() => void vi.stubEnv('SSH_AUTH_SOCK', ''));
afterEach(() => vi.unstubAllEnvs());

async function expectSigns(name: string, publicKey: string) {
  const { signature, key } = await signVerdict(MESSAGE, ssh.path(name));
  expect(`${key.type} ${key.blob}`).toBe(publicKey);
  expect(ssh.accepts(signature, `ana ${publicKey}\n`)).toBe(true);
}

const expectRefused = (name: string, code: string, words: string) =>
  expect(checkSigningKey(ssh.path(name))).rejects.toMatchObject({ code, message: expect.stringContaining(words) });

test.each([
  ['ed25519', 256],
  ['ecdsa', 256],
  ['ecdsa', 384],
  ['ecdsa', 521],
  ['rsa', 2048],
])('ssh-keygen accepts what is signed with %s of %i bits, given either half', async (type, bits) => {
  const name = `${type} ${bits}`;
  const publicKey = ssh.makeKey(name, '-t', type, '-b', String(bits));
  await expectSigns(name, publicKey);
  await expectSigns(`${name}.pub`, publicKey);
});

test('a key’s passphrase is asked for, and a wrong one is named', async () => {
  const publicKey = ssh.makeKey('locked', '-a', '1', '-N', 'open sesame');
  writeFileSync(ssh.path('ask'), '#!/bin/sh\necho "$ANSWER"\n', { mode: 0o755 });
  vi.stubEnv('SSH_ASKPASS', ssh.path('ask')).stubEnv('SSH_ASKPASS_REQUIRE', 'force').stubEnv('ANSWER', 'open sesame');
  await expectSigns('locked', publicKey);
  vi.stubEnv('ANSWER', 'wrong');
  await expect(signVerdict(MESSAGE, ssh.path('locked'))).rejects.toThrow(/incorrect passphrase/);
});

test('a public key signs only while an agent holds its private half', async () => {
  const publicKey = ssh.makeKey('held');
  const agent = spawn('ssh-agent', ['-D', '-a', ssh.path('agent')], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  execFileSync('ssh-add', ['-q', ssh.path('held')], { env: { ...process.env, SSH_AUTH_SOCK: ssh.path('agent') } });
  rmSync(ssh.path('held'));
  await expectRefused('held.pub', 'signing.failed', 'no SSH agent holds');
  vi.stubEnv('SSH_AUTH_SOCK', ssh.path('agent'));
  await expectSigns('held.pub', publicKey);
  for (const typed of [publicKey, `key::${publicKey} a comment`]) {
    expect(publicKey).toContain((await signVerdict(MESSAGE, typed)).key.blob);
  }

  // With the agent's key beside it, ssh-keygen would sign with that one.
  ssh.makeKey('newer');
  writeFileSync(ssh.path('newer.pub'), publicKey);
  await expectRefused('newer', 'signing.failed', 'newer.pub');
  vi.stubEnv('SSH_AUTH_SOCK', '');
  await expect(checkSigningKey(publicKey)).rejects.toMatchObject({ hint: expect.stringContaining('SSH_AUTH_SOCK') });
});

test('a path starts at the given folder or at the home folder, and a private key is never quoted', async () => {
  const publicKey = ssh.makeKey('ssh-key');
  vi.stubEnv('HOME', ssh.path('.'));
  expect(publicKey).toContain((await signVerdict(MESSAGE, '~/ssh-key')).key.blob);
  expect(publicKey).toContain((await signVerdict(MESSAGE, 'ssh-key', { cwd: ssh.path('.') })).key.blob);
  await expect(checkSigningKey(readFileSync(ssh.path('ssh-key'), 'utf8'))).rejects.toThrow(
    /^The text of a private key/,
  );
});

test.each([
  ['plain', []],
  ['encrypted', ['-a', '1', '-N', 'open sesame']],
  ['pem', ['-t', 'ecdsa', '-m', 'PEM']],
])('a stale .pub beside a %s key is named beforehand', async (name, flags) => {
  ssh.makeKey(name, ...flags);
  writeFileSync(ssh.path(`${name}.pub`), ssh.makeKey(`old ${name}`));
  await expectRefused(name, 'signing.failed', 'is not the public half');
  await expectRefused(`${name}.pub`, 'signing.failed', 'is not the public half');
});

test('four signers at once leave four signatures', async () => {
  const { content } = await packBundle(
    storeEntries(chainOf()).map(({ path, content }) => ({ path, content: Buffer.from(content) })),
  );
  const bundle = ssh.path('bundle.tar.gz');
  writeFileSync(bundle, content);
  const names = ['a', 'b', 'c', 'd'];
  for (const name of names) ssh.makeKey(name);
  await Promise.all(names.map((name) => signBundle(bundle, ssh.path(name))));
  expect(execFileSync('tar', ['-tzf', bundle], { encoding: 'utf8' }).match(/\.sig$/gm)).toHaveLength(4);
  expect(await signBundle(bundle, ssh.path('a'))).toMatchObject({ existed: true });
});

test('a key that cannot sign is refused beforehand, with the cause', async () => {
  ssh.makeKey('key');
  ssh.keygen(['-s', 'key', '-I', 'ana', 'key.pub']);
  writeFileSync(ssh.path('notes'), 'Not a key\n');
  writeFileSync(ssh.path('cut'), readFileSync(ssh.path('key')).subarray(0, 100), { mode: 0o600 });
  await expectRefused('absent', 'file.unreadable', 'does not exist');
  await expectRefused('.', 'signing.failed', 'not an SSH key');
  await expectRefused('notes', 'signing.failed', 'not an SSH key');
  await expectRefused('cut', 'signing.failed', 'could not be loaded');
  await expectRefused('key-cert.pub', 'signing.failed', 'cannot be checked');
  chmodSync(ssh.path('key'), 0o644);
  await expectRefused('key', 'signing.failed', 'other users');
  vi.stubEnv('PATH', ssh.path('.'));
  await expectRefused('key', 'program.not-found', 'ssh-keygen');
});

test('a signature that does not verify is never returned', async () => {
  ssh.makeKey('real');
  writeFileSync(ssh.path('for-git'), ssh.sign('real', '-n', 'git'));
  const script = `#!/bin/sh\n[ "$1" = -y ] && cat "${ssh.path('real.pub')}"\n[ "$1" = -q ] && cp "${ssh.path('for-git')}" "$8.sig"\nexit 0\n`;
  writeFileSync(ssh.path('ssh-keygen'), script, { mode: 0o755 });
  vi.stubEnv('PATH', `${ssh.path('.')}:${process.env.PATH}`);
  await expect(signVerdict(MESSAGE, ssh.path('real'))).rejects.toThrow(/does not verify/);
});
