// Finds the entry of the error index for a pasted message. Pagefind cannot: it wants a page that has every word of the
// query, and a message holds the user's own paths and counts.
import { groupBy } from '../../lib/collections.ts';
import { entryName } from '../../lib/rules/entries.ts';

export interface PrintedMessages {
  name: string;
  title: string;
  /** The entry's examples of output. */
  examples: string;
}

export const withExamples = (entries: readonly { name: string; title: string; body: string }[]): PrintedMessages[] =>
  entries.map(({ name, title, body }) => ({ name, title, examples: body.match(/```text[^]*?```/g)?.join('\n') ?? '' }));

/** The title under which Pagefind knows an entry. No other page has that word. */
export const keywordOf = (name: string) => `0${name.replaceAll('-', '')}0`;

/** Each run of three words, with one word for any quoted value or number, or list of those. */
function phrasesIn(text: string): Set<string> {
  const words =
    text.replace(/(?:"[^"\n]*"(?:, )?)+(?: and \d+ more)?|“[^”]*”|\d[\d,]*/g, ' VALUE ').match(/[a-z]+/gi) ?? [];
  return new Set(
    words.slice(2).map((_, at) =>
      words
        .slice(at, at + 3)
        .join(' ')
        .toLowerCase(),
    ),
  );
}

/** An id by itself is most likely asked for by a reader of the contracts, unless the gate or the tests refuse with it. */
const OF_CONTRACT = /^(?!(gate|tests|check|validate)\.|chain\.verdict$)\w+\.\S+$/;

export function entryFinder(entries: readonly PrintedMessages[]) {
  // A title's phrases count twice, since other entries may quote the same message in an example.
  const uses = entries.flatMap(({ name, title, examples }) =>
    [...phrasesIn(title), ...phrasesIn(`${title} ${examples}`)].map((phrase) => ({ name, phrase })),
  );
  const byPhrase = groupBy(uses, ({ phrase }) => phrase);

  return (query: string): string | undefined => {
    if (OF_CONTRACT.test(query.trim())) return undefined;
    const id = entryName(/\b[a-z]+[.-][a-z.-]*[a-z](?=[\s\]]|$)/.exec(query)?.[0] ?? '');
    const named = entries.find(({ name, title }) => title === query.trim() || name === id);
    if (named) return named.name;

    const phrases = [...phrasesIn(query)];
    const found = phrases.flatMap((phrase) => [byPhrase.get(phrase) ?? []].filter(({ length }) => length > 0));
    // A phrase that many entries have says little about which one is meant.
    const scores = new Map<string, number>();
    for (const users of found)
      for (const { name } of users) scores.set(name, (scores.get(name) ?? 0) + 1 / users.length);
    const [name, score = 0] = [...scores].sort((a, b) => b[1] - a[1])[0] ?? [];
    const isMessage = score >= 1 ? found.length >= phrases.length / 3 : found.length >= Math.max(3, phrases.length);
    return isMessage ? name : undefined;
  };
}
