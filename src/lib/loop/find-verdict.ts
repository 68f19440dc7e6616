// Finds a validator's verdict in its words. Prose may stand around it, and there may be several.
import { worstResult } from '../contracts/standing.ts';
import { worstClaimed } from '../create/result.ts';
import { isObject, type JsonObject } from '../encoding/json-object.ts';
import { parseAnswer } from './answer.ts';
import type { AgentResult } from './callbacks.ts';
import { readClaim } from './claim.ts';
import { INSTRUCTIONS } from './instructions.ts';

/** The start of an object, or the key of a verdict in something that did not parse as one. */
const START = /\{\s*"|["']verdict["']\s*:|[{,]\s*verdict\s*:/g;
const TOKEN = /"(?:[^"\\\n]|\\.)*"|[{}]|[^"{}]+/y;
/** It bounds how often the same text is read again from a later brace. */
const MOST_DEPTH = 16;

/** Just past the brace that closes the one at `start`. */
function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let token; depth <= MOST_DEPTH && (token = TOKEN.exec(text)?.[0]);) {
    if (token === '{') depth++;
    if (token === '}' && --depth === 0) return TOKEN.lastIndex;
  }
  return undefined;
}

/** The objects that have a `verdict`, and the words for the first of those that is not JSON. */
function verdictsIn(text: string): { objects: JsonObject[]; failure?: string } {
  const objects: JsonObject[] = [];
  let failure: string | undefined;
  const starts = new RegExp(START);
  for (let start; (start = starts.exec(text));) {
    const end = start[0].includes('verdict') ? undefined : endOfObject(text, start.index);
    const source = text.slice(start.index, end ?? start.index);
    const parsed = source.includes('"verdict"') ? parseAnswer(source) : { answer: undefined };
    if ('answer' in parsed && isObject(parsed.answer) && 'verdict' in parsed.answer) {
      objects.push(parsed.answer);
      starts.lastIndex = start.index + source.length;
      continue;
    }
    if ('failure' in parsed) failure ??= parsed.failure;
    if (start[0].includes('verdict')) failure ??= 'gave a verdict that is not whole JSON.';
    // The quote after the brace may open the key `verdict`.
    else starts.lastIndex = start.index + 1;
  }
  return { objects, failure };
}

/**
 * Of several verdicts the worst counts, and of equally bad ones the fullest. Copies of the instructions' sample do not
 * count. Beside a verdict that cannot be read a PASS is no answer, since that one may have been a FAIL.
 */
export function findVerdict(text: string): AgentResult {
  const samples = verdictsIn(INSTRUCTIONS.validate).objects.map((sample) => JSON.stringify(sample));
  const found = verdictsIn(text);
  let { failure } = found;
  const verdicts = [];
  for (const answer of found.objects.filter((each) => !samples.includes(JSON.stringify(each)))) {
    const claim = readClaim({ answer });
    if ('failure' in claim) failure ??= claim.failure;
    else verdicts.push({ answer, result: worstClaimed(claim.answer), size: JSON.stringify(claim.answer).length });
  }
  const worst = worstResult(verdicts.map(({ result }) => result));
  if (failure !== undefined && (worst ?? 'PASS') === 'PASS') return { failure };
  const [fullest] = verdicts.filter(({ result }) => result === worst).sort((a, b) => b.size - a.size);
  return { answer: fullest?.answer };
}
