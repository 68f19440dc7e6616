// How decision records are named and addressed, and where a text mentions one.

export interface Series {
  /** The first segment of every address, and the folder under `src/content/docs/`. */
  folder: string;
  prefix: string;
}

export const ADR: Series = { folder: 'adr', prefix: 'ADR' };
export const DEC: Series = { folder: 'decisions', prefix: 'DEC' };

export interface DecisionName {
  /** `ADR-0017` */
  id: string;
  /** `/adr/0017/`, from the site's root. */
  address: string;
}

export function fourDigits(number: number): string {
  return String(number).padStart(4, '0');
}

export function decisionName({ folder, prefix }: Series, number: number): DecisionName {
  return { id: `${prefix}-${fourDigits(number)}`, address: `/${folder}/${fourDigits(number)}/` };
}

export interface Mention extends DecisionName {
  /** `text.slice(start, end)` is the mention as it was typed. */
  start: number;
  end: number;
  /** The id after `#`, in lower case. `address` then ends with it. */
  clause?: string;
  /** It starts with `AO-`, so it never means one of the project's own. */
  isOfSite?: boolean;
}

/** `ADR 3`, `adr-017`, `ADR #17`, an autolink's `AO-ADR-7`, and any of them with `#clause`. */
const SPELLING = new RegExp(
  String.raw`(?<![\p{Script=Latin}\d])(?:AO[- ]?)?(${ADR.prefix}|${DEC.prefix})[\p{Zs}\p{Pd}_#]{0,3}0{0,3}([1-9]\d{0,3})` +
    String.raw`(?![\p{Script=Latin}\d])(?:#([a-z][a-z\d]*(?:-[a-z\d]+)*))?`,
  'giu',
);

/** Everything that is spelled like a record's id. It suits a search query; for prose, use `findDecisions`. */
export function findSpellings(text: string): Mention[] {
  return Array.from(text.matchAll(SPELLING), ({ 0: typed, 1: prefix = '', 2: digits, 3: fragment, index }) => {
    const { id, address } = decisionName(prefix.toUpperCase() === ADR.prefix ? ADR : DEC, Number(digits));
    const place = { id, start: index, end: index + typed.length, isOfSite: /^ao/i.test(typed) };
    const clause = fragment?.toLowerCase();
    return clause ? { ...place, clause, address: `${address}#${clause}` } : { ...place, address };
  });
}

/** How far to look on each side of a spelling, which keeps a long text's cost in step with its length. */
const CONTEXT = 100;

/** `docs/adr-17`, `ADR-0017-postgres.md` and `TEAM-ADR-17` name something of the project's own. */
function isPartOfAName(before: string, after: string): boolean {
  return /[a-z.][/\\]$|[a-z\d][-_]$/i.test(before) || /^[\w-]*\.[a-z]/.test(after);
}

/** `Dec 4`, `DEC-2026` and `01-Dec-26` are dates. With a leading zero in four digits, it is always an id. */
function isDate(before: string, typed: string, after: string): boolean {
  if (!/^dec/i.test(typed) || /\D0\d{3}|#[a-z]/i.test(typed)) return false;
  return !/^(DEC|dec)\p{Pd}\d{1,3}$/u.test(typed) || /\d[ /]$/.test(before) || /^[-/]\d/.test(after);
}

/** The decisions that some prose names, in order. Whether a site has them is for `describeDecision` to say. */
export function findDecisions(text: string): Mention[] {
  return findSpellings(text).filter(({ start, end }) => {
    const before = text.slice(Math.max(0, start - 2), start);
    const after = text.slice(end, end + CONTEXT);
    return !isPartOfAName(before, after) && !isDate(before, text.slice(start, end), after);
  });
}

/** `site` is the site's address or its base path, with or without the closing slash. */
export const onSite = (site: string, path: string) => site.replace(/\/$/, '') + path;

/** Whether a record or a clause binds anyone now. */
export type Force = 'in-force' | 'partly' | 'lapsed' | 'not-adopted' | 'unknown';
/** An amendment dated after the baseline is reported, but its force is not judged. */
export type ClauseForce = Force | 'later';

export const FORCE_LABELS: Record<Force, string> = {
  'in-force': 'In force',
  partly: 'Partly in force',
  lapsed: 'No longer in force',
  'not-adopted': 'Not adopted',
  unknown: 'Force not established',
};

export function isForce(word: string): word is Force {
  return Object.hasOwn(FORCE_LABELS, word);
}

interface Listed {
  id: string;
  title: string;
  force: ClauseForce;
  /** The force in words, with any amendment: "Superseded by DEC-0004", "In force; amended by DEC-0005". */
  status: string;
}

/**
 * The records that are known to exist. `indexEntry` in `src/site/decisions/present.ts` makes an entry for the site's.
 * One with a `file` is the project's own, and has no page on the site and no list of clauses.
 */
export type DecisionIndex = (Listed & { clauses?: Listed[]; file?: string })[];

/** The package's build writes it, from the site's pages. */
declare const CARRIED_DECISIONS: string | undefined;

export const carriedDecisions = () =>
  typeof CARRIED_DECISIONS === 'string' ? (JSON.parse(CARRIED_DECISIONS) as DecisionIndex) : [];

export const mentionText = ({ id, clause }: Mention) => (clause ? `${id}#${clause}` : id);

/** Undefined for a record that is not known.  */
export function describeDecision(index: DecisionIndex, mention: Mention) {
  const record = index.find(({ id, file }) => id === mention.id && !(file && mention.isOfSite));
  if (!record) return undefined;
  const clause = record.clauses?.find(({ id }) => id === mention.clause);
  const { status, force } =
    clause ?? (mention.clause && record.clauses ? { status: 'It has no such clause', force: 'unknown' } : record);
  return {
    title: clause ? `${record.title}: ${clause.title}` : record.title,
    status,
    isInForce: force === 'in-force',
    file: record.file,
  };
}
