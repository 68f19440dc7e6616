// The tiny project that every example is about. All digests are computed here, at build time.
import { deletionsFrom } from '../../lib/contracts/changes.ts';
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import { sealManifest } from '../../lib/contracts/manifest.ts';
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { intentReference } from '../../lib/contracts/references.ts';
import type { RpiReport } from '../../lib/contracts/rpi-report-schema.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { sealVerdict } from '../../lib/contracts/verdict.ts';
import { compareCodePoints } from '../../lib/encoding/canonical.ts';
import { sha256, stored } from '../conformance/kit/files.ts';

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
export function storeOf(intents: string[], manifests: Manifest[], verdicts: Verdict[]): Files {
  const files: Files = {};
  for (const text of intents) files[storePath('intent', sha256(text))] = text;
  for (const each of manifests) files[storePath('manifest', each.canonical_manifest_digest)] = stored(each);
  for (const each of verdicts) files[storePath('verdict', each.artifact_digest)] = stored(each);
  return files;
}

export async function manifestOf(files: Files, base?: Manifest): Promise<Manifest> {
  const scope = { declared_roots: ['src', 'test'], exclusions: ['*.log'] };
  const inScope = Object.entries(files).filter(([path]) => !(path in OUTSIDE_SCOPE));
  const live = inScope.map(([path, text]) => ({
    path,
    kind: 'file' as const,
    executable: false,
    digest: sha256(text),
  }));
  const entries = [...live, ...(base ? deletionsFrom(base, scope, live) : [])].sort((a, b) =>
    compareCodePoints(a.path, b.path),
  );
  const link = base && { base_manifest_digest: base.canonical_manifest_digest };
  return sealManifest({ schema_version: 'subject-manifest.v1' as const, ...scope, entries, ...link });
}

export const baseManifest = await manifestOf(BEFORE);
export const failedManifest = await manifestOf(FIRST_TRY);
/** The repaired files with no base, and the same files with one. */
export const manifest = await manifestOf(repairedFiles);
export const manifestWithBase = await manifestOf(repairedFiles, baseManifest);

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

type JudgedFields = Pick<Verdict, 'verdict' | 'criteria' | 'findings' | 'validated_at' | 'validator_context_id'>;

async function verdictOf(
  intentText: string,
  subject: Manifest,
  judgment: JudgedFields,
  references: string[] = [],
): Promise<Verdict> {
  const acceptance = sha256(intentText);
  const { verdict, criteria, findings, validated_at, validator_context_id } = judgment;
  return sealVerdict({
    schema_version: 'verdict.v2' as const,
    acceptance_digest: acceptance,
    subject_manifest_digest: subject.canonical_manifest_digest,
    author_context_id: 'implementer-1',
    validator_context_id,
    freshness_attestation: { source: 'runtime' as const, attester_identity: 'example-runner' },
    verdict,
    criteria,
    findings,
    evidence_refs: [intentReference(acceptance), 'subject-manifest:manifest.json', ...references],
    checked: ['both tests, run on the files in the manifest', 'the change is inside the write scope'],
    not_checked: [],
    validated_at,
  });
}

const hyphens = {
  id: 'AC-1',
  result: 'PASS' as const,
  evidence_refs: ['test/slug.test.js:5'],
  reason: '"Hello,  World!" gives "hello-world".',
};
const accents = { id: 'AC-2', evidence_refs: ['test/slug.test.js:6'] };

const PASSED: JudgedFields = {
  verdict: 'PASS',
  criteria: [
    hyphens,
    { ...accents, result: 'PASS', reason: 'Letters are decomposed and their marks removed before words are matched.' },
  ],
  findings: [],
  validator_context_id: 'validator-2',
  validated_at: '2026-09-09T14:20:00Z',
};

export const failedVerdict = await verdictOf(intent, failedManifest, {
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
  validator_context_id: 'validator-1',
  validated_at: '2026-09-09T13:45:00Z',
});

export const verdict = await verdictOf(intent, manifest, PASSED);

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
const RECEIPT_REFERENCE = `check-receipt:receipts/sha256/${receiptDigest}.json#sha256=${receiptDigest}`;

/** Names the manifest that has a base, and cites the receipt. */
export const fullVerdict = await verdictOf(intent, manifestWithBase, PASSED, [RECEIPT_REFERENCE]);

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

export const judgmentDigest = sha256(stored(judgmentReceipt));
export const judgedVerdict = await verdictOf(intent, manifest, PASSED, [
  `judgment-receipt:/srv/evidence/judgment.json#sha256=${judgmentDigest}`,
]);

export const repairIntent = `# Repair: accents in slugs

Verdict ${failedVerdict.artifact_digest}
failed on accented letters. Mend that and nothing else.

- AC-1: punctuation still becomes one hyphen.
- AC-2: "Crème brûlée" gives "creme-brulee".
`;

export const repairVerdict = await verdictOf(repairIntent, manifest, PASSED);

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
