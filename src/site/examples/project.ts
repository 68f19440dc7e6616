// The tiny project that every example is about. Its digests are computed at build time, without the engine.
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { intentReference, receiptReference } from '../../lib/contracts/references.ts';
import type { RpiReport } from '../../lib/contracts/rpi-report-schema.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import {
  deleted,
  file,
  manifestOf,
  sha256,
  stored,
  verdictOn,
  type SealedManifest,
  type SealedVerdict,
} from '../conformance/kit/index.ts';

export type Files = Record<string, string>;

const slugOf = (body: string) => `export function slug(title) {\n${body}\n}\n`;

const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.js';

test('joins words with one hyphen', () => assert.equal(slug('Hello,  World!'), 'hello-world'));
test('drops accents', () => assert.equal(slug('Crème brûlée'), 'creme-brulee'));
`;

const OUTSIDE_SCOPE: Files = {
  'README.md': '# slug\n\nTurns a title into an address.\n',
  'package.json': '{ "type": "module" }\n',
};

const BEFORE: Files = {
  ...OUTSIDE_SCOPE,
  'src/slug.js': slugOf("  return title.toLowerCase().replaceAll(' ', '-');"),
  'src/spaces.js': "export const squeeze = (text) => text.replace(/ +/g, ' ');\n",
};

const FIRST_TRY: Files = {
  ...OUTSIDE_SCOPE,
  'src/slug.js': slugOf("  return title.toLowerCase().match(/[a-z0-9]+/g).join('-');"),
  'test/slug.test.js': TEST,
};

export const repairedFiles: Files = {
  ...FIRST_TRY,
  'src/slug.js': slugOf(
    "  const plain = title.normalize('NFD').replace(/\\p{M}/gu, '');\n  return plain.toLowerCase().match(/[a-z0-9]+/g).join('-');",
  ),
};

/** The files of a store that holds these. */
export function storeOf(intents: string[], manifests: SealedManifest[], verdicts: SealedVerdict[]): Files {
  const files: Files = {};
  for (const text of intents) files[storePath('intent', sha256(text))] = text;
  for (const each of manifests) files[storePath('manifest', each.canonical_manifest_digest)] = stored(each);
  for (const each of verdicts) files[storePath('verdict', each.artifact_digest)] = stored(each);
  return files;
}

export function derivedManifest(files: Files, base?: SealedManifest) {
  const inScope = Object.entries(files).flatMap(([path, text]) => (path in OUTSIDE_SCOPE ? [] : file(path, text)));
  const deletions = base?.entries.flatMap(({ path }) => (path in files ? [] : deleted(path)));
  return manifestOf(inScope, { roots: ['src', 'test'], exclusions: ['*.log'], base, deletions });
}

export const baseManifest = derivedManifest(BEFORE);
export const failedManifest = derivedManifest(FIRST_TRY);
/** The repaired files with no base, and the same files with one. */
export const manifest = derivedManifest(repairedFiles);
export const manifestWithBase = derivedManifest(repairedFiles, baseManifest);

export const intent = `# Make slugs safe for addresses

## Acceptance

- AC-1: any run of spaces or punctuation becomes one hyphen,
  with none at either end.
- AC-2: accented letters lose their accent, so "Crème brûlée"
  gives "creme-brulee".

## Write scope

- src/
- test/

## Non-goals

Scripts other than Latin.
`;

const MANIFEST_REFERENCE = 'subject-manifest:manifest.json';

/** A PASS, unless `fields` say otherwise. `references` are cited after the intent. */
export function verdictOf(
  intentText: string,
  subject: SealedManifest,
  fields: object,
  references = [MANIFEST_REFERENCE],
) {
  const acceptance_digest = sha256(intentText);
  return verdictOn(subject, {
    acceptance_digest,
    author_context_id: 'implementer-1',
    freshness_attestation: { source: 'runtime', attester_identity: 'example-runner' },
    evidence_refs: [intentReference(acceptance_digest), ...references],
    checked: ['both tests, run on the files in the manifest', 'the change is inside the write scope'],
    validated_at: '2026-09-09T14:20:00Z',
    ...fields,
  });
}

const hyphens = {
  id: 'AC-1',
  result: 'PASS',
  evidence_refs: ['test/slug.test.js:5'],
  reason: '"Hello,  World!" gives "hello-world".',
};
const accents = { id: 'AC-2', evidence_refs: ['test/slug.test.js:6'] };

const PASSED = {
  criteria: [
    hyphens,
    { ...accents, result: 'PASS', reason: 'Letters are decomposed and their marks removed before words are matched.' },
  ],
  validator_context_id: 'validator-2',
};

export const failedVerdict = verdictOf(intent, failedManifest, {
  verdict: 'FAIL',
  criteria: [hyphens, { ...accents, result: 'FAIL', reason: '"Crème brûlée" gives "cr-me-br-l-e".' }],
  findings: [
    {
      id: 'accents-split-words',
      class: 'logic',
      summary: 'An accented letter is treated as punctuation.',
      evidence_refs: ['src/slug.js:2'],
    },
  ],
  validated_at: '2026-09-09T13:45:00Z',
});

export const verdict = verdictOf(intent, manifest, PASSED);

export const receipt: Receipt = {
  schema_version: 'ao-evidence-check.v1',
  command: ['node', '--check', 'src/slug.js'],
  exit_code: 0,
  signal: null,
  timed_out: false,
  started_at: '2026-09-09T14:18:02.114Z',
  finished_at: '2026-09-09T14:18:02.171Z',
  stdout: { sha256: sha256(''), bytes: 0 },
  stderr: { sha256: sha256(''), bytes: 0 },
  subject_manifest_digest: manifestWithBase.canonical_manifest_digest,
};

export const receiptDigest = sha256(stored(receipt));

/** Names the manifest that has a base, and cites the receipt. */
export const fullVerdict = verdictOf(intent, manifestWithBase, PASSED, [
  MANIFEST_REFERENCE,
  receiptReference(receiptDigest),
]);

export const judgmentReceipt = {
  version: '1',
  requested: { id: 'second-family', runtime: 'codex', model: 'example-model', family: 'openai', effort: '' },
  subject_manifest_digest: verdict.subject_manifest_digest,
  acceptance_digest: verdict.acceptance_digest,
  author_context_id: verdict.author_context_id,
  transcript: { path: '/srv/evidence/runs/validator-2.jsonl', start: 0, end: 3, sha256: sha256('{}\n') },
  exit_code: 0,
  timed_out: false,
  truncated: false,
  cleanup_verified: true,
  omissions: [],
};

export const judgedVerdict = verdictOf(intent, manifest, PASSED, [
  MANIFEST_REFERENCE,
  `judgment-receipt:/srv/evidence/judgment.json#sha256=${sha256(stored(judgmentReceipt))}`,
]);

export const repairIntent = `# Repair: accents in slugs

Verdict ${failedVerdict.artifact_digest}
failed on accented letters. Mend that and nothing else.

- AC-1: punctuation still becomes one hyphen.
- AC-2: "Crème brûlée" gives "creme-brulee".
`;

export const repairVerdict = verdictOf(repairIntent, manifest, PASSED);

export const report: RpiReport = {
  schema_version: 'rpi-report.v1',
  status: 'PASS',
  intent_ref: 'intent.md',
  acceptance_digest: verdict.acceptance_digest,
  subject_manifest_digest: verdict.subject_manifest_digest,
  verdict_ref: storePath('verdict', verdict.artifact_digest),
  verdict_digest: verdict.artifact_digest,
  checked: ['AC-1', 'AC-2'],
  not_checked: [],
};
