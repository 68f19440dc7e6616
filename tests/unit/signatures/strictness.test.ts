// What OpenSSH would refuse is refused here too, even where the arithmetic of the signature holds.
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { readEnvelope, SIGNATURE_NAMESPACE, signedData } from '../../../src/lib/signatures/verify.ts';
import { findSigner, parseAllowedSigners } from '../../../src/lib/signatures/allowed-signers.ts';
import { verifySignature } from '../../../src/lib/signatures/verify.ts';
import { WireReader, wireStrings } from '../../../src/lib/signatures/wire.ts';
import { armor, testKey } from '../../../src/site/conformance/kit/sign.ts';

const MESSAGE = Buffer.from('verdict');
const key = testKey('ana');
const blob = key.publicKey.split(' ')[1];
const verified = (publicKey, signature) =>
  verifySignature(Buffer.from(armor(publicKey, SIGNATURE_NAMESPACE, 'sha512', signature)), MESSAGE);
const lineFor = (type, ...fields) => `ana ${type} ${Buffer.from(wireStrings(type, ...fields)).toString('base64')}`;
const bytes = (length, first) => Buffer.alloc(length, 1).fill(first, 0, 1);

describe('an ECDSA signature', () => {
  const TYPE = 'ecdsa-sha2-nistp256';
  const pair = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const point = pair.publicKey.export({ format: 'der', type: 'spki' }).subarray(-65);
  const data = signedData(SIGNATURE_NAMESPACE, 'sha512', createHash('sha512').update(MESSAGE).digest());
  const raw = sign('sha256', data, { key: pair.privateKey, dsaEncoding: 'ieee-p1363' });
  const numbers = wireStrings(...[0, 32].map((at) => Buffer.of(0, ...raw.subarray(at, at + 32))));
  const parity = point[64] & 1;

  test.each([
    ['its key as OpenSSH writes it', point, TYPE, 'valid'],
    ['a compressed point', Buffer.of(2 + parity, ...point.subarray(1, 33)), TYPE, 'invalid'],
    ['a hybrid point', Buffer.of(6 + parity, ...point.subarray(1)), TYPE, 'invalid'],
    ['a point that is not on the curve', bytes(65, 4), TYPE, 'invalid'],
    ['the name of an RSA algorithm', point, 'rsa-sha2-256', 'invalid'],
    ['the name of WebAuthn', point, `webauthn-${TYPE}`, 'unsupported'],
  ])('with %s', async (_, written, algorithm, status) => {
    const result = await verified(wireStrings(TYPE, 'nistp256', written), wireStrings(algorithm, numbers));
    expect(result).toMatchObject({ status, key: { type: TYPE } });
  });
});

test('an Ed25519 signature is invalid under the name of an RSA algorithm', async () => {
  const { publicKey, signature } = readEnvelope(Buffer.from(key.sign(MESSAGE)));
  const renamed = wireStrings('rsa-sha2-512', signature.subarray(-64));
  expect((await verified(publicKey, renamed)).status).toBe('invalid');
});

test.each([[[0x80]], [[0xff, 1]], [[0]], [[]]])('the number %j is not positive', (number) => {
  expect(() => new WireReader(wireStrings(Buffer.from(number))).positive()).toThrow('damaged');
});

test.each([
  ['a short Ed25519 key', lineFor('ssh-ed25519', bytes(31, 1))],
  ['a short ECDSA key', lineFor('ecdsa-sha2-nistp256', 'nistp256', bytes(64, 4))],
  ['an RSA key of 16,385 bits', lineFor('ssh-rsa', bytes(3, 1), bytes(2049, 1))],
  ...['120300101', '203001011', '20300101Z+1', '19700101Z'].map((time) => [
    `the time ${time}`,
    key.line('ana', `valid-after="${time}"`),
  ]),
])('a list of signers with %s is refused', (_, line) => {
  expect(() => parseAllowedSigners(line)).toThrow(expect.objectContaining({ code: 'signers.invalid' }));
});

test.each([
  ['no name', key.line(','), 'not-listed'],
  ['a namespace with a `!` inside', key.line('ana', 'namespaces="agentops!-verdict"'), 'namespace'],
])('a line with %s allows nothing', (_, line, status) => {
  expect(findSigner(parseAllowedSigners(line), { blob }).status).toBe(status);
});

test('a listed key of an unsupported type allows nothing, and the list says why', () => {
  const line = lineFor('ssh-dss', 'p');
  expect(findSigner(parseAllowedSigners(line), { blob: line.split(' ')[2] })).toEqual({
    status: 'not-listed',
    reason: expect.stringContaining('"ssh-dss" are not supported'),
  });
});

test('an expired key is not allowed at a time that is no time', () => {
  const signers = parseAllowedSigners(key.line('ana', 'valid-before="20200101"'));
  expect(() => findSigner(signers, { blob }, new Date('never'))).toThrow(TypeError);
});
