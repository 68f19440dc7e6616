import {
  ADR,
  DEC,
  decisionName,
  fourDigits,
  type DecisionName,
  type Series as NamedSeries,
} from '../../lib/report/decisions.ts';

/** Stops the build. Each problem names its file and says what to write. */
export class RecordError extends Error {
  override name = 'RecordError';

  /** With `file`, each problem is a clause about that file. */
  constructor(problems: string[], file?: string) {
    super(problems.map((problem) => (file ? `${file}: ${problem}.` : problem)).join('\n'));
  }
}

export interface Series extends NamedSeries {
  /** Set where the records summarise another project's: the commit at which present force is judged. */
  baseline?: { commit: string; date: string };
}

export const SERIES: readonly Series[] = [{ ...ADR, baseline: { commit: 'e1fae0dae6', date: '2026-09-09' } }, DEC];

export interface RecordName extends DecisionName {
  series: Series;
  number: number;
}

/** Undefined for a series' index page and for a page outside both series. `file` is relative to the docs folder. */
export function nameOfFile(file: string): RecordName | undefined {
  const series = SERIES.find(({ folder }) => file.startsWith(`${folder}/`) && file !== `${folder}/index.mdx`);
  if (!series) return undefined;
  const digits = /^[^/]+\/(\d{4})(?:-[^/]+)?\.md$/.exec(file)?.[1];
  if (!digits) {
    throw new RecordError([
      `${file}: a record's file name is four digits, any words, and ".md", such as ${series.folder}/0004-use-postgres.md.`,
    ]);
  }
  return { series, number: Number(digits), ...decisionName(series, Number(digits)) };
}

/** The other last segments that lead to a record: what people type, and what a GitHub autolink gives. */
export function aliasesOf({ series, number }: RecordName): string[] {
  const permanent = fourDigits(number);
  const spellings = new Set([1, 2, 3, 4].map((width) => String(number).padStart(width, '0')));
  const prefixes = ['', `${series.prefix}-`, `${series.prefix.toLowerCase()}-`];
  const all = [...spellings].flatMap((digits) => prefixes.map((prefix) => prefix + digits));
  return all.filter((alias) => alias !== permanent);
}
