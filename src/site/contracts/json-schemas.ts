// The published JSON Schemas: the verifier's zod schemas, plus those of its other rules that a schema can express.
import * as z from 'zod';
import { ANSWER_SCHEMAS, briefSchema } from '../../lib/contracts/agent-protocol.ts';
import { factsSchema, firstFactsSchema } from '../../lib/contracts/facts-schema.ts';
import { manifestSchema } from '../../lib/contracts/manifest-schema.ts';
import { receiptSchema } from '../../lib/contracts/receipt-schema.ts';
import { resultsSchema } from '../../lib/contracts/results-schema.ts';
import { rpiReportSchema } from '../../lib/contracts/rpi-report-schema.ts';
import { settingsSchema } from '../../lib/contracts/settings-schema.ts';
import { TIMESTAMP } from '../../lib/contracts/timestamp.ts';
import { verdictSchema } from '../../lib/contracts/verdict-schema.ts';
import type { RuleId } from '../../lib/rules/table.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export const FORMATS = {
  'verdict.v2': verdictSchema,
  'subject-manifest.v1': manifestSchema,
  'rpi-report.v1': rpiReportSchema,
  'ao-evidence-check.v1': receiptSchema,
  'ao-evidence-facts.v2': factsSchema,
  'ao-evidence-facts.v1': firstFactsSchema(),
  'ao-evidence-results.v1': resultsSchema,
  'ao-evidence-settings.v1': settingsSchema,
  'ao-evidence-brief.v1': briefSchema,
  'ao-evidence-validate-answer.v1': ANSWER_SCHEMAS.validate,
  'ao-evidence-implement-answer.v1': ANSWER_SCHEMAS.implement,
  'ao-evidence-helper-answer.v1': ANSWER_SCHEMAS.helper,
  'ao-evidence-plan-answer.v1': ANSWER_SCHEMAS.plan,
};

export type Format = keyof typeof FORMATS;

export const schemaAddress = (format: Format) => `/schemas/${format}.schema.json`;

const object = (properties: Record<string, JsonSchema>): JsonSchema => ({ type: 'object', properties });
const rule = (title: RuleId, properties: Record<string, JsonSchema>) => ({ title, ...object(properties) });
const arrayOf = (items: JsonSchema): JsonSchema => ({ type: 'array', items });
const SOMETHING: JsonSchema = { type: 'array', minItems: 1 };

const verdictRules: JsonSchema[] = [
  rule('verdict.timestamp', { validated_at: { type: 'string', pattern: TIMESTAMP.source, format: 'date-time' } }),
  {
    if: { ...object({ verdict: { const: 'PASS' } }), required: ['verdict'] },
    then: {
      allOf: [
        rule('verdict.pass.identities', {
          author_context_id: { type: 'string' },
          validator_context_id: { type: 'string' },
        }),
        rule('verdict.pass.freshness', { freshness_attestation: { type: 'object' } }),
        rule('verdict.pass.criteria', { criteria: arrayOf(object({ result: { const: 'PASS' } })) }),
        rule('verdict.pass.evidence', {
          evidence_refs: SOMETHING,
          criteria: arrayOf(object({ evidence_refs: SOMETHING })),
        }),
        rule('verdict.pass.checked', { checked: SOMETHING }),
        rule('verdict.pass.not-checked', { not_checked: { type: 'array', maxItems: 0 } }),
      ],
    },
  },
];

// Anything but `.` and `..`, written without a lookahead, which some validators' regular expressions lack.
const SEGMENT = String.raw`(?:\.?[^./\\\x00]|\.\.[^/\\\x00])[^/\\\x00]*`;
const PATH: JsonSchema = { type: 'string', pattern: String.raw`^(?:\.|${SEGMENT}(?:/${SEGMENT})*)$` };
const PATHS: JsonSchema = { ...arrayOf(PATH), uniqueItems: true };

const manifestRules: JsonSchema[] = [
  // `uniqueItems` on the entries would compare every pair of objects, and still miss a path that two kinds share.
  rule('manifest.paths', { declared_roots: PATHS, exclusions: PATHS, entries: arrayOf(object({ path: PATH })) }),
  {
    title: 'manifest.scope',
    if: object({ entries: { type: 'array', contains: object({ kind: { const: 'deletion' } }) } }),
    then: { ...object({ base_manifest_digest: { type: 'string' } }), required: ['base_manifest_digest'] },
  },
];

const FURTHER_RULES: Partial<Record<Format, JsonSchema[]>> = {
  'verdict.v2': verdictRules,
  'subject-manifest.v1': manifestRules,
};

/** `id` is the address at which the schema is served. */
export function jsonSchemaOf(format: Format, id?: string): JsonSchema {
  const { $schema, description, ...shape } = z.toJSONSchema(FORMATS[format], { target: 'draft-2020-12', io: 'input' });
  const allOf = FURTHER_RULES[format];
  return { $schema, ...(id && { $id: id }), title: format, description, ...shape, ...(allOf && { allOf }) };
}
