import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { EvidenceError } from '../../../src/lib/errors.ts';
import { findSigner, parseAllowedSigners } from '../../../src/lib/signatures/allowed-signers.ts';
import { testKey } from '../../../src/site/conformance/kit/sign.ts';
import { runs } from '../../support/runs.ts';
import { MESSAGE, openSsh } from './ssh.ts';

const ssh = openSsh();
const [ana, ben] = [testKey('ana'), testKey('ben')];
const signature = ana.sign(MESSAGE);
const NOW = new Date('2030-01-15T12:00:00.900Z');
const withKeys = (text: string) => text.replace(/KEY(?!-)/g, ana.publicKey).replaceAll('OTHER', ben.publicKey);
const find = (text: string) =>
  findSigner(parseAllowedSigners(withKeys(text)), { blob: ana.publicKey.split(' ')[1] }, NOW);
const sshAccepts = (text: string, principal = 'ana') =>
  ssh.accepts(signature, withKeys(text), principal, '-O', 'verify-time=20300115120000Z');
afterEach(() => vi.unstubAllEnvs());

test.each([
  ['ana KEY', ['ana']],
  ['# Team\r\n\r\n  \tana\t KEY a "comment\r\nben OTHER\r\n', ['ana']],
  ['ana,ana@example.com KEY\nci KEY', ['ana', 'ana@example.com', 'ci']],
  ['"Ana Example,ci" KEY', ['Ana Example', 'ci']],
  ['ci,"Ana Example" namespaces="git,agentops-verdict" KEY', ['ci', 'Ana Example']],
  ['*@example.com,!ben@example.com KEY', ['*@example.com']],
  ['ana,ben,!b* KEY', ['ana']],
  ['ana NameSpaces="a \\" b,agent?ps-*",valid-after="20300101" KEY', ['ana']],
  ['ana valid-after="20300115120000Z" KEY', ['ana']],
  ['ana valid-before="203001151200UTC" KEY', ['ana']],
  ['old valid-before="20200101" KEY\nana KEY\n* cert-authority OTHER', ['ana']],
])('%j allows %j, as in ssh-keygen', (text, principals) => {
  expect(find(text)).toEqual({ status: 'allowed', principals });
  for (const principal of principals) expect(sshAccepts(text, principal)).toBe(true);
});

test.each([
  ['', 'not-listed'],
  ['# ana KEY\nana OTHER KEY', 'not-listed'],
  ['!ben KEY', 'not-listed'],
  ['ana,!ana KEY', 'not-listed'],
  ['ana Cert-Authority KEY', 'not-listed'],
  ...[
    'git',
    '',
    '*,!agentops-*',
    '!git',
    'agentops',
    'git, agentops-verdict',
    '[a]gentops-*',
    'AGENTOPS-VERDICT',
    '.',
  ].map((list) => [`ana namespaces="${list}" KEY`, 'namespace']),
  ['ana valid-after="20300115120001Z" KEY', 'not-yet-valid'],
  ['ana valid-before="20300115115959z" KEY', 'expired'],
  ['ana valid-before="20300115Z" KEY', 'expired'],
])('%j refuses the key (%s), as ssh-keygen does', (text, status) => {
  expect([find(text).status, sshAccepts(text)]).toEqual([status, false]);
});

test.each([
  ['Asia/Tokyo', 'expired'],
  ['America/New_York', 'allowed'],
])('a time with no zone is local: in %s the key is %s', (zone, status) => {
  vi.stubEnv('TZ', zone);
  const text = 'ana valid-before="203001151200" KEY';
  expect([find(text).status, sshAccepts(text)]).toEqual([status, status === 'allowed']);
});

test.each([
  ['KEY ana@laptop', 'no name'],
  ['ana', 'no key'],
  ['"ana KEY', 'not closed'],
  ['ana, ben KEY', 'unknown option "ben"'],
  ['ana no-touch-required KEY', 'unknown option'],
  ['ana namespaces=agentops-verdict KEY', 'double quotes'],
  ['ana namespaces="*"x KEY', 'double quotes'],
  ['ana namespaces="*",namespaces="*" KEY', 'twice'],
  ['ana namespaces="*", KEY', 'comma'],
  ['ana namespaces="*" valid-after="20200101" KEY', 'no whole public key'],
  ['ana valid-after="2020-01-01" KEY', 'no time'],
  ['ana valid-after="20201301" KEY', 'no time'],
  ['ana valid-after="20200101",valid-before="20200101" KEY', 'not later'],
  [`ana ${ana.publicKey.slice(0, -4)}`, 'no whole public key'],
  [`ana ${ana.publicKey.replace('ssh-ed25519', 'ssh-rsa')}`, 'no whole public key'],
  ['-----BEGIN OPENSSH PRIVATE KEY-----', 'private key'],
  ['# Team\rana KEY', 'carriage return'],
  [Buffer.from('\ufeffana KEY', 'utf16le').toString(), 'UTF-16'],
])('%j is a bad line: %s', (line, fault) => {
  const message = expect.stringMatching(`^Line 2 .*${fault}`);
  expect(() => find(`ben OTHER\n${line}`)).toThrow(expect.objectContaining({ code: 'signers.invalid', message }));
  expect(sshAccepts(line)).toBe(false);
});

test('a byte order mark is no part of the first name, and cert-authority is named as unsupported', () => {
  expect(find('\ufeffana KEY').principals).toEqual(['ana']);
  for (const text of ['* cert-authority KEY', '* cert-authority OTHER'])
    expect(find(text).reason).toContain('cert-authority is not supported');
});

test('a generated line allows the key only where ssh-keygen does', () => {
  const pieces = [
    ' ',
    '\t',
    ',',
    '"',
    '\\',
    '!',
    '*',
    '#',
    '=',
    'ana',
    'cert-authority',
    'namespaces="*"',
    'valid-before="20310101Z"',
  ];
  const edit = fc.tuple(fc.noBias(fc.nat(50)), fc.nat(1), fc.constantFrom(...pieces));
  const check = async (start: string, edits: [number, number, string][]) => {
    const line = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), start);
    try {
      const { principals } = find(`${line} KEY`);
      if (principals) expect(sshAccepts(`${line} KEY`, principals[0])).toBe(true);
    } catch (error) {
      if (!(error instanceof EvidenceError)) throw error;
    }
  };
  const start = fc.constantFrom('ana', '"ana,ben" namespaces="git,agentops-*",valid-after="20200101"');
  return fc.assert(fc.property(start, fc.array(edit, { minLength: 1, maxLength: 2 }), check), runs(300));
});
