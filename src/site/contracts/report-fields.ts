// The verification report is only ever written, and a judgment receipt's fields are never read, so no schema checks
// either. These describe them for the site's field tables.
import * as z from 'zod';
import { digest, RESULTS, time } from '../../lib/contracts/fields.ts';
import { warningSchema } from '../../lib/contracts/warning-schema.ts';
import type { Report, ReportedVerdict } from '../../lib/report/report.ts';
import type { InputRole } from '../../lib/report/verification.ts';
import type { Check } from '../../lib/rules/check.ts';

/** The type check demands each key of the type, so a field cannot go undocumented. */
const described = <Type>(shape: Record<keyof Type, z.ZodType>) => z.object(shape);

const text = z.string();
const texts = z.array(text);
const optionalText = text.optional();
const objects = z.array(z.object());

const verdict = described<ReportedVerdict>({
  digest: digest.describe('The verdict’s `artifact_digest`, recomputed.'),
  result: z.enum(RESULTS).describe('What the verdict records.'),
  file: text.describe('Where it was found.'),
  validated_at: time.describe('When it says that it was made.'),
  acceptance_digest: digest.describe('The intent that it names.'),
  subject_manifest_digest: digest.describe('The manifest that it names.'),
  matches_subject: z.boolean().describe('Whether the subject matches that manifest, as far as could be seen.'),
  follows: z.array(digest).describe('The supplied verdicts whose digests this one’s intent quotes.'),
  signatures: objects.describe(
    'Each signature’s `file` and `status` (`valid`, `invalid` or `unsupported`), a valid one’s `fingerprint`, and the `principals` that the allowed signers name for it.',
  ),
  not_supplied: texts.describe('The references with a digest whose file was not supplied.'),
});

const subject = described<NonNullable<Report['subject']>>({
  name: text.describe('The name of the folder or archive.'),
  top: text.describe('The folder that wraps an archive’s content, or the empty string.'),
});

const coverage = described<Report['coverage'][number]>({
  manifest_digest: digest.describe('The manifest’s digest.'),
  declared_roots: texts.describe('Its roots.'),
  exclusions: texts.describe('Its exclusions.'),
  entries: z.int().describe('How many files, links and deletions it lists.'),
});

const input = described<Report['inputs'][number]>({
  name: text.describe('The name that it was supplied under.'),
  role: text.describe('What it was taken to be.'),
  sha256: digest.optional().describe('The SHA-256 of a loose file’s bytes.'),
  unused: optionalText.describe('Why it was not used, as the rest of a sentence that starts with its name.'),
});

export const reportFields = described<Report>({
  schema_version: z.literal('verification-report.v1').describe('Names the format.'),
  outcome: z.enum(['inconsistent', 'unchecked', 'incomplete', 'consistent']).describe('Whether the files agree.'),
  warnings: z
    .array(warningSchema.extend({ code: text.describe('The kind of warning.') }))
    .describe('What a careful reviewer would look at twice. They never change the outcome.'),
  verdicts: z
    .array(verdict)
    .describe('The selected verdicts that are intact, oldest first. A broken one is not listed.'),
  history: objects.describe('The other intact verdicts that were supplied, in the same form. They add no checks.'),
  subject: subject.nullable().describe('The folder, archive or commit that was compared with the manifest.'),
  coverage: z.array(coverage).describe('What the manifest of each selected verdict covers. Nothing else was judged.'),
  inputs: z.array(input).describe('Each file, folder and archive that was supplied, sorted by name.'),
  checks: objects.describe('The result of every rule that applied. The outcome follows from these.'),
  asides: objects.describe(
    'Problems with history and other files, in the form of checks. They never change the outcome.',
  ),
  cannot_show: texts.describe('What was not verified, as sentences to pass on to a reader.'),
});

export const checkFields = described<Check>({
  rule: text.describe('The id of the rule.'),
  status: z
    .enum(['ok', 'failed', 'unchecked'])
    .describe('Whether the rule holds, does not hold, or could not be tried.'),
  message: text.describe('What was found, for a person. It may quote text from the input.'),
  file: optionalText.describe('The supplied file that the check is about. Inside a tree it is `tree/path`.'),
  path: optionalText.describe('A path in the subject.'),
  pointer: optionalText.describe('A JSON pointer into `file`.'),
  line: z.int().optional().describe('The line in `file`, from 1.'),
  column: z.int().optional().describe('The column in that line, from 1.'),
  expected: optionalText.describe('What the rule wanted, such as a digest.'),
  found: optionalText.describe('What was there instead.'),
  cause: optionalText.describe('The id of a proven reason for a difference.'),
  hint: optionalText.describe('What to do next. Every check that is not `ok` has one. Backticks mark code.'),
  verdict: digest.optional().describe('The verdict whose chain the check belongs to.'),
});

export const ROLES: Record<InputRole, string> = {
  verdict: 'A `verdict.v2`, intact or not.',
  intent: 'An intent, matching or not.',
  manifest: 'A `subject-manifest.v1`.',
  base: 'The manifest that another one names as its base.',
  report: 'An `rpi-report.v1`.',
  receipt: 'An `ao-evidence-check.v1`.',
  facts: 'An `ao-evidence-facts.v2`, or v1.',
  results: 'An `ao-evidence-results.v1`.',
  signature: 'An SSH signature, valid or not.',
  ledger: 'A provenance ledger, broken or not.',
  signers: 'A list of allowed signers that came with the evidence, and so was not used.',
  cited: 'A file with the name or the digest that a verdict cites.',
  entry: 'A loose file with the digest of a manifest’s entry.',
  unsupported: 'Evidence in a format that is not read.',
  broken: 'A `.json` file that is not strict JSON, or is past a limit.',
  'would-be-verdict': 'Named like a verdict, but not one.',
  ignored: 'Any other loose file.',
  subject: 'The folder or archive that was compared with the manifest.',
  store: 'A folder or archive that holds verdicts.',
  workspace: 'A store that is the subject too.',
  tree: 'A folder or archive that is neither a store nor the subject.',
  copy: 'An archive with the same bytes as another.',
  unusable: 'Damaged, past a limit or unreadable.',
};

export const judgmentFields = z.object({
  version: z.literal('1').describe('Names the format. It is a string.'),
  requested: z
    .object()
    .describe(
      'The strings `id`, `runtime`, `model`, `family` and `effort`. They must equal the caller’s profile for the leg.',
    ),
  subject_manifest_digest: digest.describe('Must be the subject’s, as in the verdict.'),
  acceptance_digest: digest.describe('Must be the intent’s, as in the verdict.'),
  author_context_id: text.describe('Must be the caller’s value, as in the verdict.'),
  transcript: z
    .object()
    .describe(
      'In the file at `path`, the bytes from `start` up to `end` must be whole lines with the digest `sha256`.',
    ),
  exit_code: z.int().nullable().describe('Must be 0.'),
  timed_out: z.boolean().nullable().describe('Must be false.'),
  truncated: z.boolean().nullable().describe('Must be false.'),
  cleanup_verified: z.boolean().nullable().describe('Must be true.'),
  omissions: texts.describe('Must be empty.'),
});
