import { CLAUSE_FORCE_LABELS, standing, type ClauseForce, type Force, type Status } from './status.ts';

interface Cited {
  id: string;
  title: string;
  status: Status;
  force: Force;
}

/** How a link or its preview names a record, or one clause of it. */
export function citation(record: Cited, clause?: { title: string; force: ClauseForce }): string {
  const whole = `${record.id}: ${record.title} (${standing(record)})`;
  if (!clause) return whole;
  const ownForce = clause.force === record.force ? '' : ` (${CLAUSE_FORCE_LABELS[clause.force].toLowerCase()})`;
  return `${whole} § ${clause.title}${ownForce}`;
}

/** One link whatever the text holds, in a table cell too. */
export function markdownLink(text: string, url: string): string {
  const words = text.replace(/\s+/g, ' ').replace(/[\\[\]<>`*_~&|$]/g, '\\$&');
  const target = url.replace(/[()|]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${words}](${target})`;
}
