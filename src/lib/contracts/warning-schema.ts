import * as z from 'zod';

/** Each warning's code, with when it is given. Codes are public, as rule ids are. */
export const WARNING_CODES = {
  'no-check': 'No blocking check ran, one has `paths` that match no file at all, or a test check found no test.',
  'in-place': 'The checks ran among the author’s own files, and the old tests were not run.',
  'tests-changed':
    'A path that the intent lists under "Tests that may change" has changed, or a test file lost more lines than it gained. It names the old tests that no longer pass.',
  'tests-skipped': 'More tests are skipped than on the base.',
  'tests-pass-without-change': 'Tests were added, or are not counted, and they pass on the old code too.',
  flaky: 'The old tests failed, and then passed on the same files.',
  'not-compared': 'The base or the old code could not be set up, or the base ran out of time.',
  'reference-not-found': 'A validator cited something that does not exist.',
  'judge-edited': 'The change edits a file that a validator’s command names, or one beside it that it may load.',
  'earlier-doubt':
    'A validator did not pass these same files, or the intent was edited after one did not pass the change.',
  'intent-edited': 'The project’s copy of the intent is no longer the one that was judged.',
  'other-intent': 'The change also adds a file under `intents/`, which this verdict did not judge.',
  'gate-edited':
    'With `"judge": "none"`, the change edits the settings, the workflow or the project’s copy of the command.',
  merged: 'The target has edited a judged file since the verdict, and the two edits merge cleanly.',
  waived: 'The verdict is a waiver: no check ran, and no validator judged the change.',
} as const;

export type WarningCode = keyof typeof WARNING_CODES;

export const warningSchema = z.object({
  code: z.enum(Object.keys(WARNING_CODES) as WarningCode[]).describe('The kind of warning.'),
  message: z.string().describe('The warning in words. It may quote text from the input.'),
  paths: z.array(z.string()).optional().describe('The files that it is about, if any.'),
});

/** Something that a careful reviewer would look at twice. It changes no outcome and no exit code. */
export type Warning = z.infer<typeof warningSchema>;
