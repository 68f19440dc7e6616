import type { Series } from './series.ts';
import { forceAsOf, standing, type ClauseForce, type Force, type Status } from './status.ts';

interface CitedClause {
  title: string;
  force: ClauseForce;
  date?: string;
}

interface Cited {
  id: string;
  title: string;
  status: Status;
  force: Force;
  series: Series;
  clauses?: CitedClause[];
}

/** The amendments that came after the day on which the record's force was judged. */
export function laterAmendments<Clause extends CitedClause>({ clauses = [] }: { clauses?: Clause[] }): Clause[] {
  return clauses.filter(({ force }) => force === 'later');
}

/** How a link or its preview names a record, or one clause of it. */
export function citation(record: Cited, clause?: CitedClause): string {
  const dates = laterAmendments(record).map(({ date = '' }) => date);
  const amended = dates.length ? `; amended ${new Intl.ListFormat('en-GB').format(dates)}` : '';
  const whole = `${record.id}: ${record.title} (${standing(record)}${amended})`;
  if (!clause) return whole;
  const ownForce = clause.force === record.force ? '' : ` (${forceAsOf(clause.force, record.series).toLowerCase()})`;
  return `${whole} § ${clause.title}${ownForce}`;
}

/** One link whatever the text holds, in a table cell too. */
export function markdownLink(text: string, url: string): string {
  const words = text.replace(/\s+/g, ' ').replace(/[\\[\]<>`*_~&|$]/g, '\\$&');
  const target = url.replace(/[()|]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${words}](${target})`;
}
