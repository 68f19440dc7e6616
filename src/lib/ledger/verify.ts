import type { Chunks } from '../encoding/bytes.ts';
import { webHasher, type Hasher } from '../encoding/sha256.ts';
import { EvidenceError } from '../errors.ts';
import { forEachLine, readLine, recordIn, type RecordLine } from './lines.ts';
import type { LedgerRecord } from './record.ts';
import { LEDGER_VERSION } from './vocabulary.ts';

export interface LedgerBreak {
  /** The line of the file, from 1. */
  line: number;
  /** `record`: the line is no well-formed record. Otherwise the field that does not match. */
  kind: 'record' | 'prev_hash' | 'payload_hash' | 'hash';
  message: string;
  /** For a field that does not match: what it should hold, and what it holds. */
  expected?: string;
  found?: string;
}

export interface LedgerVerification {
  /** How many records hold, up to any break. */
  records: number;
  /** The hash of the last of them, or the empty string. */
  tip: string;
  /** The last twenty of them, oldest first. */
  recent: LedgerRecord[];
  /** The first break, if there is one. */
  broken?: LedgerBreak;
}

const RECENT = 20;

/** Hashes text with no promise and no new buffer for each call, which would cost more than the hashing. */
async function textHasher(hasher: Hasher): Promise<(text: string) => string> {
  const [empty, encoder] = [await hasher.begin(), new TextEncoder()];
  let buffer = new Uint8Array(4096);
  return (text) => {
    if (buffer.length < 3 * text.length) buffer = new Uint8Array(3 * text.length);
    return empty.digest(buffer.subarray(0, encoder.encodeInto(text, buffer).written));
  };
}

function mismatchIn(
  read: RecordLine,
  tip: string,
  sha256: (text: string) => string,
): Omit<LedgerBreak, 'line'> | undefined {
  if (read.prevHash !== tip) {
    const message = tip
      ? 'prev_hash is not the hash of the record before it. A record was removed, moved or merged in, or this field was edited.'
      : 'The first record has a prev_hash, so the start of the ledger is missing.';
    return { kind: 'prev_hash', message, expected: tip, found: read.prevHash };
  }
  const payloadHash = sha256(read.payload);
  if (read.payloadHash !== payloadHash) {
    const message = 'payload_hash does not match the record’s fields, so the record was edited after it was written.';
    return { kind: 'payload_hash', message, expected: payloadHash, found: read.payloadHash };
  }
  const hash = sha256(`${payloadHash}\n${tip}`);
  if (read.hash === hash) return undefined;
  const message = 'hash does not match payload_hash and prev_hash, so the record was edited after it was written.';
  return { kind: 'hash', message, expected: hash, found: read.hash };
}

/** Follows the chain to its first break. With `readOn`, the records after a mismatch still go to `onRecord`. */
export async function followLedger(
  chunks: Chunks,
  hasher: Hasher,
  { onRecord, readOn = false }: { onRecord?: (record: LedgerRecord) => void; readOn?: boolean } = {},
): Promise<LedgerVerification> {
  const sha256 = await textHasher(hasher);
  const result: LedgerVerification = { records: 0, tip: '', recent: [] };
  const ring: RecordLine[] = [];
  await forEachLine(chunks, (text, line) => {
    const read = readLine(text);
    if ('problem' in read) {
      const broken = { line, kind: 'record', message: read.problem } as const;
      if (readOn) throw brokenLedger(broken, 'The ledger cannot be read');
      result.broken = broken;
      return false;
    }
    if (!result.broken) {
      const mismatch = mismatchIn(read, result.tip, sha256);
      if (mismatch) result.broken = { line, ...mismatch };
      else result.tip = (ring[result.records++ % RECENT] = read).hash;
    }
    if (result.broken && !readOn) return false;
    onRecord?.(recordIn(read));
    return true;
  });
  const oldest = result.records % RECENT;
  return { ...result, recent: [...ring.slice(oldest), ...ring.slice(0, oldest)].map(recordIn) };
}

/**
 * Checks a provenance ledger's hash chain in one pass, holding one line at a time, and stops at the first break.
 *
 * @example
 * ```ts
 * import { verifyLedger } from 'agentops-evidence';
 *
 * const response = await fetch('ledger.jsonl');
 * const { records, tip, broken } = await verifyLedger([new Uint8Array(await response.arrayBuffer())]);
 * console.log(broken ? `Line ${broken.line}: ${broken.message}` : `${records} records, ending in ${tip}`);
 * ```
 */
export function verifyLedger(chunks: Chunks, hasher: Hasher = webHasher): Promise<LedgerVerification> {
  return followLedger(chunks, hasher);
}

export function brokenLedger({ line, message }: LedgerBreak, consequence: string): EvidenceError {
  return new EvidenceError('ledger.broken', `${consequence}: it breaks at line ${line}. ${message}`, {
    hint: `Restore the file from version control, or move line ${line} and all after it to another file and add those edges again.`,
  });
}

const KEYS = /"(?:from_id|to_id|trust_tier|prev_hash|payload_hash)"\s*:/g;

/** Whether a file that begins with these bytes (4 KiB is enough) is meant as a ledger, however damaged its first record. */
export function looksLikeLedger(firstBytes: Uint8Array): boolean {
  // Without its zero bytes, a ledger saved as UTF-16 is recognised too, and can be told so.
  const text = new TextDecoder().decode(firstBytes.subarray(0, 2 ** 16)).replaceAll('\0', '');
  const [first = '', second = ''] = text.split('\n').filter((line) => line.trim() && !line.startsWith('<<<<<<<'));
  const isRecord = (line: string) =>
    (line.match(KEYS)?.length ?? 0) + 2 * Number(line.includes(`"${LEDGER_VERSION}"`)) >= 3;
  // Prose or code may quote a record, and `list --json` prints an array of them.
  return /^\ufffd*\s*[{"]/.test(first) && (isRecord(first) || (second.startsWith('{') && isRecord(second)));
}
