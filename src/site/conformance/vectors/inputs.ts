import {
  about,
  besideChain,
  compared,
  CRITERION,
  file,
  FILES,
  GREET,
  INDEX,
  json,
  loose,
  manifestWith,
  OTHER_DIGEST,
  RECORDS_PASS,
  verdictFile,
  wholeChain,
} from '../kit/index.ts';

const format = about('input.format');
const limit = about('input.limit');
const unreadable = about('input.unreadable');

const nested = (levels: number) => loose('data.json', '['.repeat(levels) + ']'.repeat(levels));
const locked = (path: string) => ({ ...file(path), unreadable: true });
const NO_EVIDENCE = { outcome: 'unchecked' } as const;
const OLD_REPORT = {
  schema_version: 'rpi-report.v1',
  status: 'NOT_PLANNED',
  plan_packet_digest: null,
  subject_manifest_digest: null,
  verdict_ref: null,
  verdict_digest: null,
  checked: [],
  not_checked: [],
};

export default [
  format.none('supported', 'Only supported evidence', wholeChain()),
  format.none(
    'unrelated-files',
    'Unrelated files have no effect',
    besideChain(loose('notes.txt', 'To do\n'), json('package.json', { name: 'greet' })),
  ),
  format.none(
    'json-schema',
    'A JSON Schema is no verdict, whatever its name',
    besideChain(json('verdict.v2.schema.json', { $schema: 'https://json-schema.org/draft/2020-12/schema' })),
  ),
  format.none('no-evidence', 'Nothing but an unrelated file', [loose('notes.txt', 'To do\n')], NO_EVIDENCE),
  format.unchecked('verdict-v3', 'A verdict.v3', [verdictFile({ schema_version: 'verdict.v3' })], {
    outcome: 'unchecked',
    verdicts: [],
  }),
  format.unchecked(
    'manifest-v2',
    'A subject-manifest.v2',
    [json('m.json', manifestWith({ schema_version: 'subject-manifest.v2' }))],
    NO_EVIDENCE,
  ),
  format.unchecked(
    'old-report',
    'The old rpi-report.v1 is unsupported, not malformed',
    [json('report.json', OLD_REPORT)],
    NO_EVIDENCE,
  ),
  format.unchecked(
    'draft',
    'A draft that was never stored',
    [json('draft.json', { verdict: 'PASS', criteria: [CRITERION] })],
    { outcome: 'unchecked', verdicts: [] },
  ),
  format.unchecked(
    'text-verdict',
    'A text file named as a verdict',
    [loose('VERDICT.md', 'Verdict: PASS\n')],
    NO_EVIDENCE,
  ),
  format.unchecked(
    'digest-name',
    'Other JSON named as a stored verdict',
    [json(`${OTHER_DIGEST}.json`, { name: 'greet' })],
    NO_EVIDENCE,
  ),
  format.unchecked(
    'beside-chain',
    'Unsupported evidence beside a whole chain',
    besideChain(json('next.json', { schema_version: 'verdict.v3' })),
    RECORDS_PASS,
  ),

  limit.none('64-levels', 'JSON that is 64 levels deep', besideChain(nested(64))),
  limit.none('brackets-in-string', 'Brackets in a string are not levels', wholeChain({ checked: ['['.repeat(100)] })),
  limit.unchecked('65-levels', 'JSON that is 65 levels deep', besideChain(nested(65))),
  limit.unchecked('deep', 'JSON that is 10,000 levels deep', [nested(10_000)], NO_EVIDENCE),

  unreadable.none(
    'not-needed',
    'An unreadable file outside the roots',
    compared(FILES, [...FILES, locked('secret.key')]),
  ),
  unreadable.unchecked(
    'listed-file',
    'A listed file that cannot be read is not a changed one',
    compared(FILES, [INDEX, locked(GREET.path)]),
  ),
  unreadable.unchecked(
    'beside-edit',
    'An unreadable file does not hide an edit to another',
    compared(FILES, [file(INDEX.path), locked(GREET.path)]),
    { outcome: 'inconsistent', also: ['subject.content'] },
  ),
];
