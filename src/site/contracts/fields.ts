// The rows of the field tables, read from the same schemas that are published.
import * as z from 'zod';
import { NOT_BLANK } from '../../lib/contracts/fields.ts';
import { TIMESTAMP } from '../../lib/contracts/timestamp.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import type { RuleId } from '../../lib/rules/table.ts';
import { FORMATS, type JsonSchema } from './json-schemas.ts';
import { checkFields, judgmentFields, reportFields } from './report-fields.ts';

const TABLES = { ...FORMATS, report: reportFields, check: checkFields, 'judgment-receipt': judgmentFields };

export type FieldTable = keyof typeof TABLES;

/** One row of a field table. */
interface Field {
  /** Such as `criteria[].result`. */
  name: string;
  /** Backticks mark code, here and in the description. */
  type: string;
  optional: boolean;
  description: string;
  /** What a PASS demands of it, by the rule that does. */
  inPass?: Partial<Record<RuleId, string>>;
}

const SUPPORTED = { 'verdict.pass.evidence': 'at least one', 'verdict.pass.receipts': 'no receipt of a failed check' };

const IN_PASS: Record<string, Field['inPass']> = {
  author_context_id: { 'verdict.pass.identities': 'not null' },
  validator_context_id: { 'verdict.pass.identities': 'not null, and not the author' },
  freshness_attestation: { 'verdict.pass.freshness': 'not null' },
  'criteria[].result': { 'verdict.pass.criteria': 'PASS' },
  'criteria[].evidence_refs': SUPPORTED,
  evidence_refs: { ...SUPPORTED, 'verdict.pass.tests': 'no facts in which the old tests fail' },
  checked: { 'verdict.pass.checked': 'at least one' },
  not_checked: { 'verdict.pass.not-checked': 'empty' },
};

const PATTERNS = new Map([
  [DIGEST.source, 'digest'],
  [TIMESTAMP.source, 'time'],
  [NOT_BLANK.source, 'non-blank string'],
]);

const either = new Intl.ListFormat('en-GB', { type: 'disjunction' });
const isSchema = (value: unknown): value is JsonSchema => typeof value === 'object' && value !== null;

/** The alternatives that a schema allows, each with a single type. */
function variantsOf(schema: JsonSchema): JsonSchema[] {
  const union = schema.anyOf ?? schema.oneOf;
  if (union) return union.flatMap(variantsOf);
  return [schema.type].flat().map((type) => ({ ...schema, type }));
}

function typeNames(variant: JsonSchema, plural: boolean): string[] {
  const values = variant.enum ?? (variant.const === undefined ? undefined : [variant.const]);
  if (values) return values.map((value) => `\`${String(value)}\``);
  const { type, items, additionalProperties, pattern } = variant;
  if (isSchema(items)) return [`${variant.minItems ? 'non-empty ' : ''}array of ${typeOf([items], true)}`];
  if (isSchema(additionalProperties)) return [`object of ${typeOf([additionalProperties], true)}`];
  let name = String(type);
  if (variant.minLength) name = 'non-empty string';
  if (variant.minimum === 0) name = 'integer, 0 or more';
  if (pattern) name = PATTERNS.get(pattern) ?? `string that matches \`${pattern}\``;
  return [plural ? `${name}s` : name];
}

function typeOf(schemas: JsonSchema[], plural = false): string {
  return either.format(new Set(schemas.flatMap(variantsOf).flatMap((variant) => typeNames(variant, plural))));
}

/** In the facts and the results, these repeat fields that are listed elsewhere. */
const LISTED_ELSEWHERE =
  /^(?:checks\[\]\.(?:given|tests\.(?:base|old_\w+|.*\.run))|facts|failed_setup|runs\[\]\.refused)\.$/;

/** Each field, followed by those inside it. A field that only some alternatives have is optional. */
function fieldsIn(schemas: JsonSchema[], prefix: string): Field[] {
  if (LISTED_ELSEWHERE.test(prefix)) return [];
  const objects = schemas.flatMap(variantsOf).filter((variant) => variant.properties);
  const keys = new Set(objects.flatMap((variant) => Object.keys(variant.properties ?? {})));
  return [...keys].flatMap((key) => {
    const name = prefix + key;
    const forms = objects.map((variant) => variant.properties?.[key]).filter(isSchema);
    const description = [...new Set(forms.flatMap((form) => form.description ?? []))].map((text, index) =>
      index === 0 ? text : `${typeOf(forms.slice(index, index + 1))}: ${text}`,
    );
    if (description.length === 0) throw new Error(`The field ${name} has no description in its zod schema.`);
    const optional = !objects.every((variant) => variant.required?.includes(key));
    return [
      { name, type: typeOf(forms), optional, description: description.join(' ') },
      ...fieldsIn(forms, `${name}.`),
      ...fieldsIn(forms.map((form) => form.items).filter(isSchema), `${name}[].`),
    ];
  });
}

/** `prefix` goes before each name. */
export function fieldsOf(table: FieldTable, prefix = ''): Field[] {
  const fields = fieldsIn([z.toJSONSchema(TABLES[table], { io: 'input' })], prefix);
  return table === 'verdict.v2' ? fields.map((field) => ({ ...field, inPass: IN_PASS[field.name] })) : fields;
}
