import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { BEGIN, END, readEnvelope, signedData } from '../../../src/lib/signatures/verify.ts';
import { findSigner, parseAllowedSigners } from '../../../src/lib/signatures/allowed-signers.ts';
import { looksLikeSignature, verifySignature } from '../../../src/lib/signatures/verify.ts';
import { uint32, WireReader, wireStrings } from '../../../src/lib/signatures/wire.ts';
import { armor, testKey } from '../../../src/site/conformance/kit/sign.ts';
import { runs } from '../../support/runs.ts';
import { MESSAGE, openSsh } from './ssh.ts';

const ssh = openSsh();
const NAMESPACE = 'agentops-verdict';
const hash = (name: string, data: string | Uint8Array) => createHash(name).update(data).digest();
const check = (signature: string | Uint8Array, message = MESSAGE) => verifySignature(Buffer.from(signature), message);
const statusOf = async (signature: string | Uint8Array) => (await check(signature)).status;
const bodyOf = (signature) => Buffer.from(String(signature).replace(/-----.*-----/g, ''), 'base64');
const armored = (body) => `${BEGIN}\n${Buffer.from(body).toString('base64')}\n${END}\n`;
const mpint = (bytes: Buffer) => Buffer.concat([Buffer.of(0), bytes]);
const DATA = signedData(NAMESPACE, 'sha512', hash('sha512', MESSAGE));

const KINDS = {
  ed25519: ['ed25519', 256],
  p256: ['ecdsa', 256],
  p384: ['ecdsa', 384],
  p521: ['ecdsa', 521],
  rsa: ['rsa', 2048],
};
const made = Object.entries(KINDS).map(([name, [type, bits]]) => ({
  name,
  publicKey: ssh.makeKey(name, '-t', type, '-b', String(bits)),
  signature: ssh.sign(name),
}));

/** What a hardware key would send, which ssh-keygen cannot make without one. */
function hardwareSignature(isEcdsa: boolean, flags: number, signedFlags = flags) {
  const { privateKey, publicKey } = generateKeyPairSync(isEcdsa ? 'ec' : 'ed25519', { namedCurve: 'P-256' });
  const point = publicKey.export({ format: 'der', type: 'spki' }).subarray(isEcdsa ? -65 : -32);
  const type = isEcdsa ? 'sk-ecdsa-sha2-nistp256@openssh.com' : 'sk-ssh-ed25519@openssh.com';
  const blob = wireStrings(type, ...(isEcdsa ? ['nistp256'] : []), point, 'ssh:work');
  const data = Buffer.concat([hash('sha256', 'ssh:work'), Buffer.of(signedFlags), uint32(7), hash('sha256', DATA)]);
  const raw = sign(isEcdsa ? 'sha256' : null, data, { key: privateKey, dsaEncoding: 'ieee-p1363' });
  const inner = isEcdsa ? wireStrings(mpint(raw.subarray(0, 32)), mpint(raw.subarray(32))) : raw;
  const signature = armor(
    blob,
    NAMESPACE,
    'sha512',
    Buffer.concat([wireStrings(type, inner), Buffer.of(flags), uint32(7)]),
  );
  return { signature, line: `ana ${type} ${Buffer.from(blob).toString('base64')}\n` };
}

describe.each(made)('ssh-keygen’s $name signature', ({ name, publicKey, signature }) => {
  test('is valid with either hash, and names its key', async () => {
    const [type, blob] = publicKey.split(' ');
    const fingerprint = ssh.keygen(['-l', '-f', name]).stdout.split(' ')[1];
    for (const each of [signature, ssh.sign(name, '-O', 'hashalg=sha256')])
      expect(await check(each)).toEqual({ status: 'valid', key: { type, blob, fingerprint } });
  });

  test('is invalid for other bytes, or in another namespace', async () => {
    expect(await check(signature, MESSAGE.subarray(0, -1))).toMatchObject({ status: 'invalid' });
    const forGit = ssh.sign(name, '-n', 'git');
    expect(await check(forGit)).toMatchObject({ status: 'invalid', reason: expect.stringContaining('"git"') });
    const envelope = readEnvelope(forGit);
    expect(await statusOf(armor(envelope.publicKey, NAMESPACE, 'sha512', envelope.signature))).toBe('invalid');
  });

  test('is not valid with any byte changed, or with one added to any part', async () => {
    const body = bodyOf(signature);
    for (let at = 0; at < body.length; at++)
      expect(await statusOf(armored(Uint8Array.from(body).with(at, body[at] ^ 1)))).not.toBe('valid');
    const parts = readEnvelope(signature);
    const longer = (bytes: Uint8Array) => Buffer.concat([bytes, Buffer.of(0)]);
    const reader = new WireReader(parts.signature);
    for (const each of [
      armored(longer(body)),
      armor(longer(parts.publicKey), NAMESPACE, 'sha512', parts.signature),
      armor(parts.publicKey, NAMESPACE, 'sha512', longer(parts.signature)),
      armor(parts.publicKey, NAMESPACE, 'sha512', wireStrings(reader.text(), longer(reader.string()))),
    ])
      expect(await statusOf(each)).toBe('invalid');
  });
});

describe.each([false, true])('a hardware key (ECDSA: %s)', (isEcdsa) => {
  test.each([0, 1, 4, 5])(
    'is valid with the flags %i, as for ssh-keygen, but allowed only with a touch',
    async (flags) => {
      const { signature, line } = hardwareSignature(isEcdsa, flags);
      expect(ssh.accepts(signature, line)).toBe(true);
      const { status, key } = await check(signature);
      const signer = findSigner(parseAllowedSigners(line), key);
      expect([status, signer.status]).toEqual(['valid', flags % 2 ? 'allowed' : 'untouched']);
    },
  );

  test('cannot be given a touch afterwards', async () => {
    const { signature, line } = hardwareSignature(isEcdsa, 1, 0);
    expect([ssh.accepts(signature, line), await statusOf(signature)]).toEqual([false, 'invalid']);
  });
});

test.each([
  [1024, 'rsa-sha2-256', 'sha256', 'valid'],
  [1024, 'rsa-sha2-512', 'sha256', 'invalid'],
  [1024, 'ssh-ed25519', 'sha256', 'invalid'],
  [1024, 'ssh-rsa', 'sha1', 'unsupported'],
  [1023, 'rsa-sha2-256', 'sha256', 'invalid'],
])('RSA of %i bits, called %s and made with %s, is %s', async (modulusLength, algorithm, digest, status) => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength });
  const { e, n } = publicKey.export({ format: 'jwk' });
  const blob = wireStrings('ssh-rsa', Buffer.from(e, 'base64url'), mpint(Buffer.from(n, 'base64url')));
  const signature = armor(blob, NAMESPACE, 'sha512', wireStrings(algorithm, sign(digest, DATA, privateKey)));
  expect(await statusOf(signature)).toBe(status);
  expect(ssh.accepts(signature, `ana ssh-rsa ${Buffer.from(blob).toString('base64')}\n`)).toBe(status === 'valid');
});

describe('a test key', () => {
  const key = testKey('ana');
  const signature = key.sign(MESSAGE);

  test('signs as ssh-keygen does, and always the same', async () => {
    expect(ssh.accepts(signature, key.line('ana', `namespaces="${NAMESPACE}"`))).toBe(true);
    expect(ssh.accepts(signature, testKey('ben').line('ana'))).toBe(false);
    expect(testKey('ana').sign(MESSAGE)).toBe(signature);
    expect((await check(signature)).key.fingerprint).toBe(key.fingerprint);
  });

  test('may be saved with CRLF, a byte order mark or other blanks', async () => {
    for (const saved of [
      `\ufeff${signature.replaceAll('\n', '\r\n')}`,
      `\n${signature.trimEnd()}`,
      signature.replaceAll('\n', ' \n'),
    ])
      expect([looksLikeSignature(Buffer.from(saved)), await statusOf(saved)]).toEqual([true, 'valid']);
  });

  test('is invalid when cut short, doubled, huge or not there', async () => {
    for (const saved of [
      signature.slice(0, 200),
      signature + signature,
      signature + ' '.repeat(70_000),
      '',
      key.publicKey,
    ])
      expect(await statusOf(saved)).toBe('invalid');
    expect(looksLikeSignature(Buffer.from(`An example:\n${signature}`))).toBe(false);
  });

  test('is unsupported where WebCrypto lacks Ed25519', async () => {
    vi.spyOn(crypto.subtle, 'importKey').mockRejectedValueOnce(new DOMException('No', 'NotSupportedError'));
    expect(await check(signature)).toMatchObject({ status: 'unsupported', reason: expect.stringContaining('Ed25519') });
  });
});

test('a certificate, another kind of key, another hash and a later version are unsupported', async () => {
  ssh.keygen(['-s', 'p256', '-I', 'ana', '-n', 'ana', 'ed25519.pub']);
  const { publicKey, signature } = readEnvelope(made[0].signature);
  for (const [each, word] of [
    [ssh.sign('ed25519-cert.pub'), 'certificate'],
    [armor(wireStrings('ssh-dss', 'p', 'q', 'g', 'y'), NAMESPACE, 'sha512', signature), 'ssh-dss'],
    [armor(publicKey, NAMESPACE, 'sha1', signature), 'sha1'],
    [armored(Uint8Array.from(bodyOf(made[0].signature)).with(9, 2)), 'version 2'],
  ])
    expect(await check(each)).toMatchObject({ status: 'unsupported', reason: expect.stringContaining(word) });
});

test('a damaged signature gets an answer, and is valid only if ssh-keygen agrees', () => {
  const edit = fc.tuple(
    fc.noBias(fc.nat(700)),
    fc.nat(6),
    fc.array(fc.oneof(fc.nat(255), fc.constantFrom(0, 255)), { maxLength: 6 }),
  );
  const survives = async ({ publicKey, signature }, isText: boolean, edits) => {
    const bytes = [...(isText ? signature : bodyOf(signature))];
    for (const [at, cut, put] of edits) bytes.splice(at % bytes.length, cut, ...put);
    const damaged = isText ? Buffer.from(bytes) : armored(bytes);
    if ((await statusOf(damaged)) !== 'valid' || bodyOf(damaged).equals(bodyOf(signature))) return;
    expect(ssh.accepts(armored(bodyOf(damaged)), `ana ${publicKey}\n`)).toBe(true);
  };
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  return fc.assert(fc.property(fc.constantFrom(...made), fc.boolean(), edits, survives), runs(2000));
});
