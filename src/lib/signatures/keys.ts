// Turns SSH's keys and signatures into WebCrypto's: RFC 8709 (Ed25519), RFC 5656 (ECDSA), RFC 8332 (RSA), and OpenSSH's
// PROTOCOL.u2f for the `sk-` kinds, which are hardware keys.
import { base64urlnopad } from '@scure/base';
import type { ByteArray } from '../encoding/bytes.ts';
import { quote } from '../wording.ts';
import { malformed, SignatureError, WireReader } from './wire.ts';

type Verify = (algorithm: string, signature: ByteArray, data: ByteArray) => Promise<boolean>;

function leftPadded(bytes: ByteArray, length: number): ByteArray {
  if (bytes.length > length) throw malformed();
  const padded = new Uint8Array(length);
  padded.set(bytes, length - bytes.length);
  return padded;
}

function ed25519(reader: WireReader): Verify {
  const point = reader.string();
  if (point.length !== 32) throw malformed();
  return async (_, signature, data) => {
    if (signature.length !== 64) throw malformed();
    const key = await crypto.subtle.importKey('raw', point, 'Ed25519', false, ['verify']);
    return crypto.subtle.verify('Ed25519', key, signature, data);
  };
}

const ecdsa = (bits: number, hash: string) =>
  function (reader: WireReader): Verify {
    const width = Math.ceil(bits / 8);
    const [curve, point] = [reader.text(), reader.string()];
    if (curve !== `nistp${bits}` || point.length !== 1 + 2 * width || point[0] !== 4) throw malformed();
    return async (_, signature, data) => {
      const numbers = new WireReader(signature);
      const pair = Uint8Array.of(...leftPadded(numbers.positive(), width), ...leftPadded(numbers.positive(), width));
      numbers.end();
      const algorithm = { name: 'ECDSA', namedCurve: `P-${bits}`, hash };
      const key = await crypto.subtle.importKey('raw', point, algorithm, false, ['verify']);
      return crypto.subtle.verify(algorithm, key, pair, data);
    };
  };

const RSA_HASHES = new Map([
  ['rsa-sha2-256', 'SHA-256'],
  ['rsa-sha2-512', 'SHA-512'],
]);
/** OpenSSH's own bounds. */
const RSA_BITS = { least: 1024, most: 16_384 };

function rsa(reader: WireReader): Verify {
  const [exponent, modulus] = [reader.positive(), reader.positive()];
  const bits = 8 * modulus.length + 24 - Math.clz32(modulus[0] ?? 0);
  if (bits < RSA_BITS.least || bits > RSA_BITS.most)
    throw new SignatureError('invalid', `The RSA key has ${bits} bits, which OpenSSH refuses.`);
  return async (name, signature, data) => {
    const algorithm = { name: 'RSASSA-PKCS1-v1_5', hash: RSA_HASHES.get(name) ?? '' };
    const jwk = { kty: 'RSA', e: base64urlnopad.encode(exponent), n: base64urlnopad.encode(modulus) };
    const key = await crypto.subtle.importKey('jwk', jwk, algorithm, false, ['verify']);
    // Some agents drop a signature's leading zeros.
    return crypto.subtle.verify(algorithm, key, leftPadded(signature, modulus.length), data);
  };
}

const KEY_TYPES = new Map([
  ['ssh-ed25519', ed25519],
  ['ecdsa-sha2-nistp256', ecdsa(256, 'SHA-256')],
  ['ecdsa-sha2-nistp384', ecdsa(384, 'SHA-384')],
  ['ecdsa-sha2-nistp521', ecdsa(521, 'SHA-512')],
  ['ssh-rsa', rsa],
  ['sk-ssh-ed25519@openssh.com', ed25519],
  ['sk-ecdsa-sha2-nistp256@openssh.com', ecdsa(256, 'SHA-256')],
]);

export const keyTypeOf = (blob: ByteArray) => new WireReader(blob).text();

/** Why keys of this type cannot be checked, if they cannot. */
export function unsupportedKeyType(type: string): string | undefined {
  if (KEY_TYPES.has(type)) return undefined;
  return type.includes('-cert-')
    ? 'SSH certificates are not supported. Use the plain key.'
    : `Keys of type ${quote(type)} are not supported. Use an Ed25519, ECDSA or RSA key.`;
}

/** Whether a signature's algorithm, or the word before a key in a file, goes with this type of key. */
export const belongsTo = (type: string, name: string) => name === type || (type === 'ssh-rsa' && RSA_HASHES.has(name));

export function readKey(blob: ByteArray) {
  const reader = new WireReader(blob);
  const type = reader.text();
  const verify = KEY_TYPES.get(type)?.(reader);
  if (!verify) throw new SignatureError('unsupported', unsupportedKeyType(type) ?? '');
  // For a hardware key, this is the name under which it was enrolled.
  const application = type.startsWith('sk-') ? reader.string() : undefined;
  reader.end();
  return { type, application, verify };
}
