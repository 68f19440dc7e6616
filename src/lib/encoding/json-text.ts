import { failed, type Check } from '../rules/check.ts';
import { startsWithBytes, utf8 } from './bytes.ts';

const strict = new TextDecoder('utf-8', { fatal: true });

function looksLikeUtf16(bytes: Uint8Array): boolean {
  const openings = [
    [0xff, 0xfe],
    [0xfe, 0xff],
    [0x7b, 0x00],
    [0x00, 0x7b],
  ];
  return openings.some((opening) => startsWithBytes(bytes, opening));
}

/** A lenient decoding, encoded again, first parts from the original inside the first invalid sequence. */
function invalidByte(bytes: Uint8Array): Check {
  const repaired = utf8(new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes));
  let offset = 0;
  while (offset < bytes.length && bytes[offset] === repaired[offset]) offset++;
  while (repaired[offset] !== 0xef) offset--;
  const before = bytes.subarray(0, offset);
  return failed('json.encoding', 'The file is not UTF-8. An editor may have saved it in a legacy encoding.', {
    line: before.reduce((lines, byte) => lines + Number(byte === 0x0a), 1),
    column: strict.decode(before.subarray(before.lastIndexOf(0x0a) + 1)).length + 1,
    expected: 'UTF-8',
    found: `the byte 0x${(bytes[offset] ?? 0).toString(16)}`,
  });
}

/** The text without its byte order mark, or the check that says why it is not UTF-8. */
export function decodeJsonText(bytes: Uint8Array): string | Check {
  if (looksLikeUtf16(bytes)) {
    const message = 'The file is UTF-16, as Windows PowerShell’s > and Notepad’s “Unicode” write it.';
    return failed('json.encoding', message, { line: 1, column: 1, expected: 'UTF-8', found: 'UTF-16' });
  }
  try {
    return strict.decode(bytes);
  } catch {
    return invalidByte(bytes);
  }
}
