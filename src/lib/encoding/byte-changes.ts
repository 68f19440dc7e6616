import type { Cause } from '../rules/causes.ts';
import { remember } from '../collections.ts';
import { concatBytes, startsWithBytes, utf8, UTF8_BOM, type ByteArray, type Chunks } from './bytes.ts';
import type { Hasher, RunningHash } from './sha256.ts';

const CR = 0x0d;
const LF = 0x0a;
const NEWLINES = ['\n', '\r\n'];
const MARK = new Uint8Array(UTF8_BOM);
const endingBytes = new Map<string, ByteArray>();

/** Conversions are written here and hashed at once. Allocating for each would cost more than hashing a small file. */
const PIECE_BYTES = 2 ** 16;
let scratch: ByteArray | undefined;

/** The piece with every line ended by `newline`, or the same array if that changes nothing. */
function withNewlines(bytes: ByteArray, newline: string): ByteArray {
  const toCrlf = newline.length === 2;
  let first = bytes.indexOf(toCrlf ? LF : CR) < 0 ? -1 : bytes.indexOf(LF);
  while (first >= 0 && (bytes[first - 1] === CR) === toCrlf) first = bytes.indexOf(LF, first + 1);
  if (first < 0) return bytes;
  const out = (scratch ??= new Uint8Array(4 * PIECE_BYTES));
  let length = 0;
  for (let at = 0, previous = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === LF && toCrlf && previous !== CR) out[length++] = CR;
    if (byte === LF && !toCrlf && previous === CR) length--;
    out[length++] = previous = byte;
  }
  return out.subarray(0, length);
}

/** Hashes of the same bytes, with their byte order mark as it is and toggled. */
type Pair = [asIs: RunningHash, toggled: RunningHash];

/** Hashes the bytes with each change of byte order mark and line endings, and keeps the final newline apart. */
class Variants {
  readonly #plain: Pair;
  /** Forked at the first line that a conversion changes, so that a file pays only for the variants that differ. */
  readonly #converted = new Map<string, Pair>();
  /** The last bytes so far, which may be the final newline, half a CRLF or part of the byte order mark. */
  #held: ByteArray = new Uint8Array();
  #isStarted = false;

  constructor(empty: RunningHash) {
    this.#plain = [empty, empty.copy()];
  }

  update(chunk: ByteArray) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const piece = chunk.subarray(at, at + PIECE_BYTES);
      const bytes = this.#held.length ? concatBytes([this.#held, piece]) : piece;
      let end = bytes.length - (bytes.at(-1) === LF || bytes.at(-1) === CR ? 1 : 0);
      if (bytes[end - 1] === CR && bytes[end] === LF) end--;
      if (end < MARK.length) end = 0;
      if (end) this.#hash(bytes.subarray(0, end));
      this.#held = Uint8Array.from(bytes.subarray(end));
    }
  }

  #hash(bytes: ByteArray) {
    let piece = bytes;
    if (!this.#isStarted) {
      const isMarked = startsWithBytes(piece, UTF8_BOM);
      this.#plain[isMarked ? 0 : 1].update(MARK);
      if (isMarked) piece = piece.subarray(MARK.length);
      this.#isStarted = true;
    }
    for (const newline of NEWLINES) {
      const converted = withNewlines(piece, newline);
      if (converted !== piece && !this.#converted.has(newline))
        this.#converted.set(newline, [this.#plain[0].copy(), this.#plain[1].copy()]);
      for (const hash of this.#converted.get(newline) ?? []) hash.update(converted);
    }
    for (const hash of this.#plain) hash.update(piece);
  }

  /** Ends the bytes, and names the first change that a wanted digest needs, or `unchanged` if it needs none. */
  finish(wanted: ReadonlySet<string>, unchanged?: Cause): Cause | undefined {
    const held = this.#held;
    const last = held.at(-1) !== LF ? '' : held.at(-2) === CR ? '\r\n' : '\n';
    if (held.length > last.length || !this.#isStarted) this.#hash(held.subarray(0, held.length - last.length));
    const gives = (hash: RunningHash, endings: string[]) =>
      endings.some((ending) => wanted.has(hash.digest(remember(endingBytes, ending, () => utf8(ending)))));
    const otherEndings = (ending: string) => [...(ending ? [''] : []), `${ending}\n`, `${ending}\r\n`];
    const [asIs, toggled] = this.#plain;
    if (unchanged && gives(asIs, [last])) return unchanged;
    if (gives(asIs, otherEndings(last))) return 'final-newline';
    if (gives(toggled, [last, ...otherEndings(last)])) return 'bom';
    const converts = (newline: string) => {
      const [ending, hashes] = [last && newline, this.#converted.get(newline)];
      if (!hashes && ending === last) return false;
      return (hashes ?? this.#plain).some((hash) => gives(hash, [ending, ...otherEndings(ending)]));
    };
    return NEWLINES.some(converts) ? 'line-endings' : undefined;
  }
}

/** The variants of UTF-16 text as UTF-8. */
class Utf16Variants {
  readonly #decoder;
  #variants: Variants | undefined;

  constructor(encoding: string, empty: RunningHash) {
    this.#decoder = new TextDecoder(encoding, { fatal: true });
    this.#variants = new Variants(empty);
  }

  /** With no chunk, the text ends. */
  update(chunk?: ByteArray) {
    try {
      this.#variants?.update(utf8(this.#decoder.decode(chunk, { stream: chunk !== undefined })));
    } catch {
      this.#variants = undefined;
    }
  }

  gives(wanted: ReadonlySet<string>): boolean {
    this.update();
    return this.#variants?.finish(wanted, 'encoding') !== undefined;
  }
}

/** The kind of UTF-16 that a byte order mark at the start declares. */
export function utf16Encoding(start: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (startsWithBytes(start, [0xff, 0xfe])) return 'utf-16le';
  return startsWithBytes(start, [0xfe, 0xff]) ? 'utf-16be' : undefined;
}

/**
 * Which change of encoding, line endings, byte order mark or final newline gives a wanted digest. They are tried
 * together, and the first one that is needed is named. The bytes stream, so any size will do.
 */
export async function findByteChange(
  chunks: Chunks,
  wanted: ReadonlySet<string>,
  hasher: Hasher,
): Promise<Cause | undefined> {
  const variants = new Variants(await hasher.begin());
  let utf16: Utf16Variants | undefined;
  let start: ByteArray = new Uint8Array();
  for await (const chunk of chunks) {
    variants.update(chunk);
    utf16?.update(chunk);
    if (start.length >= 2) continue;
    start = start.length ? concatBytes([start, chunk]) : chunk;
    const encoding = utf16Encoding(start);
    if (encoding) (utf16 = new Utf16Variants(encoding, await hasher.begin())).update(start);
  }
  return utf16?.gives(wanted) ? 'encoding' : variants.finish(wanted);
}

/** Whether a file holds the intent, CRLF aside. The gate leaves the intent's own file out only while it does. */
export function holdsIntent(file: Uint8Array, intent: Uint8Array): boolean {
  const withLf = (bytes: Uint8Array) => bytes.filter((byte, i) => byte !== CR || bytes[i + 1] !== LF);
  const [a, b] = [withLf(file), withLf(intent)];
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}
