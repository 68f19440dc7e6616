// The verifier does not read a judgment receipt's fields, so no schema of ours describes them. The table has the example's keys.
import type { judgmentReceipt } from '../examples/project.ts';
import { rows } from './field-rows.ts';

export const JUDGMENT_FIELDS = rows<typeof judgmentReceipt>('', {
  version: ['`1`, as a string', 'Names the format.'],
  requested: [
    'object',
    'The strings `id`, `runtime`, `model`, `family` and `effort`. They must equal the caller’s profile for the leg.',
  ],
  subject_manifest_digest: ['digest', 'Must be the subject’s, as in the verdict.'],
  acceptance_digest: ['digest', 'Must be the intent’s, as in the verdict.'],
  author_context_id: ['string', 'Must be the caller’s value, as in the verdict.'],
  transcript: [
    'object',
    'In the file at `path`, the bytes from `start` up to `end` must be whole lines with the digest `sha256`.',
  ],
  exit_code: ['integer or null', 'Must be 0.'],
  timed_out: ['boolean or null', 'Must be false.'],
  truncated: ['boolean or null', 'Must be false.'],
  cleanup_verified: ['boolean or null', 'Must be true.'],
  omissions: ['array of strings', 'Must be empty.'],
}).map((field) => ({ ...field, anchorPrefix: 'judgment.' }));
