// What holds of a record now. A record's own file cannot say that alone, because another may supersede or amend it.
// Every page, link and index takes a record's force and its wording from here.
import type { DecisionIndex, DecisionName } from '../../lib/report/decisions.ts';
import { allOf } from '../../lib/wording.ts';
import type { Clause } from './clauses.ts';
import type { WrittenRecord } from './front-matter.ts';
import { forceAsOf, STATUS_LABELS, USUAL_FORCE } from './terms.ts';

export type ReadRecord = WrittenRecord & { clauses: Clause[] };

export interface PresentClause extends Clause {
  forceLabel: string;
}

export interface PresentRecord extends WrittenRecord {
  forceLabel: string;
  clauses: PresentClause[];
  /** The latest adopted record that supersedes this one. */
  successor?: DecisionName;
  /** The successor ended it, whatever its own file says. */
  overruled: boolean;
  /** The records whose amendments to it still hold. */
  amenders: DecisionName[];
}

const nameOf = ({ id, address }: DecisionName): DecisionName => ({ id, address });

/** A proposal supersedes nothing. A successor that has itself ended does not bring the older record back. */
function successorsOf({ id }: ReadRecord, all: ReadRecord[]): ReadRecord[] {
  return all.filter(({ supersedes, force }) => supersedes.includes(id) && force !== 'not-adopted');
}

/** A record that is marked as superseded within its own series says for itself what is left of it. */
function overrulerOf(record: ReadRecord, all: ReadRecord[]): ReadRecord | undefined {
  return successorsOf(record, all).findLast(
    ({ series }) => series.folder !== record.series.folder || record.status !== 'superseded',
  );
}

function stillHolds(record: ReadRecord, all: ReadRecord[]): boolean {
  return record.force !== 'not-adopted' && record.force !== 'lapsed' && !overrulerOf(record, all);
}

export function presentRecord(record: ReadRecord, all: ReadRecord[]): PresentRecord {
  const overruler = overrulerOf(record, all);
  if (overruler) {
    const ended = { force: 'lapsed', forceLabel: `Superseded by ${overruler.id}` } as const;
    return {
      ...record,
      ...ended,
      forceNote: 'The team that hosts this site has replaced it.',
      clauses: record.clauses.map((clause) => ({ ...clause, ...ended })),
      successor: nameOf(overruler),
      overruled: true,
      amenders: [],
    };
  }
  const successor = successorsOf(record, all).at(-1);
  return {
    ...record,
    forceLabel: forceAsOf(record.force, record.series),
    clauses: record.clauses.map((clause) => ({ ...clause, forceLabel: forceAsOf(clause.force, record.series) })),
    successor: successor && nameOf(successor),
    overruled: false,
    amenders: all.filter((other) => other.amends.includes(record.id) && stillHolds(other, all)).map(nameOf),
  };
}

export interface Amendment {
  /** A date, for one of the record's own, or else the amending record's id. */
  name: string;
  kind: 'own' | 'record';
  address: string;
}

/** What may have changed a record, or one clause of it, since its force was judged. A lapsed clause stays lapsed. */
export function amendmentsOf(record: PresentRecord, clause?: PresentClause): Amendment[] {
  if (clause?.force === 'lapsed') return [];
  const later = clause?.force === 'later' ? [] : record.clauses.filter(({ force }) => force === 'later');
  return [
    ...later.map(({ id, date = '' }): Amendment => ({ name: date, kind: 'own', address: `${record.address}#${id}` })),
    ...record.amenders.map(({ id, address }): Amendment => ({ name: id, kind: 'record', address })),
  ];
}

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
