import { fourDigits, SERIES } from '../decisions/series.ts';

const PREFIXES = SERIES.map(({ prefix }) => prefix).join('|');
/** `ADR 3`, `adr-017`, `ADR#17`, and an autolink's `AO-ADR-7`. */
const RECORD_ID = new RegExp(String.raw`\b(?:AO[-\s]?)?(${PREFIXES})[\s\p{Pd}_#]*0*([1-9]\d{0,3})\b`, 'giu');
/** A longer number without a leading zero, such as 256, is more likely something else. */
const RECORD_NUMBER = /^\s*#?(?:0+[1-9]\d*|[1-9]\d?)\s*$/;

/** The query with each record's number spelled as the index has it. */
export function withRecordIds(query: string): string {
  if (RECORD_NUMBER.test(query)) return fourDigits(Number(query.replace('#', '')));
  return query.replace(RECORD_ID, (_, prefix: string, digits: string) => {
    return `${prefix.toUpperCase()}-${fourDigits(Number(digits))}`;
  });
}
