// Topic pages and their reviews, made without the product's own producers.
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { json, manifestOf, sha256, verdictOf, writeFiles } from './on-disk.ts';

export function topicPage({
  title = 'Round money once, at the invoice total',
  description = 'Rounding each line loses cents.',
  status = 'stable',
  applicability = 'Code that sums prices, tax or discounts.',
  action = 'Keep amounts as integer cents, and round the total half up.',
  more = '',
} = {}) {
  return `---
type: Lesson
title: ${title}
description: ${description}
status: ${status}
knowledge_use: maintained-reference
sources:
  - resource: docs/incident.md
${more}---

## Applicability

${applicability}

## Action

${action}

## Limitations

Seen in one service only.

## Consumer

Whoever plans such a change.

## Retirement condition

When a library takes this over.
`;
}

const REVIEW_INTENT = '# Review a page\n\n## Acceptance\n\n- SUPPORT-1: Supported.\n- DISCLOSURE-1: Fit to share.\n';
const CRITERIA = ['SUPPORT-1', 'DISCLOSURE-1'].map((id) => ({ id, result: 'PASS', evidence_refs: ['read'] }));

export const reviewPath = (name, text) => `reviews/${name}.${sha256(text).slice(0, 12)}.tar.gz`;

export async function reviewBundle(name, text, fields = {}) {
  const manifest = manifestOf({ [name]: text }, { declared_roots: [name] });
  const verdict = verdictOf(manifest, { criteria: CRITERIA, ...fields }, REVIEW_INTENT);
  const files = {
    [`intents/sha256/${sha256(REVIEW_INTENT)}.intent`]: REVIEW_INTENT,
    [`manifests/sha256/${manifest.canonical_manifest_digest}.json`]: `${json(manifest)}\n`,
    [`verdicts/sha256/${verdict.artifact_digest}.json`]: `${json(verdict)}\n`,
  };
  const entries = Object.entries(files).map(([path, body]) => ({
    header: { name: path, size: Buffer.byteLength(body) },
    body,
  }));
  return gzipSync(await packTar(entries));
}

export async function writeReviewed(folder, name, text, fields = {}) {
  writeFiles(folder, { [name]: text, [reviewPath(name, text)]: await reviewBundle(name, text, fields) });
}

/** Stores a FAIL with a finding of the class, and a receipt for each command with its exit code. Returns its digest. */
export function storeFailure(store, intent, kind, { checks = {} } = {}) {
  const [manifest, time, output] = [manifestOf(), '2026-10-01T09:00:00Z', { sha256: sha256(''), bytes: 0 }];
  const receipts = Object.entries(checks).map(([command, exit_code]) =>
    json({
      ...{
        schema_version: 'ao-evidence-check.v1',
        command: command.split(' '),
        exit_code,
        signal: null,
        timed_out: false,
      },
      ...{ started_at: time, finished_at: time, stdout: output, stderr: output },
      subject_manifest_digest: manifest.canonical_manifest_digest,
    }),
  );
  const pathOf = (receipt) => `receipts/sha256/${sha256(receipt)}.json`;
  const evidence_refs = [
    'read',
    ...receipts.map((receipt) => `check-receipt:${pathOf(receipt)}#sha256=${sha256(receipt)}`),
  ];
  const findings = [{ id: 'F-1', class: kind, summary: 'A private detail.', evidence_refs: ['read'] }];
  const verdict = verdictOf(manifest, { verdict: 'FAIL', findings, evidence_refs }, intent);
  writeFiles(store, {
    [`intents/sha256/${sha256(intent)}.intent`]: intent,
    [`verdicts/sha256/${verdict.artifact_digest}.json`]: json(verdict),
    ...Object.fromEntries(receipts.map((receipt) => [pathOf(receipt), receipt])),
  });
  return verdict.artifact_digest;
}
