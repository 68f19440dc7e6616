import { FORCE_LABELS, isForce, type ClauseForce, type Force } from '../../lib/report/decisions.ts';
import { RecordError, type Series } from './series.ts';
import { dateProblem } from './front-matter.ts';

export interface Heading {
  depth: number;
  text: string;
}

export interface Clause {
  id: string;
  kind: 'clause' | 'amendment';
  title: string;
  force: ClauseForce;
  /** Amendments only. */
  date?: string;
}

/** The `{#id}` or `{#id .lapsed}` that ends the heading of a clause. */
export const MARK = /\s*\{#([^\s{}]*)(?:\s+\.([^\s{}]*))?\s*\}\s*$/;
const ID = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/;
/** The record's header has this id, for the notice to link to. */
export const STATUS_ID = 'record-status';
/** In a record's HTML, the place for a clause's force. Other records bear on that, so the page fills it in. */
export const TOOLS_PLACE = /<div data-clause-tools="([a-z0-9-]+)"><\/div>/;
const FORCE_MARKS = Object.keys(FORCE_LABELS)
  .map((force) => `.${force}`)
  .join(', ');

function kindUnder(section: string): Clause['kind'] | undefined {
  if (/^decisions?\b/i.test(section)) return 'clause';
  return /^amendments?\b/i.test(section) ? 'amendment' : undefined;
}

function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
}

/** Gives a clause, or what is wrong with its heading. */
function readClause(text: string, kind: Clause['kind'], series: Series, recordForce: Force): Clause | string {
  const [, id, mark] = MARK.exec(text) ?? [];
  const title = text.replace(MARK, '');
  if (id === undefined) {
    const example = kind === 'clause' ? slug(title).replace(/^[\d-]*/, '') : `amendment-${slug(title.slice(0, 10))}`;
    return `has no id. End its heading with one, such as {#${example || 'short-name'}}`;
  }
  if (!ID.test(id)) return `has the id "${id}". Use lower-case letters, digits and single hyphens, a letter first`;
  if (mark !== undefined && !isForce(mark)) return `is marked ".${mark}". The marks are ${FORCE_MARKS}`;

  const date = kind === 'amendment' ? title.slice(0, 10) : undefined;
  const wrongDate = date === undefined ? undefined : dateProblem(date);
  if (wrongDate) return `must start with its date: ${wrongDate}`;
  if (date && series.baseline && date > series.baseline.date) return { id, kind, title, date, force: 'later' };

  if (!mark && recordForce === 'partly') {
    return `needs a mark, because the record is only partly in force: {#${id} .in-force} or {#${id} .lapsed}`;
  }
  if (recordForce === 'lapsed' && (mark === 'in-force' || mark === 'partly')) {
    return `is marked ".${mark}" in a record that is no longer in force. Remove the mark, or set "force: partly"`;
  }
  return { id, kind, title, date, force: mark ?? recordForce };
}

/**
 * The clauses of a record are its third-level headings under "Decision" and "Amendments".
 * The result has one place for each heading, empty where that heading is no clause.
 */
export function readClauses(file: string, series: Series, force: Force, headings: Heading[]): (Clause | undefined)[] {
  const problems: string[] = [];
  const taken = new Set([STATUS_ID, ...headings.filter(({ text }) => !MARK.test(text)).map(({ text }) => slug(text))]);
  let kind: Clause['kind'] | undefined;

  const clauses = headings.map(({ depth, text }) => {
    if (depth <= 2) kind = kindUnder(text);
    if (depth !== 3 || !kind) {
      if (MARK.test(text)) problems.push(`"${text}" has an id but is no "###" heading under Decision or Amendments`);
      return undefined;
    }
    const clause = readClause(text, kind, series, force);
    if (typeof clause === 'string') {
      problems.push(`the ${kind} "${text.replace(MARK, '')}" ${clause}`);
      return undefined;
    }
    if (taken.has(clause.id)) problems.push(`the id "${clause.id}" is used twice. Give "${clause.title}" its own`);
    taken.add(clause.id);
    return clause;
  });

  if (!problems.length && !clauses.some((clause) => clause?.kind === 'clause')) {
    problems.push('there is no clause. Under "## Decision", add a heading such as "### Use Postgres {#use-postgres}"');
  }
  if (problems.length) throw new RecordError(problems, file);
  return clauses;
}
