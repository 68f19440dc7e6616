// Keys for examples and vectors. Anyone can derive them from their names, so never accept one for real work.
import { createHash, createPrivateKey, createPublicKey, sign } from 'node:crypto';
import { BEGIN, END, MAGIC, SIGNATURE_NAMESPACE, signedData } from '../../../lib/signatures/verify.ts';
import { uint32, wireStrings } from '../../../lib/signatures/wire.ts';

const TYPE = 'ssh-ed25519';
/** What comes before an Ed25519 seed in PKCS #8: RFC 8410, section 7. */
const PKCS8_START = Buffer.from('302e020100300506032b657004220420', 'hex');

const hash = (name: string, data: string | Uint8Array) => createHash(name).update(data).digest();

/** The text of a `.sig` file around these fields, as `ssh-keygen` lays it out. */
export function armor(publicKey: Uint8Array, namespace: string, hashName: string, signature: Uint8Array): string {
  const fields = wireStrings(publicKey, namespace, '', hashName, signature);
  const body = Buffer.concat([Buffer.from(MAGIC), uint32(1), fields]).toString('base64');
  return `${BEGIN}\n${body.replace(/.{1,70}/g, '$&\n')}${END}\n`;
}

/** The same name always gives the same key, and the same bytes the same signature. */
export function testKey(name: string) {
  const seed = hash('sha256', `agentops-evidence test key: ${name}`);
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_START, seed]), format: 'der', type: 'pkcs8' });
  const blob = wireStrings(TYPE, createPublicKey(key).export({ format: 'der', type: 'spki' }).subarray(-32));
  const publicKey = `${TYPE} ${Buffer.from(blob).toString('base64')}`;
  return {
    /** As in a `.pub` file. */
    publicKey,
    fingerprint: `SHA256:${hash('sha256', blob).toString('base64').replace('=', '')}`,
    /** The text of a `.sig` file. */
    sign(bytes: string | Uint8Array, namespace = SIGNATURE_NAMESPACE): string {
      const signature = sign(null, signedData(namespace, 'sha512', hash('sha512', bytes)), key);
      return armor(blob, namespace, 'sha512', wireStrings(TYPE, signature));
    },
    /** A line for an allowed-signers file, with its newline. */
    line: (principal: string, options?: string) => `${[principal, options, publicKey].filter(Boolean).join(' ')}\n`,
  };
}
