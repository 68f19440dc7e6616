import type { Clause } from './clauses.ts';
import { RecordError } from './series.ts';
import type { WrittenRecord } from './front-matter.ts';
import { presentRecord, type PresentRecord, type ReadRecord } from './present.ts';
import { RELATIONS, type RelationKey } from './terms.ts';

export interface DecisionRecord extends PresentRecord {
  /** Both directions of every relation. */
  related: Record<RelationKey, PresentRecord[]>;
}

function* relationProblems(record: DecisionRecord, ids: Set<string>): Generator<string> {
  for (const { key, reverseKey } of RELATIONS) {
    for (const id of record[key]) {
      if (id === record.id) yield `${key} names the record itself`;
      else if (!ids.has(id)) yield `${key} names ${id}, and there is no such record`;
      else if (key === 'supersedes' && record.related[reverseKey].some((other) => other.id === id)) {
        yield `it supersedes ${id}, which supersedes it. Keep the relation in the newer record only`;
      }
    }
  }
}

function* statusProblems({ series, status, supersededByEvent, related }: DecisionRecord): Generator<string> {
  // A summary of an upstream record keeps the status that upstream gives it, whatever a record of another series says.
  const successor = related.supersededBy.find(
    (other) => other.series.folder === series.folder && other.status === 'accepted',
  );
  if (successor && status !== 'superseded') yield `${successor.id} supersedes it, so set "status: superseded"`;
  if (status === 'superseded' && !supersededByEvent && !related.supersededBy.length) {
    yield 'nothing supersedes it. Name it under "supersedes" in the newer record, or describe the cause in "supersededByEvent"';
  }
}

/** Joins the records of both series, in order of id, and derives each one's present force and reverse relations. */
export function catalogue(written: ReadRecord[]): DecisionRecord[] {
  const sorted = written
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .map((record, _, all) => presentRecord(record, all));
  const records = sorted.map((record) => {
    const directions = RELATIONS.flatMap(({ key, reverseKey }) => [
      [key, sorted.filter(({ id }) => record[key].includes(id))],
      [reverseKey, sorted.filter((other) => other[key].includes(record.id))],
    ]);
    return { ...record, related: Object.fromEntries(directions) as DecisionRecord['related'] };
  });

  const ids = new Set(records.map(({ id }) => id));
  const problems = records.flatMap((record) =>
    [...relationProblems(record, ids), ...statusProblems(record)].map((problem) => `${record.file}: ${problem}.`),
  );
  if (problems.length) throw new RecordError(problems);
  return records;
}

interface DocsEntry {
  data: { record?: unknown };
  rendered?: { metadata?: Record<string, unknown> };
}

/** The loader puts each record's front matter in `data`, and the Markdown plugin its clauses in `rendered`. */
export function catalogueOfEntries(entries: DocsEntry[]): DecisionRecord[] {
  return catalogue(
    entries.flatMap(({ data, rendered }) => {
      if (!data.record) return [];
      const { clauses } = rendered?.metadata?.frontmatter as { clauses: Clause[] };
      return { ...(data.record as WrittenRecord), clauses };
    }),
  );
}
