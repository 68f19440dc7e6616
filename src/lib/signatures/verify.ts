// Reads and checks the file that `ssh-keygen -Y sign` writes: OpenSSH's PROTOCOL.sshsig.
import { base64, base64nopad } from '@scure/base';
import { concatBytes, utf8, type ByteArray } from '../encoding/bytes.ts';
import { quote } from '../wording.ts';
import { belongsTo, keyTypeOf, readKey } from './keys.ts';
import { malformed, SignatureError, WireReader, wireStrings } from './wire.ts';

/** What a verdict is signed for. A signature made for another purpose, such as a Git commit, does not count. */
export const SIGNATURE_NAMESPACE = 'agentops-verdict';

export const MAGIC = 'SSHSIG';
export const BEGIN = '-----BEGIN SSH SIGNATURE-----';
export const END = '-----END SSH SIGNATURE-----';
const ARMOR = new RegExp(`^${BEGIN}([A-Za-z0-9+/=\\s]*)${END}$`);

/** Ten times the size of a signature by the largest RSA key. */
const SIGNATURE_BYTES = 64 * 1024;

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

function webHashName(hashName: string): string {
  if (hashName === 'sha256' || hashName === 'sha512') return hashName.replace('sha', 'SHA-');
  throw new SignatureError('unsupported', `The signature uses the hash ${quote(hashName)}, not sha256 or sha512.`);
}

export interface SigningKey {
  /** Such as `ssh-ed25519`. */
  type: string;
  /** The public key in base64, as in a `.pub` file. */
  blob: string;
  /** `SHA256:…`, as `ssh-keygen -l` prints it. */
  fingerprint: string;
  /** For a hardware key whose signature is valid, whether that says that it was touched. */
  touched?: boolean;
}

type SignatureResult =
  | { status: 'valid'; key: SigningKey }
  /** Here `key` is only the one that the file claims. */
  | { status: 'invalid' | 'unsupported'; reason: string; key?: SigningKey };

const hashOf = async (name: string, bytes: Uint8Array) =>
  new Uint8Array(await crypto.subtle.digest(name, bytes as ByteArray));

async function describeKey(blob: ByteArray): Promise<SigningKey> {
  const fingerprint = `SHA256:${base64nopad.encode(await hashOf('SHA-256', blob))}`;
  return { type: keyTypeOf(blob), blob: base64.encode(blob), fingerprint };
}

function checkAlgorithm(type: string, algorithm: string) {
  if (algorithm === `webauthn-${type}`)
    throw new SignatureError('unsupported', 'Signatures made through WebAuthn are not supported.');
  if (!belongsTo(type, algorithm)) throw malformed();
  if (algorithm === 'ssh-rsa')
    throw new SignatureError('unsupported', 'The signature uses RSA with SHA-1. Sign again with a newer SSH agent.');
}

/** WebCrypto refuses a bad key with one of two errors. Any other means that it lacks the algorithm. */
function explainWebCrypto(error: unknown, type: string): SignatureError {
  if (error instanceof SignatureError) return error;
  if (error instanceof Error && ['DataError', 'OperationError'].includes(error.name)) return malformed();
  const kind = type.includes('ed25519') ? 'Ed25519' : type;
  const advice = 'Use a newer browser, or the command line.';
  return new SignatureError('unsupported', `This browser cannot check ${kind} signatures. ${advice}`);
}

/** A hardware key signs its flags and a four-byte counter along with the data. */
const HARDWARE_BYTES = 5;
const TOUCHED = 0x01;

async function checkSignature(
  envelope: ReturnType<typeof readEnvelope>,
  message: Uint8Array,
): Promise<{ touched?: boolean }> {
  const { namespace, hashName } = envelope;
  if (namespace !== SIGNATURE_NAMESPACE) {
    const reason = `The signature was made for ${quote(namespace)}, not for the namespace "${SIGNATURE_NAMESPACE}".`;
    throw new SignatureError('invalid', reason);
  }
  const key = readKey(envelope.publicKey);
  const reader = new WireReader(envelope.signature);
  const algorithm = reader.text();
  checkAlgorithm(key.type, algorithm);
  const [signature, hardware] = [reader.string(), reader.take(key.application ? HARDWARE_BYTES : 0)];
  reader.end();

  let data = signedData(namespace, hashName, await hashOf(webHashName(hashName), message));
  if (key.application)
    data = concatBytes([await hashOf('SHA-256', key.application), hardware, await hashOf('SHA-256', data)]);
  const holds = await key.verify(algorithm, signature, data).catch((error: unknown) => {
    throw explainWebCrypto(error, key.type);
  });
  if (!holds) throw new SignatureError('invalid', 'The signature was not made for this verdict, or was altered.');
  return key.application ? { touched: ((hardware[0] ?? 0) & TOUCHED) !== 0 } : {};
}

/** Checks an SSH signature of `message` in the namespace for verdicts. It says nothing of whose key that is. */
export async function verifySignature(armored: Uint8Array, message: Uint8Array): Promise<SignatureResult> {
  let key: SigningKey | undefined;
  try {
    const envelope = readEnvelope(armored);
    key = await describeKey(envelope.publicKey);
    return { status: 'valid', key: { ...key, ...(await checkSignature(envelope, message)) } };
  } catch (error) {
    if (!(error instanceof SignatureError)) throw error;
    return { status: error.status, reason: error.message, ...(key && { key }) };
  }
}
