import * as z from 'zod';
import { factsSchema } from './facts-schema.ts';
import { digest, nonEmpty } from './fields.ts';
import { receiptSchema } from './receipt-schema.ts';
import { verdictSchema } from './verdict-schema.ts';

export const LOG_END_LENGTH = 32_000;

const paths = z.array(nonEmpty);

/** What a receipt says of the run itself. Parsing with it drops any other field. */
export const receiptFieldsSchema = z.object(
  receiptSchema.omit({ schema_version: true, subject_manifest_digest: true }).shape,
);

const loggedRun = z.strictObject({
  ...receiptFieldsSchema.shape,
  log_end: z.string().max(LOG_END_LENGTH).describe('The end of its output, for the validator.'),
  altered: paths.optional().describe('The files that it changed and must not have.'),
});

export const resultsSchema = z
  .strictObject({
    schema_version: z.literal('ao-evidence-results.v1').describe('Names the format, which is this project’s own.'),
    about: z
      .strictObject({
        base: nonEmpty.describe('The base commit or, without Git, the digest of the base manifest.'),
        changed_files: digest.describe(
          'Of each path that differs from the base, bundles aside, with its mode and Git’s id.',
        ),
        checks: digest.describe('Of `setup` and the checks in the settings.'),
        write_scope: paths.nullable().describe('The intent’s write scope, or null if any path may change.'),
        tests_that_may_change: paths.describe('The intent’s list of that name.'),
      })
      .describe('What was tested. The results count for nothing else.'),
    intent_file: nonEmpty.optional().describe('The intent’s own file, where it was left out of the change.'),
    findings: verdictSchema.shape.findings.describe('What is held against the change, as in a verdict.'),
    facts: factsSchema.nullable().describe('What was measured. Null if nothing changed but exempt paths.'),
    failed_setup: loggedRun
      .optional()
      .describe('The command of `setup` that failed, with the fields of `runs[].head`.'),
    runs: z
      .array(
        z.strictObject({
          head: loggedRun.describe('Its run on the change.'),
          refused: loggedRun.optional().describe('The run in which its old tests did not hold, with the same fields.'),
        }),
      )
      .describe('One for each of the checks in `facts`.'),
  })
  .describe('What `ao-evidence test` found. It never holds a verdict.');

export type Results = z.infer<typeof resultsSchema>;
export type LoggedRun = z.infer<typeof loggedRun>;
