// What the adapter's two functions share: how a value is held to its contract.
import * as z from 'zod';
import { NOT_BLANK } from '../../contracts/fields.ts';
import { EvidenceError } from '../../errors.ts';

export const notBlank = z.string().regex(NOT_BLANK, 'a string that is not blank');

export const violation = (what: string, problem: string) =>
  new EvidenceError('callback.invalid', `${what} breaks its contract. ${problem}`);

export function conforming<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw violation(what, `${problems.join('; ')}.`);
}
