import * as z from 'zod';

/** Codes are public, as rule ids are. Each has an entry in the error index, which says when it is given. */
export const WARNING_CODES = [
  'no-check',
  'in-place',
  'tests-changed',
  'tests-skipped',
  'tests-pass-without-change',
  'flaky',
  'not-compared',
  'reference-not-found',
  'judge-edited',
  'earlier-doubt',
  'intent-edited',
  'other-intent',
  'gate-edited',
  'merged',
  'waived',
] as const;

export const warningSchema = z.object({
  code: z.enum(WARNING_CODES).describe('The kind of warning.'),
  message: z.string().describe('The warning in words. It may quote text from the input.'),
  paths: z.array(z.string()).optional().describe('The files that it is about, if any.'),
});

/** Something that a careful reviewer would look at twice. It changes no outcome and no exit code. */
export type Warning = z.infer<typeof warningSchema>;
