// Reads an agent's answer from what it wrote.
import type * as z from 'zod';
import { utf8 } from '../encoding/bytes.ts';
import { jsonPointer, parseJson } from '../encoding/json.ts';

/** How a launch ended: with an answer, which may be undefined, or with the words for why there is none to use. */
export type AgentResult = { answer: unknown } | { failure: string; timedOut?: boolean };

/** Strictly, since an answer with two `verdict` keys has no one meaning. */
export function parseAnswer(bytes: Uint8Array): AgentResult {
  const { value, problems } = parseJson(bytes);
  return problems[0]
    ? { failure: `gave an answer that is not usable JSON. ${problems[0].message}` }
    : { answer: value };
}

/** Where the object that ends the text begins. Read backwards, so that no brace in the prose before it matters. */
function startOfLastObject(text: string): number | undefined {
  let [depth, isInString] = [0, false];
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
  return parseAnswer(utf8(text.slice(start)));
}

/** The answer in its role's shape, or the words for why it cannot be used. */
export function usableAnswer<Shape>(result: AgentResult, schema: z.ZodType<Shape>): Shape | string {
  if ('failure' in result) return result.failure;
  if (result.answer === undefined) return 'gave no answer: nothing in AO_RESULT, and no JSON object ends its output.';
  const { data, error } = schema.safeParse(result.answer);
  const [issue] = error?.issues ?? [];
  return (
    data ?? `gave an answer of the wrong shape, at ${jsonPointer(issue?.path ?? []) || '/'}. ${issue?.message ?? ''}.`
  );
}
