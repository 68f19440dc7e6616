// Changes as `validate` would record them, with their facts and both sides of each file.
import { structuredPatch } from 'diff';
import type { Facts, FurtherRuns, RunFacts } from '../../lib/contracts/facts-schema.ts';
import { factsReference } from '../../lib/contracts/references.ts';
import { receiptFieldsSchema, type Results } from '../../lib/contracts/results-schema.ts';
import { sourcePath, storePath } from '../../lib/contracts/store-layout.ts';
import { sha256, stored } from '../conformance/kit/files.ts';
import { derivedManifest, receipt, storeOf, verdictOf, type Files } from './project.ts';
import { pathsOf } from '../../lib/paths.ts';

const slugEndingIn = (body: string) => `const SEPARATOR = '-';

function wordsOf(title) {
  const plain = title.normalize('NFD').replace(/\\p{M}/gu, '');
  return plain.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

/** Turns a title into the last part of an address. */
export function slug(title, limit = 60) {
  const whole = wordsOf(title).join(SEPARATOR);
${body}
}
`;

const testOf = (name: string, call: string, expected: string) =>
  `\ntest('${name}', () => {\n  assert.equal(${call}, '${expected}');\n});\n`;

const OLD_TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.ts';
${testOf('joins words', "slug('Hello,  World!')", 'hello-world')}${testOf('drops accents', "slug('Crème brûlée')", 'creme-brulee')}`;
const LONG_WORD = testOf('cuts one long word', "slug('Unbelievable', 8)", 'unbeliev');
const WHOLE_WORDS = testOf('cuts between words', "slug('Hello big world', 12)", 'hello-big');

const BEFORE: Files = {
  'src/slug.js': slugEndingIn('  return whole.slice(0, limit);'),
  'test/slug.test.js': OLD_TESTS + LONG_WORD,
};

export const countedRun = (passed: number, failed = 0): RunFacts => ({
  setup_failed: false,
  exit_code: failed > 0 ? 1 : 0,
  signal: null,
  timed_out: false,
  altered: false,
  counts: { passed, failed, skipped: 0 },
});

function lineCounts(before: string, after: string) {
  const lines = structuredPatch('', '', before, after).hunks.flatMap((hunk) => hunk.lines);
  const starting = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return { added: starting('+'), removed: starting('-') };
}

interface ExampleChange {
  intent: string;
  after: Files;
  criteria: ReturnType<typeof passed>[];
  /** The tests that pass on the change, and the two further runs. */
  runs: { head: RunFacts } & Omit<FurtherRuns, 'put_back' | 'base'>;
}

/** The files of a link that was made with `--files`, and the project that it is about. */
function recordedChange({ intent, after, criteria, runs: { head, ...runs } }: ExampleChange, more?: Partial<Facts>) {
  const base = derivedManifest(BEFORE);
  const manifest = derivedManifest(after, base);
  const files = Object.entries(after).map(([path, text]) => ({
    path,
    change: 'modified' as const,
    kind: path.startsWith('test/') ? ('test' as const) : ('code' as const),
    listed: intent.includes(`- \`${path}\``),
    ...lineCounts(BEFORE[path] ?? '', text),
  }));
  const putBack = pathsOf(files.filter(({ kind }) => kind === 'test'));
  const tests = { put_back: putBack, base: countedRun(3), ...runs };
  const facts: Facts = {
    schema_version: 'ao-evidence-facts.v2',
    acceptance_digest: sha256(intent),
    subject_manifest_digest: manifest.canonical_manifest_digest,
    place: 'clean-checkout',
    files,
    files_left_out: 0,
    given_tests: [],
    checks: [{ id: 'test', command: ['npm', 'test'], cwd: '.', env: {}, blocking: true, receipt: null, head, tests }],
    skipped_checks: [],
    validators: [{ context_id: 'validator-1', program: 'codex', model: 'example-model' }],
    references_not_found: [],
    judge_files_changed: [],
    earlier_doubts: [],
    ...more,
  };
  const factsDigest = sha256(stored(facts));
  const judgment = {
    freshness_attestation: { source: 'runtime', attester_identity: 'ao-evidence' },
    criteria,
    checked: ['check test', ...criteria.map(({ id }) => id)],
  };
  const verdict = verdictOf(intent, manifest, judgment, [factsReference(factsDigest)]);
  const evidence: Files = {
    ...storeOf([intent], [manifest, base], [verdict]),
    [storePath('receipt', factsDigest)]: stored(facts),
  };
  for (const text of Object.values(BEFORE)) evidence[sourcePath(sha256(text))] = text;
  return { evidence, project: after, facts };
}

const passed = (id: string, reason: string, reference: string) => ({
  id,
  result: 'PASS',
  reason,
  evidence_refs: [reference],
});

const ASKED = `# Cut a long slug between words

## Write scope

- src
- test

## Acceptance

- AC-1: A slug that is too long ends with its last whole word.
`;

const PLAIN_CHANGE: ExampleChange = {
  intent: `${ASKED}- AC-2: A first word that is too long is still cut at the limit.\n`,
  after: {
    'src/slug.js': slugEndingIn(`  if (whole.length <= limit) return whole;
  const end = whole.lastIndexOf(SEPARATOR, limit);
  return whole.slice(0, end > 0 ? end : limit);`),
    'test/slug.test.js': OLD_TESTS + LONG_WORD + WHOLE_WORDS,
  },
  criteria: [
    passed('AC-1', 'It cuts at the last separator within the limit, and a new test shows it.', 'src/slug.js:12-13'),
    passed(
      'AC-2',
      'With no separator in reach it falls back to the limit. The old test still passes.',
      'test/slug.test.js:14',
    ),
  ],
  runs: {
    head: countedRun(4),
    old_tests: countedRun(3),
    old_code: countedRun(3, 1),
    new_failing: { total: 1, first: ['cuts between words'] },
  },
};

export const plainPass = recordedChange(PLAIN_CHANGE);
export const testedPass = recordedChange(PLAIN_CHANGE, { tested_in_ci: true });

const LOG = '# tests 4\n# pass 4\n# fail 0\n';

/** What `test --out` writes for that change, before any validator is asked. */
export const results: Results = {
  schema_version: 'ao-evidence-results.v1',
  // Only the gate can check the first three, in a repository, so they are made up.
  about: {
    base: sha256('base').slice(0, 40),
    changed_files: sha256('changed files'),
    checks: sha256('checks'),
    write_scope: ['src', 'test'],
    tests_that_may_change: [],
  },
  findings: [],
  facts: { ...plainPass.facts, validators: [] },
  runs: [
    {
      head: {
        ...receiptFieldsSchema.parse(receipt),
        command: ['npm', 'test'],
        stdout: { sha256: sha256(LOG), bytes: LOG.length },
        log_end: LOG,
      },
    },
  ],
};

export const warnedPass = recordedChange({
  intent: `${ASKED}\n## Tests that may change\n\n- \`test/slug.test.js\`\n`,
  after: {
    'src/slug.js': slugEndingIn(`  if (whole.length <= limit) return whole;
  return whole.slice(0, whole.lastIndexOf(SEPARATOR, limit));`),
    'test/slug.test.js': OLD_TESTS + WHOLE_WORDS,
  },
  criteria: [passed('AC-1', 'It cuts at the last separator within the limit.', 'src/slug.js:12')],
  runs: {
    head: countedRun(3),
    old_tests: countedRun(2, 1),
    unlisted_tests: { put_back: [], run: null, settings_listed: false },
    broken: { total: 1, first: [{ name: 'cuts one long word', result: 'failed', failed_on_base: false }] },
    old_code: countedRun(2, 1),
    new_failing: { total: 1, first: ['cuts between words'] },
  },
});
