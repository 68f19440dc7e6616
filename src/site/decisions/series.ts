import { RecordError } from './error.ts';

export interface Series {
  /** The folder under `src/content/docs/`, and the first segment of every address. */
  folder: string;
  prefix: string;
  /** Set where the records summarise another project's: the commit at which present force is judged. */
  baseline?: { commit: string; date: string };
}

export const SERIES: readonly Series[] = [
  { folder: 'adr', prefix: 'ADR', baseline: { commit: 'e1fae0dae6', date: '2026-09-09' } },
  { folder: 'decisions', prefix: 'DEC' },
];

export interface RecordName {
  series: Series;
  number: number;
  /** `ADR-0017` */
  id: string;
  /** `/adr/0017/`, without the base path. */
  address: string;
}

export function fourDigits(number: number): string {
  return String(number).padStart(4, '0');
}

/** The series whose folder holds this file, unless it is the series' index page. `file` is relative to the docs folder. */
export function seriesOfFile(file: string): Series | undefined {
  return SERIES.find(({ folder }) => file.startsWith(`${folder}/`) && file !== `${folder}/index.mdx`);
}

/** Undefined for a page outside both series. */
export function nameOfFile(file: string): RecordName | undefined {
  const series = seriesOfFile(file);
  if (!series) return undefined;
  const digits = /^[^/]+\/(\d{4})(?:-[^/]+)?\.md$/.exec(file)?.[1];
  if (!digits) {
    throw new RecordError([
      `${file}: a record's file name is four digits, any words, and ".md", such as ${series.folder}/0004-use-postgres.md.`,
    ]);
  }
  return { series, number: Number(digits), id: `${series.prefix}-${digits}`, address: `/${series.folder}/${digits}/` };
}

/** The other last segments that lead to a record: what people type, and what a GitHub autolink gives. */
export function aliasesOf({ series, number }: RecordName): string[] {
  const permanent = fourDigits(number);
  const spellings = new Set([1, 2, 3, 4].map((width) => String(number).padStart(width, '0')));
  const prefixes = ['', `${series.prefix}-`, `${series.prefix.toLowerCase()}-`];
  const all = [...spellings].flatMap((digits) => prefixes.map((prefix) => prefix + digits));
  return all.filter((alias) => alias !== permanent);
}
