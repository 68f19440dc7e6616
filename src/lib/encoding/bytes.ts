import { attempt } from '../errors.ts';

export type ByteArray = Uint8Array<ArrayBuffer>;
export type Chunks = AsyncIterable<ByteArray> | Iterable<ByteArray>;

const encoder = new TextEncoder();

export const utf8 = (text: string): ByteArray => encoder.encode(text);

const exact = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** The text that has exactly these bytes, a byte order mark included. Undefined if they are not UTF-8. */
export const exactText = (bytes: Uint8Array) => attempt(() => exact.decode(bytes));

/** Text is taken as UTF-8. */
export const bytesOf = (content: string | Uint8Array) =>
  typeof content === 'string' ? utf8(content) : (content as ByteArray);

export function concatBytes(parts: readonly ByteArray[]): ByteArray {
  if (parts.length === 1 && parts[0]) return parts[0];
  const whole = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export async function collect(chunks: Chunks): Promise<ByteArray> {
  const parts: ByteArray[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return concatBytes(parts);
}

export function startsWithBytes(bytes: Uint8Array, prefix: readonly number[]): boolean {
  return prefix.every((byte, index) => bytes[index] === byte);
}

export function isAllZero(bytes: Uint8Array): boolean {
  let at = 0;
  while (at < bytes.length && bytes[at] === 0) at++;
  return at === bytes.length;
}

export const UTF8_BOM = [0xef, 0xbb, 0xbf];
