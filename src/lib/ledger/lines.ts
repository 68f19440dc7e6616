// Splits a ledger into lines and reads each, holding one line at a time.
import { NOT_BLANK } from '../contracts/fields.ts';
import { concatBytes, utf8, type ByteArray, type Chunks } from '../encoding/bytes.ts';
import { decodeJsonText, utf16Problem } from '../encoding/json-text.ts';
import { parseJson } from '../encoding/json.ts';
import { payloadOf, recordProblem, type LedgerRecord } from './record.ts';
import { LEDGER_VERSION, MAX_LINE_BYTES, NODE_TYPES, RELATIONS, TRUST_TIERS } from './vocabulary.ts';

/** A line that holds a well-formed record. */
export interface RecordLine {
  text: string;
  /** The text that `payload_hash` covers. */
  payload: string;
  prevHash: string;
  payloadHash: string;
  hash: string;
}

interface Malformed {
  problem: string;
}

/** Reads a line's text, or the reason why it has none. Returns false to stop. */
type Visitor = (text: string | Malformed, line: number) => boolean;

const TOO_LONG = { problem: 'The line is longer than 1 MiB, the most that a record may take.' };

/** Visits each line that is not blank. No chunk is kept, so the source may reuse its buffer. */
export async function forEachLine(chunks: Chunks, visit: Visitor): Promise<void> {
  let [line, heldBytes] = [0, 0];
  let held: ByteArray[] = [];
  function finish(end: ByteArray): boolean {
    const bytes = heldBytes > 0 ? concatBytes([...held, end]) : end;
    if (heldBytes > 0) [held, heldBytes] = [[], 0];
    line++;
    if (bytes.length > MAX_LINE_BYTES) return visit(TOO_LONG, line);
    const text = (line === 1 && utf16Problem(bytes)) || decodeJsonText(bytes);
    if (typeof text !== 'string') return visit({ problem: text.message }, line);
    return !NOT_BLANK.test(text) || visit(text, line);
  }
  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(0x0a, start)) >= 0; start = end + 1) {
      if (!finish(new Uint8Array(chunk.buffer, chunk.byteOffset + start, end - start))) return;
    }
    held.push(new Uint8Array(chunk.subarray(start)));
    if ((heldBytes += chunk.length - start) > MAX_LINE_BYTES) return void visit(TOO_LONG, line + 1);
  }
  finish(new Uint8Array());
}

const PLAIN = String.raw`[^"\\\0-\x1f<>&\u2028\u2029]*`;
const TEXT = String.raw`"(?!")${PLAIN}(?:\\(?:["\\nt]|u003[ce]|u0026)${PLAIN})*"`;
const ID = `(?="[!-[\\]-~])${TEXT}`;
const COUNT = '[1-9][0-9]{0,8}';
const DAY = '(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)';
const TIME = String.raw`"[0-9]{4}-${DAY}T(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?Z"`;
const oneOf = (values: readonly string[]) => `"(?:${values.join('|')})"`;
const field = (name: string, value: string) => `,"${name}":${value}`;
const optional = (name: string, value = TEXT) => `(?:${field(name, value)})?`;

/**
 * A line exactly as Go writes it, whose payload is then two slices of the line itself. This short cut only ever accepts;
 * the hashes' form is settled when they are compared.
 */
const AS_WRITTEN = new RegExp(
  [
    `^(\\{"schema_version":"${LEDGER_VERSION.replace('.', '\\.')}"`,
    field('from_id', ID) + field('from_type', oneOf(NODE_TYPES)),
    field('to_id', ID) + field('to_type', oneOf(NODE_TYPES)),
    `${field('relation', oneOf(RELATIONS))}${optional('evidence_ref')})`,
    optional('bead_id') + optional('merge_sha'),
    `(${field('trust_tier', oneOf(TRUST_TIERS))}${field('ts', TIME)}`,
    optional('reviewer_family') + optional('degraded', 'true') + optional('rounds', COUNT),
    optional('duration_s', String.raw`${COUNT}(?:\.[0-9]{0,4}[1-9])?`),
    `${optional('tokens_est', COUNT)}${optional('evidence_path')})`,
    ['prev_hash', 'payload_hash', 'hash'].map((name) => field(name, '"([0-9a-f]*)"')).join(''),
    '\\}\\r?$',
  ].join(''),
);

export function readLine(text: string | Malformed): RecordLine | Malformed {
  if (typeof text !== 'string') return text;
  const match = AS_WRITTEN.exec(text);
  if (match) {
    const [, head = '', tail = '', prevHash = '', payloadHash = '', hash = ''] = match;
    return { text, payload: `${head}${tail}}`, prevHash, payloadHash, hash };
  }
  const { value, problems } = parseJson(utf8(text));
  const problem = problems[0]?.message ?? recordProblem(value);
  if (problem) return { problem };
  const record = value as LedgerRecord;
  const { prev_hash: prevHash, payload_hash: payloadHash, hash } = record;
  return { text: JSON.stringify(record), payload: payloadOf(record), prevHash, payloadHash, hash };
}

export const recordIn = ({ text }: RecordLine) => JSON.parse(text) as LedgerRecord;
