// Which lesson is curated, and on which page.
import { checkPage } from './profile.ts';
import type { Recurrence } from './recurring.ts';
import { searchPages } from './search.ts';
import { wordsOf } from './terms.ts';

interface Page {
  path: string;
  bytes: Uint8Array;
  text: string;
}

export interface Topic {
  name: string;
  /** The page that has this topic already, or a new one. */
  path: string;
  evidence: Recurrence[];
}

const MOST_PARSED = 20;

export const slugOf = (name: string) => Array.from(wordsOf(name).join('-')).slice(0, 60).join('').replace(/-$/, '');

/** An unreviewed or a retired page counts too, so that its lesson does not come back under another name. */
function pageFor(name: string, pages: readonly Page[]): string {
  const slug = slugOf(name);
  const file = `${['', 'index', 'log', 'readme'].includes(slug) ? `${slug || 'new'}-lesson` : slug}.md`;
  const named = pages.find(({ path }) => `/${path}`.toLowerCase().endsWith(`/${file}`));
  if (named) return named.path;
  const search = searchPages(pages, name);
  const applying = search.ranked.slice(0, MOST_PARSED).find(({ bytes }) => {
    const { page } = checkPage(bytes);
    return page && search.applies(page);
  });
  return applying?.path ?? file;
}

/** The topic that was asked for, or else the most widespread recurrence whose page does not yet cite each of its intents. */
export function chooseTopic(
  asked: string | undefined,
  recurring: Recurrence[],
  pages: readonly Page[],
): Topic | undefined {
  if (asked) {
    const same = recurring.filter(({ name }) => slugOf(name) === slugOf(asked));
    return { name: asked, path: pageFor(asked, pages), evidence: same.length > 0 ? same : recurring };
  }
  for (const recurrence of recurring) {
    const path = pageFor(recurrence.name, pages);
    const { text = '', bytes } = pages.find((page) => page.path === path) ?? {};
    const isCited = recurrence.intents.every(({ verdicts }) => verdicts.some((digest) => text.includes(digest)));
    const isRetired = bytes && checkPage(bytes).page?.status === 'deprecated';
    if (!isCited && !isRetired) return { name: recurrence.name, path, evidence: [recurrence] };
  }
  return undefined;
}
