// The file that `ssh-keygen -Y sign` writes: OpenSSH's PROTOCOL.sshsig.
import { base64 } from '@scure/base';
import { concatBytes, utf8, type ByteArray } from '../encoding/bytes.ts';
import { quote } from '../wording.ts';
import { malformed, SignatureError, WireReader, wireStrings } from './wire.ts';

/** What a verdict is signed for. A signature made for another purpose, such as a Git commit, does not count. */
export const SIGNATURE_NAMESPACE = 'agentops-verdict';

export const MAGIC = 'SSHSIG';
export const BEGIN = '-----BEGIN SSH SIGNATURE-----';
export const END = '-----END SSH SIGNATURE-----';
const ARMOR = new RegExp(`^${BEGIN}([A-Za-z0-9+/=\\s]*)${END}$`);

/** Ten times the size of a signature by the largest RSA key. */
export const SIGNATURE_BYTES = 64 * 1024;

const decoder = new TextDecoder();

/** Whether a file starts as an SSH signature does, whole or not. */
export function looksLikeSignature(bytes: Uint8Array): boolean {
  return decoder.decode(bytes.subarray(0, 256)).trimStart().startsWith(BEGIN);
}

function unarmor(armored: Uint8Array): ByteArray {
  if (!looksLikeSignature(armored))
    throw new SignatureError(
      'invalid',
      `The file is not an SSH signature, which is UTF-8 text that starts with ${BEGIN}.`,
    );
  if (armored.length > SIGNATURE_BYTES) throw new SignatureError('invalid', 'The file is too large for a signature.');
  const text = decoder.decode(armored).trim();
  if (text.includes(END) && text.indexOf(END) < text.length - END.length)
    throw new SignatureError('invalid', 'Other text follows the signature. Each signature needs a file of its own.');
  try {
    return new Uint8Array(base64.decode(ARMOR.exec(text)?.[1]?.replace(/\s/g, '') ?? ''));
  } catch {
    throw malformed();
  }
}

export function readEnvelope(armored: Uint8Array) {
  const reader = new WireReader(unarmor(armored));
  if (String.fromCharCode(...reader.take(MAGIC.length)) !== MAGIC) throw malformed();
  const version = reader.uint32();
  if (version === 0) throw malformed();
  if (version > 1) throw new SignatureError('unsupported', `The signature has version ${version}, and only 1 is read.`);
  const [publicKey, namespace] = [reader.string(), reader.text()];
  // A reserved field, which the format says to ignore.
  reader.string();
  const [hashName, signature] = [reader.text(), reader.string()];
  reader.end();
  return { publicKey, namespace, hashName, signature };
}

/** What the key signs, given the message's hash. */
export function signedData(namespace: string, hashName: string, messageHash: Uint8Array): ByteArray {
  return concatBytes([utf8(MAGIC), wireStrings(namespace, '', hashName, messageHash)]);
}

export function webHashName(hashName: string): string {
  if (hashName === 'sha256' || hashName === 'sha512') return hashName.replace('sha', 'SHA-');
  throw new SignatureError('unsupported', `The signature uses the hash ${quote(hashName)}, not sha256 or sha512.`);
}
