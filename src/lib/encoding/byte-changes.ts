import type { Cause } from '../rules/causes.ts';
import { remember } from '../collections.ts';
import { concatBytes, startsWithBytes, utf8, UTF8_BOM, type ByteArray, type Chunks } from './bytes.ts';
import type { Hasher, RunningHash } from './sha256.ts';

const CR = 0x0d;
const LF = 0x0a;
const endingBytes = new Map<string, ByteArray>();

/** The bytes in pieces that never split a CRLF or the byte order mark, with the final newline kept apart. */
async function* pieces(chunks: Chunks): AsyncGenerator<{ body: ByteArray; finalNewline?: string }> {
  let held: ByteArray = new Uint8Array();
  for await (const chunk of chunks) {
    const bytes = held.length ? concatBytes([held, chunk]) : chunk;
    let end = bytes.length - 2;
    if (bytes[end - 1] === CR && bytes[end] === LF) end--;
    if (end < UTF8_BOM.length) end = 0;
    if (end) yield { body: bytes.subarray(0, end) };
    held = bytes.subarray(end);
  }
  const finalNewline = held.at(-1) !== LF ? '' : held.at(-2) === CR ? '\r\n' : '\n';
  yield { body: held.subarray(0, held.length - finalNewline.length), finalNewline };
}

/** The piece with every line ended by `newline`, or the same array if that changes nothing. */
function withNewlines(bytes: ByteArray, newline: string): ByteArray {
  const toCrlf = newline.length === 2;
  let first = bytes.indexOf(LF);
  while (first >= 0 && (bytes[first - 1] === CR) === toCrlf) first = bytes.indexOf(LF, first + 1);
  if (first < 0) return bytes;
  const out = new Uint8Array(bytes.length * newline.length);
  let length = 0;
  for (let at = 0, previous = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === LF && toCrlf && previous !== CR) out[length++] = CR;
    if (byte === LF && !toCrlf && previous === CR) length--;
    out[length++] = previous = byte;
  }
  return out.subarray(0, length);
}

/** A hash of the bytes with or without their byte order mark, and the same with each kind of line ending. */
class Variants {
  readonly #plain: RunningHash;
  /** Forked at the first line that a conversion changes, so that a file pays only for the variants that differ. */
  readonly #converted = new Map<string, RunningHash>();

  constructor(hash: RunningHash) {
    this.#plain = hash;
  }

  update(piece: ByteArray) {
    for (const newline of ['\n', '\r\n']) {
      const converted = withNewlines(piece, newline);
      if (converted !== piece && !this.#converted.has(newline)) this.#converted.set(newline, this.#plain.copy());
      this.#converted.get(newline)?.update(converted);
    }
    this.#plain.update(piece);
  }

  /** Whether the bytes so far, converted to `newline` if that is given, and then any of `endings` give a wanted digest. */
  give(wanted: ReadonlySet<string>, endings: string[], newline?: string): boolean {
    const hash = (newline ? this.#converted.get(newline) : undefined) ?? this.#plain;
    return endings.some((ending) => wanted.has(hash.digest(remember(endingBytes, ending, () => utf8(ending)))));
  }
}

/**
 * Which change of line endings, byte order mark or final newline gives a wanted digest. They are tried together,
 * and the first one that is needed is named. The bytes stream, so any size will do.
 */
export async function findByteChange(
  chunks: Chunks,
  wanted: ReadonlySet<string>,
  hasher: Hasher,
): Promise<Cause | undefined> {
  const asIs = new Variants(await hasher.begin());
  const markToggled = new Variants(await hasher.begin());
  let first = true;
  let last = '';
  for await (const { body, finalNewline = '' } of pieces(chunks)) {
    asIs.update(body);
    const marked = first && startsWithBytes(body, UTF8_BOM);
    if (first && !marked) markToggled.update(new Uint8Array(UTF8_BOM));
    markToggled.update(marked ? body.subarray(UTF8_BOM.length) : body);
    first = false;
    last = finalNewline;
  }
  const otherEndings = (ending: string) => [...(ending ? [''] : []), `${ending}\n`, `${ending}\r\n`];
  if (asIs.give(wanted, otherEndings(last))) return 'final-newline';
  if (markToggled.give(wanted, [last, ...otherEndings(last)])) return 'bom';
  const converts = (newline: string) => {
    const endings = [last && newline, ...otherEndings(last && newline)];
    return asIs.give(wanted, endings, newline) || markToggled.give(wanted, endings, newline);
  };
  return converts('\n') || converts('\r\n') ? 'line-endings' : undefined;
}
