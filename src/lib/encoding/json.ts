import { JSON_LIMITS, LIMITS } from '../limits.ts';
import { unchecked, type Check } from '../rules/check.ts';
import { byteSize, count } from '../wording.ts';
import { measureJson, type JsonMeasure } from './json-measure.ts';
import { isObject } from './json-object.ts';
import { findJsonProblems } from './json-problems.ts';
import { decodeJsonText, placeOf, utf16Problem } from './json-text.ts';

interface ParsedJson {
  /** Absent where the text is not JSON at all. With `problems` it only shows what the file claims to be. */
  value?: unknown;
  problems: Check[];
  /** A number is spelled in a way that parsing loses (`1.0`, `1e2`), so the canonical form is not known. */
  lossyNumber?: boolean;
}

export function jsonTooLarge(size: number): Check {
  const [most, what] =
    size > LIMITS.jsonBytes ? [LIMITS.jsonBytes, 'JSON'] : [JSON_LIMITS.otherBytes, 'JSON that is not a manifest'];
  return unchecked('input.limit', `The file is larger than the limit for ${what}, ${byteSize(most)}.`, {
    expected: `at most ${byteSize(most)}`,
    found: byteSize(size),
  });
}

function limitProblem(bytes: Uint8Array, { isManifest, passed }: JsonMeasure): Check | undefined {
  if (bytes.length > JSON_LIMITS.otherBytes && !isManifest) return jsonTooLarge(bytes.length);
  if (!passed) return undefined;
  return passed.limit === 'depth'
    ? unchecked(
        'input.limit',
        `The JSON is nested deeper than ${LIMITS.jsonDepth} levels.`,
        placeOf(bytes, passed.offset),
      )
    : unchecked('input.limit', `The JSON holds more than the limit of ${count(JSON_LIMITS.values, 'value')}.`);
}

function inspect(value: unknown, found = { keys: 0, isWellFormed: true, hasUnsafeNumber: false }) {
  if (typeof value === 'string') found.isWellFormed &&= value.isWellFormed();
  else if (typeof value === 'number') found.hasUnsafeNumber ||= !Number.isSafeInteger(value);
  else if (Array.isArray(value)) for (const item of value) inspect(item, found);
  else if (isObject(value)) {
    for (const key of Object.keys(value)) {
      found.keys++;
      found.isWellFormed &&= key.isWellFormed();
      inspect(value[key], found);
    }
  }
  return found;
}

/** Strict JSON: UTF-8, one value, no repeated keys, no unpaired surrogates, within the limits. */
export function parseJson(bytes: Uint8Array): ParsedJson {
  if (bytes.length > LIMITS.jsonBytes) return { problems: [jsonTooLarge(bytes.length)] };
  const measure = measureJson(bytes);
  const text = utf16Problem(bytes) ?? limitProblem(bytes, measure) ?? decodeJsonText(bytes);
  if (typeof text !== 'string') return { problems: [text] };
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { problems: findJsonProblems(text) };
  }
  const { keys, isWellFormed, hasUnsafeNumber } = inspect(value);
  // If parsing kept as many keys as the text has, none was repeated.
  const problems = isWellFormed && keys === measure.keys ? [] : findJsonProblems(text);
  return { value, problems, lossyNumber: measure.hasDecimal || hasUnsafeNumber };
}
