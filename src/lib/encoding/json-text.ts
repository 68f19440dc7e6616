import { failed, type Check } from '../rules/check.ts';
import { startsWithBytes, utf8, UTF8_BOM } from './bytes.ts';

const strict = new TextDecoder('utf-8', { fatal: true });

export function utf16Problem(bytes: Uint8Array): Check | undefined {
  const openings = [
    [0xff, 0xfe],
    [0xfe, 0xff],
    [0x7b, 0x00],
    [0x00, 0x7b],
  ];
  if (!openings.some((opening) => startsWithBytes(bytes, opening))) return undefined;
  const message = 'The file is UTF-16, as Windows PowerShell’s > and Notepad’s “Unicode” write it.';
  return failed('json.encoding', message, { line: 1, column: 1, expected: 'UTF-8', found: 'UTF-16' });
}

/** The line and column of a byte. Columns count UTF-16 units, as editors do. */
export function placeOf(bytes: Uint8Array, offset: number): { line: number; column: number } {
  let [line, column] = [1, 1];
  for (let at = startsWithBytes(bytes, UTF8_BOM) ? UTF8_BOM.length : 0; at < offset; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === 0x0a) line++;
    if (byte === 0x0a) column = 1;
    else if (byte >> 6 !== 0b10) column += byte >= 0xf0 ? 2 : 1;
  }
  return { line, column };
}

/** A lenient decoding, encoded again, first parts from the original inside the first invalid sequence. */
function invalidByte(bytes: Uint8Array): Check {
  const repaired = utf8(new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes));
  let offset = 0;
  while (offset < bytes.length && bytes[offset] === repaired[offset]) offset++;
  while (repaired[offset] !== 0xef) offset--;
  return failed('json.encoding', 'The file is not UTF-8. An editor may have saved it in a legacy encoding.', {
    ...placeOf(bytes, offset),
    expected: 'UTF-8',
    found: `the byte 0x${(bytes[offset] ?? 0).toString(16)}`,
  });
}

/** The text without its byte order mark, or the check that says why it is not UTF-8. */
export function decodeJsonText(bytes: Uint8Array): string | Check {
  try {
    return strict.decode(bytes);
  } catch {
    return invalidByte(bytes);
  }
}
