import type * as z from 'zod';
import { isObject, type JsonObject } from '../encoding/json-object.ts';
import { parseJson } from '../encoding/json.ts';
import type { Hasher } from '../encoding/sha256.ts';
import { unchecked, ok, problemsOrOk, type Check } from '../rules/check.ts';
import { quote } from '../wording.ts';
import { factsSchema, firstFactsSchema, type Facts } from './facts-schema.ts';
import { fromFirstFacts } from './first-facts.ts';
import { readManifest, type ManifestReading } from './manifest.ts';
import { receiptSchema, type Receipt } from './receipt-schema.ts';
import { resultsSchema, type Results } from './results-schema.ts';
import { rpiReportSchema, type RpiReport } from './rpi-report-schema.ts';
import { shapeProblems } from './shape.ts';
import { readVerdict, type VerdictReading } from './verdict.ts';

const ABANDONED = ['verdict.v3', 'subject-manifest.v2', 'rpi-report.v2', 'check-receipt.v1'];
const DEPRECATED = ['plan-packet.v1', 'candidate-packet.v1', 'revision-packet.v1'];

function describeVersion(version: unknown): string {
  if (typeof version !== 'string') return 'The file’s schema_version is not the name of an AgentOps format.';
  if (ABANDONED.includes(version)) return `This is ${version}, an AgentOps format that was abandoned.`;
  if (DEPRECATED.includes(version)) return `This is ${version}, a deprecated format that AgentOps no longer writes.`;
  if (version === 'verification-report.v1')
    return 'This is a report that this verifier wrote, not the evidence itself.';
  return `This is ${quote(version)}, a format that this verifier does not read.`;
}

const isOldReport = (value: JsonObject) => value.schema_version === 'rpi-report.v1' && 'plan_packet_digest' in value;

/** Names evidence that is in none of the supported formats. Other JSON gives undefined. */
function describeUnsupported(value: JsonObject): Check | undefined {
  if (isOldReport(value)) {
    return unchecked('input.format', 'This is the old rpi-report.v1, with plan_packet_digest, which is not read.');
  }
  if ('schema_version' in value) return unchecked('input.format', describeVersion(value.schema_version));
  if (!('verdict' in value && 'criteria' in value)) return undefined;
  return unchecked('input.format', 'This is a draft of a verdict: it has criteria but no schema_version.', {
    hint: 'Supply the verdict that `store-verdict` made from this draft.',
  });
}

export type ArtefactReading =
  | VerdictReading
  | ManifestReading
  | { kind: 'report'; report?: RpiReport; checks: Check[] }
  | { kind: 'receipt'; receipt?: Receipt; checks: Check[] }
  | { kind: 'facts'; facts?: Facts; checks: Check[] }
  | { kind: 'results'; results?: Results; checks: Check[] };

/** What a file's content is, with the checks that need nothing but that content. */
export type Reading =
  | ArtefactReading
  | { kind: 'signature' | 'ledger' | 'unsupported' | 'broken' | 'json-schema' | 'other'; checks: Check[] };

export const NOT_EVIDENCE: Reading = { kind: 'other', checks: [] };

const KINDS = new Map<unknown, ArtefactReading['kind']>([
  ['verdict.v2', 'verdict'],
  ['subject-manifest.v1', 'manifest'],
  ['rpi-report.v1', 'report'],
  ['ao-evidence-check.v1', 'receipt'],
  ['ao-evidence-facts.v1', 'facts'],
  ['ao-evidence-facts.v2', 'facts'],
  ['ao-evidence-results.v1', 'results'],
]);

export function isArtefact(reading: Reading): reading is ArtefactReading {
  return reading.kind in READERS;
}

const STRICT_JSON = [
  ok('json.encoding', 'The file is UTF-8.'),
  ok('json.syntax', 'The file is one JSON value.'),
  ok('json.duplicate-key', 'No key is repeated.'),
];

/** The reader of a format that has no rule but its shape. */
function shapeReader(kind: 'report' | 'receipt' | 'facts' | 'results', schema: z.ZodType) {
  const rule = `${kind}.shape` as const;
  return (value: JsonObject): ArtefactReading => {
    const problems = shapeProblems(rule, schema, value);
    const checks = problemsOrOk(rule, problems, `The fields are those of ${String(value.schema_version)}.`);
    return { kind, [kind]: problems.length ? undefined : value, checks };
  };
}

function readFacts(value: JsonObject): ArtefactReading {
  if (value.schema_version !== 'ao-evidence-facts.v1') return shapeReader('facts', factsSchema)(value);
  const reading = shapeReader('facts', firstFactsSchema())(value);
  return reading.kind === 'facts' && reading.facts ? { ...reading, facts: fromFirstFacts(reading.facts) } : reading;
}

const READERS = {
  verdict: readVerdict,
  manifest: readManifest,
  report: shapeReader('report', rpiReportSchema),
  receipt: shapeReader('receipt', receiptSchema),
  facts: readFacts,
  results: shapeReader('results', resultsSchema),
};

export async function readEvidence(bytes: Uint8Array, hasher: Hasher): Promise<Reading> {
  const { value, problems, lossyNumber } = parseJson(bytes);
  const kind = isObject(value) && !isOldReport(value) ? KINDS.get(value.schema_version) : undefined;
  // A repeated key must not let a verdict pass as some other file, so it keeps the kind that it claims.
  if (problems.length) return { kind: kind ?? 'broken', checks: problems };
  if (!isObject(value)) return NOT_EVIDENCE;
  if (kind) {
    const reading = await READERS[kind](value, hasher, lossyNumber);
    return { ...reading, checks: [...STRICT_JSON, ...reading.checks] };
  }

  const unsupported = describeUnsupported(value);
  if (unsupported) return { kind: 'unsupported', checks: [unsupported] };
  const isSchema = typeof value.$schema === 'string' && /^https?:\/\/json-schema\.org\//.test(value.$schema);
  return isSchema ? { kind: 'json-schema', checks: [] } : NOT_EVIDENCE;
}

/** Whether a file that starts with this byte can be a JSON object: a brace, white space or a byte order mark. */
export const mayOpenJson = (byte: number | undefined) =>
  byte !== undefined && '{ \t\r\n\xef'.includes(String.fromCharCode(byte));
