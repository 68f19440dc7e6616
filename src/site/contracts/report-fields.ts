// The report has types and no zod schema. Each table is keyed by its type, so a field cannot go undocumented.
import type { Report, ReportedVerdict } from '../../lib/report/report.ts';
import type { InputRole } from '../../lib/report/verification.ts';
import type { Check } from '../../lib/rules/check.ts';
import { rows } from './field-rows.ts';

const top = rows<Report>('', {
  schema_version: ['`verification-report.v1`', 'Names the format.'],
  outcome: ['`inconsistent`, `unchecked`, `incomplete` or `consistent`', 'Whether the files agree.'],
  warnings: ['array of objects', 'What a careful reviewer would look at twice. They never change the outcome.'],
  verdicts: ['array of objects', 'The selected verdicts that are intact, oldest first. A broken one is not listed.'],
  history: ['array of objects', 'The other intact verdicts that were supplied, in the same form. They add no checks.'],
  subject: ['object or null', 'The folder, archive or commit that was compared with the manifest.'],
  coverage: ['array of objects', 'What the manifest of each selected verdict covers. Nothing else was judged.'],
  inputs: ['array of objects', 'Each file, folder and archive that was supplied, sorted by name.'],
  checks: ['array of objects', 'The result of every rule that applied. The outcome follows from these.'],
  asides: [
    'array of objects',
    'Problems with history and other files, in the form of checks. They never change the outcome.',
  ],
  cannot_show: ['array of strings', 'What was not verified, as sentences to pass on to a reader.'],
});

const nested = [
  ...rows<Report['warnings'][number]>('warnings[].', {
    code: ['string', 'The kind of warning.'],
    message: ['string', 'The warning in words. It may quote text from the input.'],
    paths: ['array of strings', 'The files that it is about.', 'optional'],
  }),
  ...rows<ReportedVerdict>('verdicts[].', {
    digest: ['digest', 'The verdict’s `artifact_digest`, recomputed.'],
    result: ['`PASS`, `FAIL` or `NOT_PROVEN`', 'What the verdict records.'],
    file: ['string', 'Where it was found.'],
    validated_at: ['time', 'When it says that it was made.'],
    acceptance_digest: ['digest', 'The intent that it names.'],
    subject_manifest_digest: ['digest', 'The manifest that it names.'],
    matches_subject: ['boolean', 'Whether the subject matches that manifest, as far as could be seen.'],
    follows: ['array of digests', 'The supplied verdicts whose digests this one’s intent quotes.'],
    signatures: [
      'array of objects',
      'Each signature’s `file` and `status` (`valid`, `invalid` or `unsupported`), a valid one’s `fingerprint`, and the `principals` that the allowed signers name for it.',
    ],
    not_supplied: ['array of strings', 'The references with a digest whose file was not supplied.'],
  }),
  ...rows<NonNullable<Report['subject']>>('subject.', {
    name: ['string', 'The name of the folder or archive.'],
    top: ['string', 'The folder that wraps an archive’s content, or the empty string.'],
  }),
  ...rows<Report['coverage'][number]>('coverage[].', {
    manifest_digest: ['digest', 'The manifest’s digest.'],
    declared_roots: ['array of strings', 'Its roots.'],
    exclusions: ['array of strings', 'Its exclusions.'],
    entries: ['integer', 'How many files, links and deletions it lists.'],
  }),
  ...rows<Report['inputs'][number]>('inputs[].', {
    name: ['string', 'The name that it was supplied under.'],
    role: ['string', 'What it was taken to be.'],
    sha256: ['digest', 'The SHA-256 of a loose file’s bytes.', 'optional'],
    unused: ['string', 'Why it was not used, as the rest of a sentence that starts with its name.', 'optional'],
  }),
];

const check = rows<Check>('checks[].', {
  rule: ['string', 'The id of the rule.'],
  status: ['`ok`, `failed` or `unchecked`', 'Whether the rule holds, does not hold, or could not be tried.'],
  message: ['string', 'What was found, for a person. It may quote text from the input.'],
  file: ['string', 'The supplied file that the check is about. Inside a tree it is `tree/path`.', 'optional'],
  path: ['string', 'A path in the subject.', 'optional'],
  pointer: ['string', 'A JSON pointer into `file`.', 'optional'],
  line: ['integer', 'The line in `file`, from 1.', 'optional'],
  column: ['integer', 'The column in that line, from 1.', 'optional'],
  expected: ['string', 'What the rule wanted, such as a digest.', 'optional'],
  found: ['string', 'What was there instead.', 'optional'],
  cause: ['string', 'The id of a proven reason for a difference.', 'optional'],
  hint: ['string', 'What to do next. Every check that is not `ok` has one. Backticks mark code.', 'optional'],
  verdict: ['digest', 'The verdict whose chain the check belongs to.', 'optional'],
});

export const REPORT_FIELDS = {
  report: top.flatMap((field) => [field, ...nested.filter(({ name }) => name.split(/\[|\./)[0] === field.name)]),
  check,
};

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
