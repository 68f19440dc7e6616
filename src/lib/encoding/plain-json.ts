// A short cut for JSON as manifests are written, several times quicker than the scanner. It only ever accepts.
import { LIMITS } from '../limits.ts';

/** How many keys the text spells out. Undefined if it has a number, an open string or too many levels. */
function keysInText(text: string): number | undefined {
  let [keys, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') at = text.indexOf('"', at + 1);
    else if (character === ':') keys++;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    else if (character >= '0' && character <= '9') return undefined;
    if (at < 0 || depth > LIMITS.jsonDepth) return undefined;
  }
  return keys;
}

function keysInValue(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return members.reduce<number>((keys, member) => keys + keysInValue(member), members === value ? 0 : members.length);
}

/**
 * The value of text that is plainly strict, or else undefined. With no backslash, no string hides a quote or half a
 * surrogate pair. If parsing keeps as many keys as the text has, none was repeated.
 */
export function parsePlainJson(text: string): unknown {
  const keys = text.includes('\\') ? undefined : keysInText(text);
  if (keys === undefined) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return keysInValue(value) === keys ? value : undefined;
  } catch {
    return undefined;
  }
}
