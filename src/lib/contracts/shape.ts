import * as z from 'zod';
import { failed, type Check } from '../rules/check.ts';
import { isObject, valueAt, type JsonObject } from '../encoding/json-object.ts';
import { jsonPointer } from '../encoding/json-problems.ts';
import { PROBLEMS_PER_RULE } from '../limits.ts';
import type { RuleId } from '../rules/table.ts';
import { quote } from '../wording.ts';

function describeValue(value: unknown): string {
  if (value === undefined) return 'no such field';
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return value.length ? 'an array' : 'an empty array';
  return isObject(value) ? 'an object' : JSON.stringify(value);
}

const TYPE_NAMES: Partial<Record<string, string>> = { record: 'object', int: 'integer' };

const anyOf = (values: readonly unknown[]) => values.map((value) => JSON.stringify(value)).join(' or ');

/** Each issue's message is what was expected: the schemas word their own constraints that way too. */
function expectation(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_value') return anyOf(issue.values);
  if (issue.code === 'invalid_union' && Array.isArray(issue.options)) return anyOf(issue.options);
  if (issue.code !== 'invalid_type') return 'a value that the contract allows';
  const type = TYPE_NAMES[issue.expected] ?? issue.expected;
  return `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
}

function problemsOf(rule: RuleId, issue: z.core.$ZodIssue, root: JsonObject): Check[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => {
      const caseNote = key === key.toLowerCase() ? '' : ' Field names are in lower case.';
      return failed(rule, `The contract has no field ${quote(key)} here.${caseNote}`, {
        pointer: jsonPointer([...issue.path, key]),
        expected: 'no such field',
        found: describeValue(valueAt(root, [...issue.path, key])),
      });
    });
  }
  const value = valueAt(root, issue.path);
  const fault = value === undefined ? 'is missing' : 'has a value that the contract does not allow';
  const detail = { pointer: jsonPointer(issue.path), expected: issue.message, found: describeValue(value) };
  return [failed(rule, `The field ${quote(z.core.toDotPath(issue.path))} ${fault}.`, detail)];
}

/** Zod keeps an object per issue, so a file of millions of wrong items would exhaust memory without this. */
const MOST_VALUES_EXPLAINED = 2_000_000;

function hasMoreValuesThan(root: unknown, most: number): boolean {
  const pending = [root];
  for (let seen = 0; pending.length > 0;) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
    if ((seen += members.length) > most) return true;
    for (const member of members) pending.push(member);
  }
  return false;
}

/** Callers keep using `value` itself: zod's output drops a `__proto__` key, and digests are of the input. */
export function shapeProblems(rule: RuleId, schema: z.ZodType, value: JsonObject): Check[] {
  if (z.validate(schema, value as unknown)) return [];
  const context = { error: expectation, abortEarly: hasMoreValuesThan(value, MOST_VALUES_EXPLAINED) };
  const issues = schema.safeParse(value, context).error?.issues ?? [];
  return issues.slice(0, 10 * PROBLEMS_PER_RULE).flatMap((issue) => problemsOf(rule, issue, value));
}
