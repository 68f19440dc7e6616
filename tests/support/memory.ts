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
