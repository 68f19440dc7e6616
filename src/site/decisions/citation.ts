// A record's present state in words.
import type { DecisionIndex } from '../../lib/report/decisions.ts';
import { allOf } from '../../lib/wording.ts';
import { amendmentsOf, type Amendment, type PresentClause, type PresentRecord } from './present.ts';
import { STATUS_LABELS, USUAL_FORCE } from './terms.ts';

/** A label as it reads in the middle of a sentence. It may end in an id, which keeps its capitals. */
export const midSentence = (label: string) => label.charAt(0).toLowerCase() + label.slice(1);

/** "Accepted", or "Accepted, no longer in force" where the status alone would mislead. */
export function standing({ status, force, forceLabel, overruled }: PresentRecord): string {
  if (overruled) return forceLabel;
  const label = STATUS_LABELS[status];
  return force === USUAL_FORCE[status] ? label : `${label}, ${midSentence(forceLabel)}`;
}

/** "; amended 2026-09-10 and by DEC-0004", or nothing. */
function amended(amendments: Amendment[]): string {
  const names = amendments.map(({ kind, name }) => (kind === 'record' ? `by ${name}` : name));
  return names.length ? `; amended ${allOf(names)}` : '';
}

/** How a link or its preview names a record, or one clause of it. */
export function citation(record: PresentRecord, clause?: PresentClause): string {
  const whole = `${record.id}: ${record.title} (${standing(record)}${amended(amendmentsOf(record))})`;
  if (!clause) return whole;
  const ownForce = clause.force === record.force ? '' : ` (${midSentence(clause.forceLabel)})`;
  return `${whole} § ${clause.title}${ownForce}`;
}

/** The Open Graph title and description of a record, on its page and on each alias. */
export function previewOf(record: PresentRecord) {
  return {
    'og:title': citation(record),
    'og:description': `${standing(record)}. ${record.description}`,
  };
}

export function indexEntry(record: PresentRecord): DecisionIndex[number] {
  const listed = ({ id, title, force, forceLabel }: PresentRecord | PresentClause, amendments: Amendment[]) => ({
    id,
    title,
    force,
    status: forceLabel + amended(amendments),
  });
  return {
    ...listed(record, amendmentsOf(record)),
    clauses: record.clauses.map((clause) => listed(clause, amendmentsOf(record, clause))),
  };
}

/** One link whatever the text holds, in a table cell too. */
export function markdownLink(text: string, url: string): string {
  const words = text.replace(/\s+/g, ' ').replace(/[\\[\]<>`*_~&|$]/g, '\\$&');
  const target = url.replace(/[()|]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${words}](${target})`;
}
