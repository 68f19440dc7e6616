// Short ways to write the facts of a change.
import type { CheckFactsEntry, Facts, FileFacts, RunFacts } from '../../../src/lib/contracts/facts-schema.ts';

export const uncounted = (exit_code = 0, fields: Partial<RunFacts> = {}): RunFacts => ({
  setup_failed: false,
  exit_code,
  signal: null,
  timed_out: false,
  altered: false,
  counts: null,
  ...fields,
});

export const ran = (passed: number, failed = 0, { skipped = 0, exit = Math.min(failed, 1) } = {}) =>
  uncounted(exit, { counts: { passed, failed, skipped } });

export const file = (path: string, fields: Partial<FileFacts> = {}): FileFacts => ({
  path,
  change: 'modified',
  kind: 'test',
  listed: false,
  added: 1,
  removed: 1,
  ...fields,
});

export type Runs = Partial<NonNullable<CheckFactsEntry['tests']> & { head: RunFacts }>;

export const check = ({ head = ran(3), ...tests }: Runs = {}, id = 'test'): CheckFactsEntry => ({
  id,
  command: ['npm', 'test'],
  cwd: '.',
  env: {},
  blocking: true,
  receipt: null,
  head,
  tests: { put_back: [], base: ran(3), old_tests: null, old_code: null, ...tests },
});

export const facts = (fields: Partial<Facts> = {}): Facts => ({
  schema_version: 'ao-evidence-facts.v2',
  acceptance_digest: 'a'.repeat(64),
  subject_manifest_digest: 'b'.repeat(64),
  place: 'clean-checkout',
  files: [],
  files_left_out: 0,
  given_tests: [],
  checks: [check()],
  skipped_checks: [],
  validators: [],
  references_not_found: [],
  judge_files_changed: [],
  earlier_doubts: [],
  ...fields,
});
