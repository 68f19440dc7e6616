// Tells an altered copy of the judged intent from an unrelated text. It never makes a file match.
import type { IntentFile } from './evidence.ts';

/** The search may cost the text's length for each edit. This much allows a tenth of an intent of 50,000 characters. */
const MOST_STEPS = 2.5e8;

/** Whether at most `most` insertions, deletions and replacements turn one text into the other (Ukkonen, 1985). */
export function isWithinEdits(a: string, b: string, most: number): boolean {
  const goal = b.length - a.length;
  if (Math.abs(goal) > most) return false;
  // For each difference between the two positions, this holds how far into `a` the edits so far can reach.
  const reach = new Int32Array(2 * most + 3).fill(-2);
  const middle = most + 1;
  reach[middle] = -1;
  for (let edits = 0; edits <= most; edits++) {
    let previous = -2;
    for (let shift = Math.max(-edits, -a.length); shift <= Math.min(edits, b.length); shift++) {
      const same = reach[middle + shift] ?? -2;
      const best = Math.max(previous, same + 1, (reach[middle + shift + 1] ?? -2) + 1);
      let at = Math.min(best, a.length, b.length - shift);
      while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at + shift)) at++;
      if (shift === goal && at === a.length) return true;
      previous = same;
      reach[middle + shift] = at;
    }
  }
  return false;
}

/** The way a file was saved or wrapped must not use up the allowance, and so hide an edit. */
const wordsOf = (text: string) =>
  text
    .replace(/[\0\ufffd]/g, '')
    .normalize()
    .replace(/\s+/g, ' ')
    .trim();

/** Whether the copy differs in under a tenth of the original's characters. */
function isNear(original: string, copy: string): boolean {
  const words = wordsOf(original);
  const most = Math.min(Math.ceil(words.length / 10) - 1, Math.floor(MOST_STEPS / words.length));
  return words !== '' && isWithinEdits(words, wordsOf(copy), most);
}

type IntentText = NonNullable<IntentFile['content']>;

export function isNearCopy(judged: IntentText, copy: IntentText): boolean {
  const wordings = new Set(copy.parsed.criteria.map(({ text }) => wordsOf(text)));
  const sharesCriterion = judged.parsed.criteria.some(({ text }) => wordings.has(wordsOf(text)));
  return (
    (sharesCriterion && wordsOf(judged.parsed.title) === wordsOf(copy.parsed.title)) || isNear(judged.text, copy.text)
  );
}
