// Where each kind of file lives in a store or a bundle, and its exact bytes.
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { canonicalJson } from '../../lib/encoding/canonical.ts';
import { readEvidence } from '../../lib/contracts/reading.ts';
import { isOk } from '../../lib/rules/check.ts';
import { nodeHasher, sha256 } from '../../node/disk/hasher.ts';

export interface Item {
  /** From the store's top, with `/`. */
  path: string;
  content: Uint8Array;
  /** Whether other bytes that are already at the path will do. */
  isEquivalent?: (existing: Uint8Array) => Promise<boolean>;
}

export const documentBytes = (value: unknown) => utf8(`${canonicalJson(value)}\n`);

export const receiptPath = (digest: string) => `receipts/sha256/${digest}.json`;

export const receiptItem = (content: Uint8Array): Item => ({ path: receiptPath(sha256(content)), content });

export const intentItem = (content: Uint8Array): Item => ({
  path: `intents/sha256/${sha256(content)}.intent`,
  content,
});

export function verdictItem(verdict: Verdict): Item {
  return { path: `verdicts/sha256/${verdict.artifact_digest}.json`, content: documentBytes(verdict) };
}

export function manifestItem(manifest: Manifest): Item {
  const digest = manifest.canonical_manifest_digest;
  return {
    path: `manifests/sha256/${digest}.json`,
    content: documentBytes(manifest),
    // `git_metadata` is outside the digest, so one manifest can arrive with different notes. The first stays.
    async isEquivalent(existing) {
      const reading = await readEvidence(existing, nodeHasher);
      return reading.kind === 'manifest' && reading.digest === digest && reading.checks.every(isOk);
    },
  };
}
