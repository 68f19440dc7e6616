// SSH's binary encoding: RFC 4251, section 5.
import { concatBytes, utf8, type ByteArray } from '../encoding/bytes.ts';

/** Why a signature or a key is refused. `unsupported` is for what may be sound, and cannot be checked here. */
export class SignatureError extends Error {
  readonly status: 'invalid' | 'unsupported';

  constructor(status: SignatureError['status'], message: string) {
    super(message);
    this.status = status;
  }
}

export const malformed = () => new SignatureError('invalid', 'The signature is damaged, or was cut short.');

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export class WireReader {
  #rest: ByteArray;

  constructor(bytes: ByteArray) {
    this.#rest = bytes;
  }

  take(length: number): ByteArray {
    if (length > this.#rest.length) throw malformed();
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }

  uint32(): number {
    return this.take(4).reduce((value, byte) => value * 256 + byte, 0);
  }

  string(): ByteArray {
    return this.take(this.uint32());
  }

  text(): string {
    return decoder.decode(this.string());
  }

  /** An `mpint` above zero, without its leading zeros. */
  positive(): ByteArray {
    const bytes = this.string();
    const start = bytes.findIndex((byte) => byte !== 0);
    if (start < 0 || (bytes[0] ?? 0) >= 0x80) throw malformed();
    return bytes.subarray(start);
  }

  end() {
    if (this.#rest.length > 0) throw malformed();
  }
}

export const uint32 = (value: number): ByteArray => Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);

/** Each field as a `string`: its length, then its bytes. */
export function wireStrings(...fields: (string | Uint8Array)[]): ByteArray {
  const parts = fields.map((field) => (typeof field === 'string' ? utf8(field) : Uint8Array.from(field)));
  return concatBytes(parts.flatMap((part) => [uint32(part.length), part]));
}
