// The verifier does not read a judgment receipt's fields, so this schema serves only the field table.
import * as z from 'zod';
import { digest } from '../../lib/contracts/fields.ts';

export const judgmentFields = z.object({
  version: z.literal('1').describe('Names the format. It is a string.'),
  requested: z
    .object()
    .describe(
      'The strings `id`, `runtime`, `model`, `family` and `effort`. They must equal the caller’s profile for the leg.',
    ),
  subject_manifest_digest: digest.describe('Must be the subject’s, as in the verdict.'),
  acceptance_digest: digest.describe('Must be the intent’s, as in the verdict.'),
  author_context_id: z.string().describe('Must be the caller’s value, as in the verdict.'),
  transcript: z
    .object()
    .describe(
      'In the file at `path`, the bytes from `start` up to `end` must be whole lines with the digest `sha256`.',
    ),
  exit_code: z.int().nullable().describe('Must be 0.'),
  timed_out: z.boolean().nullable().describe('Must be false.'),
  truncated: z.boolean().nullable().describe('Must be false.'),
  cleanup_verified: z.boolean().nullable().describe('Must be true.'),
  omissions: z.array(z.string()).describe('Must be empty.'),
});
