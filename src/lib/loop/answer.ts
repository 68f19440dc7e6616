// Reads an agent's answer from what it wrote.
import type * as z from 'zod';
import { utf8 } from '../encoding/bytes.ts';
import { jsonPointer } from '../encoding/json-problems.ts';
import { parseJson } from '../encoding/json.ts';
import type { AgentResult } from './callbacks.ts';

/** An escaped backslash, an escaped surrogate pair, or (captured) half of one, as a program that cuts text short leaves. */
const SURROGATE_ESCAPE = /\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)/gi;

/** Strictly, since an answer with a repeated key has no one meaning. */
export function parseAnswer(text: string): AgentResult {
  const wellFormed = text.replace(SURROGATE_ESCAPE, (escape, half) => (half ? '\uFFFD' : escape));
  const { value, problems } = parseJson(utf8(wellFormed));
  return problems[0]
    ? { failure: `gave an answer that is not usable JSON. ${problems[0].message}` }
    : { answer: value };
}

/** Where the object that ends the text begins. It reads backwards, so that no brace in the prose before it matters. */
function startOfLastObject(text: string): number | undefined {
  let depth = 0;
  let isInString = false;
  for (let at = text.length - 1; at >= 0; at--) {
    if (text[at] === '"') {
      let escapes = 0;
      while (text[at - escapes - 1] === '\\') escapes++;
      if (escapes % 2 === 0) isInString = !isInString;
    } else if (!isInString && text[at] === '}') depth++;
    else if (!isInString && text[at] === '{' && --depth === 0) return at;
  }
  return undefined;
}

/** The JSON object that ends a program's output, bare or in a code fence. */
export function answerEnding(output: string): AgentResult {
  const fenced = output.trimEnd();
  const text = /(```|~~~)$/.test(fenced.slice(-3)) ? fenced.replace(/[`~]{3,9}$/, '').trimEnd() : fenced;
  const start = text.endsWith('}') ? startOfLastObject(text) : undefined;
  // The last part of an answer that was cut short is not the answer.
  if (start === undefined || /("\s?:|\[|\}\s?,)$/.test(text.slice(0, start).trimEnd().slice(-3))) {
    return { answer: undefined };
  }
  return parseAnswer(text.slice(start));
}

/** `failure` follows the agent's name in a sentence. */
export type Usable<Shape> = { answer: Shape } | { failure: string };

/** The answer in its role's shape. */
export function usableAnswer<Shape>(result: AgentResult, schema: z.ZodType<Shape>): Usable<Shape> {
  // A program that failed may have left an answer too, which must not be used.
  if ('failure' in result) return { failure: result.failure };
  if (result.answer === undefined)
    return { failure: 'gave no answer, in AO_RESULT or as a JSON object in its output.' };
  const parsed = schema.safeParse(result.answer);
  if (parsed.success) return { answer: parsed.data };
  const [issue] = parsed.error.issues;
  return {
    failure: `gave an answer of the wrong shape, at ${jsonPointer(issue?.path ?? []) || '/'}. ${issue?.message ?? ''}.`,
  };
}
