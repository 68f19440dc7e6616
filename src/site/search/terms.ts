import { findSpellings, fourDigits } from '../../lib/report/decisions.ts';
import { keywordOf } from './messages.ts';

/** A longer number without a leading zero, such as 256, is more likely something else. */
const RECORD_NUMBER = /^\s*#?(?:0+[1-9]\d*|[1-9]\d?)\s*$/;
/** What newcomers call the tutorial. */
const TUTORIAL = /\b(?:(?:how to )?get(?:ting)?[\s-]*started|quick[\s-]*start|start here|first steps)(?: guide)?\b/gi;

/** The query in the words that the index has. `entry` names the entry of the error index that it is a message of. */
export function indexedTerms(query: string, entry?: string): string {
  if (entry) return keywordOf(entry);
  if (RECORD_NUMBER.test(query)) return fourDigits(Number(query.replace('#', '')));
  return findSpellings(query)
    .reduceRight((text, { id, clause, start, end }) => {
      return text.slice(0, start) + (clause ? `${id} ${clause}` : id) + text.slice(end);
    }, query)
    .replace(TUTORIAL, 'tutorial');
}

/** The record that a query asks for, if the site has none such. Pagefind would offer those with a similar number. */
export function missingRecord(query: string, ids: string[]): string | undefined {
  if (!RECORD_NUMBER.test(query)) return findSpellings(query).find(({ id }) => !ids.includes(id))?.id;
  const digits = indexedTerms(query);
  return ids.some((id) => id.endsWith(`-${digits}`)) ? undefined : digits;
}
