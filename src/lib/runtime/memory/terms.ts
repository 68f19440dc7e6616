// The words by which a text is matched with a page.

/** English words with no topic, and those that nearly every intent and page uses. */
const FILLER = `a about above after again against all also always an and another any are around as at be because been before
being below between both but by can cannot could did do does doing don done down during each either else even ever every few
for from further get give given go had has have having he her here him his how if in instead into is it its just keep know
let like make many may me might more most much must my need never new no nor not now of off often old on once one only onto
or other our out over own per please put rather same see shall she should since so some still such take than that the their
them then there these they thing this those though three through to too two under unless until up upon us use used using
very via want was way we well were what when where whether which while who whole whose why will with within without would
yet you your
ac acceptance add applicability applicable applies apply behavior behaviour bug case change check code criteria criterion
error example existing fail failure feature file fix function goal implement intent issue js json lib md non page pass
problem project result return run scope src support task test ts update value work write`;

/** Enough to make "rounds", "rounded" and "rounding" one term. */
function stem(word: string): string {
  const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^su])s$/, '');
  const root = singular.replace(/(?<=..)ied$/, 'y').replace(/(?<=[aeiouy].*)(?<=...)(ing|ed)$/, '');
  return root.replace(/(?<=...)e$/, '').replace(/([b-df-hj-np-tv-z])\1$/, '$1');
}

const FILLER_TERMS = new Set(FILLER.split(/\s+/).map(stem));

/** Scripts that put no space between words. Their text is matched by pairs of characters. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const pairsOf = (run: string) => ` ${Array.from(run, (_, at) => run.slice(at, at + 2)).join(' ')} `;

export function wordsOf(text: string): string[] {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(UNSPACED, pairsOf)
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

/** The word's term, or the empty string if it tells nothing. */
export function termOf(word: string): string {
  if (word.length < 2 || word.length > 80 || /^\d\d$/.test(word)) return '';
  const term = stem(word);
  return FILLER_TERMS.has(term) ? '' : term;
}

export const termsOf = (text: string) => new Set(wordsOf(text).map(termOf).filter(Boolean));
