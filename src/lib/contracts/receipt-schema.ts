import * as z from 'zod';
import { digest, nonEmpty, time } from './fields.ts';

const output = z.strictObject({
  sha256: digest.describe('The SHA-256 of everything written to the stream.'),
  bytes: z.int().min(0, 'a count').describe('How many bytes that was.'),
});

/** The shape of a check receipt, for zod. */
export const receiptSchema = z
  .strictObject({
    schema_version: z.literal('ao-evidence-check.v1').describe('Names the format, which is this project’s own.'),
    command: z.array(z.string()).min(1, 'a program').describe('The program and its arguments, as run with no shell.'),
    exit_code: z.int().nullable().describe('The program’s exit code, or null if a signal ended it.'),
    signal: nonEmpty.nullable().describe('The signal that ended the program, such as `SIGKILL`, or null.'),
    timed_out: z.boolean().describe('Whether the program was stopped for running past `--timeout`.'),
    started_at: time.describe('When the program started.'),
    finished_at: time.describe('When it ended.'),
    stdout: output.describe('Its standard output. The text itself is not stored.'),
    stderr: output.describe('Its standard error. The text itself is not stored.'),
    subject_manifest_digest: digest.describe('The manifest that the tree matched both before and after the run.'),
  })
  .describe('The facts of one check that ran on one subject. It judges nothing.');

export type Receipt = z.infer<typeof receiptSchema>;
