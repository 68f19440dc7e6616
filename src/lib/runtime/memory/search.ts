// Ranks pages from their raw text, so that only the best few have to be parsed and have their reviews checked.
import MiniSearch from 'minisearch';
import { groupBy, remember } from '../../collections.ts';
import type { TopicPage } from './profile.ts';
import { termOf, termsOf, wordsOf } from './terms.ts';

const SUMMARY_LINES = /^(?:title|description|applicability):.*(?:\n[ \t].*)*/gm;

export function searchPages<Page extends { text: string }>(pages: readonly Page[], text: string) {
  const terms = termsOf(text);
  const seen = new Map<string, string>();
  // The index serves one search, so it need hold no other term.
  const wanted = (word: string) => remember(seen, word, () => (terms.has(termOf(word)) ? termOf(word) : ''));
  const index = new MiniSearch({
    fields: ['summary', 'text'],
    tokenize: (page) => wordsOf(page).filter(wanted),
    processTerm: wanted,
  });
  index.addAll(
    pages.map((page, id) => ({ id, text: page.text, summary: page.text.match(SUMMARY_LINES)?.join('\n') ?? '' })),
  );
  const results = index.search([...terms].join(' '), {
    boost: { summary: 3 },
    // The index knows no page's true length, so length must not count.
    bm25: { k: 1.2, b: 0, d: 0.5 },
    tokenize: (query) => query.split(' '),
    processTerm: (term) => term,
  });

  const found = groupBy(
    results.flatMap((result) => result.terms),
    String,
  );
  /** A term that most of the pages have chooses none of them. */
  const isCommon = (term: string) => (found.get(term)?.length ?? 0) > Math.max(4, pages.length / 2);

  /**
   * A page applies if it has every term of a short text, or enough terms of a longer one. A long text shares a few words
   * with any page by chance, so it needs more.
   */
  function applies(page: TopicPage): boolean {
    const shared = new Set<string>();
    const score = (weight: number, ...texts: string[]) => {
      const own = [...termsOf(texts.join('\n'))].filter((term) => terms.has(term) && !shared.has(term));
      for (const term of own) shared.add(term);
      return own.reduce((sum, term) => sum + (isCommon(term) ? weight / 2 : weight), 0);
    };
    const summary = score(1.5, page.title) + score(1, page.description, page.applicability);
    // A long page has most words somewhere, so its body can add only a little.
    const body = Math.min(1, score(0.5, page.claim, page.action));
    if (shared.size === terms.size)
      return shared.size > 1 || (summary > 0 && [...shared].every((term) => !isCommon(term)));
    return shared.size > 1 && summary + body >= Math.min(4, 2 + Math.floor(terms.size / 30));
  }

  // The ranked pages are those that share a term with the text, best first.
  return { ranked: results.flatMap(({ id }) => pages[id as number] ?? []), applies };
}
