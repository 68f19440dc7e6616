// One record of AgentOps's provenance ledger, and the text that its hashes cover.
import * as z from 'zod';
import { digest, NOT_BLANK } from '../contracts/fields.ts';
import { parseTimestamp } from '../contracts/timestamp.ts';
import { utf8 } from '../encoding/bytes.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { isObject } from '../encoding/json-object.ts';
import type { Hasher } from '../encoding/sha256.ts';
import { invalidRequest } from '../errors.ts';
import { quote, shorten } from '../wording.ts';
import { LEDGER_VERSION, MAX_LINE_BYTES, NODE_TYPES, RELATIONS, TRUST_TIERS } from './vocabulary.ts';

const oneOf = <const Values extends readonly string[]>(values: Values) => z.enum(values, `one of ${values.join(', ')}`);
const text = z.string('a string');
const id = text.regex(NOT_BLANK, 'a string that is not blank');
const isUtc = (time: string) => time.endsWith('Z') && parseTimestamp(time) !== undefined;

/** The order of the fields is part of the format. */
const recordSchema = z.strictObject({
  schema_version: z.literal(LEDGER_VERSION, LEDGER_VERSION),
  from_id: id,
  from_type: oneOf(NODE_TYPES),
  to_id: id,
  to_type: oneOf(NODE_TYPES),
  relation: oneOf(RELATIONS),
  evidence_ref: text.optional(),
  bead_id: text.optional(),
  merge_sha: text.optional(),
  trust_tier: oneOf(TRUST_TIERS),
  ts: text.refine(isUtc, 'a time in UTC, such as 2026-10-01T09:00:00Z'),
  reviewer_family: text.optional(),
  degraded: z.boolean('true or false').optional(),
  rounds: z.int('a whole number').optional(),
  duration_s: z.number('a number').optional(),
  tokens_est: z.int('a whole number').optional(),
  evidence_path: text.optional(),
  prev_hash: text,
  payload_hash: digest,
  hash: digest,
});

export type LedgerRecord = z.infer<typeof recordSchema>;

/** A record before it has a place in a chain. */
export type Edge = Omit<LedgerRecord, 'schema_version' | 'prev_hash' | 'payload_hash' | 'hash'>;

type Field = keyof LedgerRecord;
const FIELDS = Object.keys(recordSchema.shape) as Field[];
const UNHASHED: Field[] = ['bead_id', 'merge_sha', 'prev_hash', 'payload_hash', 'hash'];
const HASHED = FIELDS.filter((field) => !UNHASHED.includes(field));

/** Why the value is no record, if it is none. */
export function recordProblem(value: unknown): string | undefined {
  if (!isObject(value)) return 'The line is not a JSON object.';
  const issue = recordSchema.safeParse(value).error?.issues[0];
  if (!issue) return undefined;
  if (issue.code === 'unrecognized_keys') return `A record has no field ${quote(issue.keys[0] ?? '')}.`;
  const field = String(issue.path[0]);
  if (value[field] === undefined) return `The field ${field} is missing.`;
  return `${field} must be ${issue.message}, and is ${shorten(JSON.stringify(value[field]), 80)}.`;
}

/** As Go's `omitempty` leaves them: in order, and without the optional ones that are empty, zero or false. */
function present(record: Partial<LedgerRecord>, fields: readonly Field[]): Partial<LedgerRecord> {
  const kept: Partial<Record<Field, unknown>> = {};
  for (const field of fields) if (record[field] || field === 'prev_hash') kept[field] = record[field];
  return kept as Partial<LedgerRecord>;
}

/** Go's `json.Marshal` differs from `JSON.stringify` only in escaping these five characters. */
const goJson = (value: unknown) =>
  JSON.stringify(value).replace(
    /[<>&\u2028\u2029]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const payloadOf = (record: Partial<LedgerRecord>) => goJson(present(record, HASHED));
export const inFieldOrder = (record: LedgerRecord) => present(record, FIELDS) as LedgerRecord;

/** A record as a ledger holds it, with its newline. */
export const recordLine = (record: LedgerRecord) => `${goJson(inFieldOrder(record))}\n`;

/** What makes two records the same edge. The time is no part of it. An export sorts by them, in this order. */
const EDGE_FIELDS = ['from_id', 'to_id', 'relation', 'from_type', 'to_type', 'trust_tier', 'evidence_ref'] as const;

export const edgeKey = (edge: Edge) => JSON.stringify(EDGE_FIELDS.map((field) => edge[field] ?? ''));

/** Links an edge to the record whose hash is `previous`. Throws if a verifier would reject the result. */
export async function sealEdge(edge: Edge, previous: string, hasher: Hasher): Promise<LedgerRecord> {
  const unsealed = { ...edge, schema_version: LEDGER_VERSION, prev_hash: previous } as const;
  const payloadHash = await hasher.digest(utf8(payloadOf(unsealed)));
  const record = {
    ...unsealed,
    payload_hash: payloadHash,
    hash: await hasher.digest(utf8(`${payloadHash}\n${previous}`)),
  };
  const problem = recordProblem(record) ?? textProblem(record);
  if (problem) throw invalidRequest(problem, 'Correct it. Nothing was written.');
  return inFieldOrder(record);
}

function textProblem(record: LedgerRecord): string | undefined {
  if (Object.values(record).some((value) => typeof value === 'string' && !value.isWellFormed())) {
    return 'A field holds half of a surrogate pair, which is no character.';
  }
  return utf8(recordLine(record)).length > MAX_LINE_BYTES ? 'The record would be longer than 1 MiB.' : undefined;
}

const SORT_FIELDS = ['ts', ...EDGE_FIELDS] as const;

function compareRecords(a: LedgerRecord, b: LedgerRecord): number {
  const field = SORT_FIELDS.find((each) => (a[each] ?? '') !== (b[each] ?? ''));
  return field ? compareCodePoints(a[field] ?? '', b[field] ?? '') : 0;
}

/** The same edges in a fixed order and a new chain, so that the order in which they were added no longer shows. */
export async function sortAndRechain(records: readonly LedgerRecord[], hasher: Hasher): Promise<LedgerRecord[]> {
  const chain: LedgerRecord[] = [];
  for (const record of records.toSorted(compareRecords))
    chain.push(await sealEdge(record, chain.at(-1)?.hash ?? '', hasher));
  return chain;
}
