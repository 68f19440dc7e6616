import { z } from 'zod';
import { FORCE_LABELS, type Force } from '../../lib/report/decisions.ts';
import { RecordError, SERIES, type RecordName, type Series } from './series.ts';
import { STATUS_LABELS, USUAL_FORCE, type Status } from './terms.ts';

const line = z
  .string()
  .transform((text) => text.replace(/\s+/g, ' ').trim())
  .pipe(z.string().min(1, 'must not be blank'));

/** What is wrong with a date as it was written, if anything. */
export function dateProblem(text: string): string | undefined {
  if (z.iso.date().safeParse(text).success) return undefined;
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return `there is no such day as ${text}. Give a real one, as YYYY-MM-DD`;
  return 'write a date as YYYY-MM-DD';
}

// Astro reads a bare 2026-09-03 as a Date, and a quoted one as text.
const day = z.preprocess(
  (value) => (value instanceof Date ? value.toISOString().slice(0, 10) : String(value)),
  z.string().superRefine((text, context) => {
    const problem = dateProblem(text);
    if (problem) context.addIssue(problem);
  }),
);

const idHint = `name a record by its id, such as ${SERIES.map(({ prefix }) => `${prefix}-0001`).join(' or ')}`;
const recordIds = z
  .array(z.string(idHint).regex(/^[A-Z]+-\d{4}$/, idHint), 'write a list in brackets, such as [ADR-0001]')
  .default([]);

const schema = z.strictObject({
  title: line,
  shortTitle: line.optional(),
  description: line,
  date: day,
  status: z.enum(Object.keys(STATUS_LABELS) as Status[]),
  force: z.enum(Object.keys(FORCE_LABELS) as Force[]).optional(),
  forceNote: line.optional(),
  /** For a record that an event replaced, where no other record `supersedes` it. */
  supersededByEvent: line.optional(),
  source: z.url({ protocol: /^https?$/ }).optional(),
  supersedes: recordIds,
  amends: recordIds,
  buildsOn: recordIds,
  cites: recordIds,
});

type Written = z.output<typeof schema>;
export type FrontMatter = Written & { force: Force };

/** What one file says. */
export interface WrittenRecord extends RecordName, FrontMatter {
  file: string;
}

function* missingFields(written: Written, series: Series): Generator<string> {
  if (series.baseline && !written.source) yield 'source: a digest links to the record that it digests';
  if (series.baseline && !written.force) yield 'force: a digest states its present force apart from its status';
  if (written.force && written.force !== USUAL_FORCE[written.status] && !written.forceNote) {
    yield `forceNote: say why a record with the status "${written.status}" has the force "${written.force}"`;
  }
  if (written.supersededByEvent && written.status !== 'superseded') {
    yield 'status: a record with supersededByEvent has the status "superseded"';
  }
}

export function parseFrontMatter(file: string, series: Series, data: unknown): FrontMatter {
  const { data: written, error } = schema.safeParse(data);
  const problems = error
    ? error.issues.map(({ path, message }) => `${path.join('.') || 'front matter'}: ${message}`)
    : [...missingFields(written, series)];
  if (error || problems.length) throw new RecordError(problems, file);
  return { ...written, force: written.force ?? USUAL_FORCE[written.status] };
}
