import { z } from 'zod';

/** What is wrong with a date as it was written, if anything. */
export function dateProblem(text: string): string | undefined {
  if (z.iso.date().safeParse(text).success) return undefined;
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return `there is no such day as ${text}. Give a real one, as YYYY-MM-DD`;
  return 'write a date as YYYY-MM-DD';
}
