// The fields of a tar header: POSIX.1-2017, "pax", ustar and pax interchange formats, with GNU's base-256 numbers.
import { concatBytes, utf8, type ByteArray } from '../../encoding/bytes.ts';
import { damage } from './member.ts';

export const BLOCK = 512;

export interface TarHeader {
  name: ByteArray;
  linkTarget: ByteArray;
  type: string;
  mode: number;
  size: number;
}

export function beforeNul(bytes: ByteArray): ByteArray {
  const end = bytes.indexOf(0);
  return end < 0 ? bytes : bytes.subarray(0, end);
}

/** NaN where the field is no number. */
function numberAt(block: ByteArray, start: number, length: number): number {
  const end = start + length;
  let value = 0;
  if (block[start] === 0x80) return block.subarray(start + 1, end).reduce((total, byte) => total * 256 + byte, 0);
  let at = start;
  while (at < end && block[at] === 0x20) at++;
  for (; at < end && block[at] !== 0 && block[at] !== 0x20; at++) {
    const digit = (block[at] ?? 0) - 0x30;
    value = digit >= 0 && digit < 8 ? value * 8 + digit : NaN;
  }
  return value;
}

function checksumHolds(block: ByteArray): boolean {
  let [sum, highBytes] = [8 * 0x20, 0];
  for (let at = 0; at < BLOCK; at = at === 147 ? 156 : at + 1) {
    const byte = block[at] ?? 0;
    sum += byte;
    highBytes += byte >> 7;
  }
  const stated = numberAt(block, 148, 8);
  // Some old writers summed signed bytes.
  return stated === sum || stated === sum - 256 * highBytes;
}

export function parseHeader(block: ByteArray, position: number): TarHeader {
  const [mode, size] = [numberAt(block, 100, 8), numberAt(block, 124, 12)];
  if (!checksumHolds(block) || Number.isNaN(mode + size)) {
    throw damage(
      position
        ? `The tar header at byte ${position} is damaged.`
        : 'The file is no tar or zip archive, or its start is damaged.',
    );
  }
  const name = beforeNul(block.subarray(0, 100));
  // GNU's own format has "ustar " for its magic, and keeps other things where ustar has the prefix.
  const hasPrefix = block[345] !== 0 && block[257] === 0x75 && block[262] === 0;
  return {
    name: hasPrefix ? concatBytes([beforeNul(block.subarray(345, 500)), utf8('/'), name]) : name,
    linkTarget: beforeNul(block.subarray(157, 257)),
    type: String.fromCharCode(block[156] || 0x30),
    mode,
    size,
  };
}

const ascii = new TextDecoder('ascii');

/** Records of the form `LENGTH key=value\n`, where LENGTH counts the whole record. */
export function parsePax(data: ByteArray): Map<string, ByteArray> {
  const records = new Map<string, ByteArray>();
  for (let at = 0; at < data.length;) {
    const digits = /^[0-9]+(?= )/.exec(ascii.decode(data.subarray(at, at + 12)))?.[0] ?? '';
    const record = data.subarray(at + digits.length + 1, at + Number(digits));
    const equals = record.indexOf(0x3d);
    if (at + Number(digits) > data.length || equals < 1 || record.at(-1) !== 0x0a)
      throw damage('A pax header in the tar is damaged.');
    records.set(ascii.decode(record.subarray(0, equals)), record.slice(equals + 1, -1));
    at += Number(digits);
  }
  return records;
}

export function paxSize(value: ByteArray): number {
  const text = ascii.decode(value);
  if (!/^[0-9]+$/.test(text)) throw damage('A pax header in the tar gives a size that is no number.');
  return Number(text);
}
