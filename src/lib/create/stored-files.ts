// Each kind of evidence as the file that a store or a bundle holds.
import type { Manifest } from '../contracts/manifest-schema.ts';
import { partsOf } from '../contracts/references.ts';
import { storedBytes, storePath } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { bytesOf } from '../encoding/bytes.ts';
import { webHasher } from '../encoding/sha256.ts';
import type { RunOptions } from '../run-context.ts';

export interface StoredFile {
  /** From the store's top, with `/`. */
  path: string;
  content: Uint8Array;
}

async function fileByContent(kind: 'intent' | 'receipt', content: string | Uint8Array, options: RunOptions = {}) {
  const bytes = bytesOf(content);
  const digest = await (options.hasher ?? webHasher).digest(bytes);
  return { path: storePath(kind, digest), content: bytes, digest };
}

export const intentFile = (intent: string | Uint8Array, options?: RunOptions) =>
  fileByContent('intent', intent, options);

export const receiptFile = (receipt: Uint8Array, options?: RunOptions) => fileByContent('receipt', receipt, options);

export function verdictFile(verdict: Verdict): StoredFile {
  return { path: storePath('verdict', verdict.artifact_digest), content: storedBytes(verdict) };
}

export function manifestFile(manifest: Manifest): StoredFile {
  return { path: storePath('manifest', manifest.canonical_manifest_digest), content: storedBytes(manifest) };
}

/** Those of the files that belong with the verdict. The verdict is last, so that no store holds it without its parts. */
export function filesWithVerdict(verdict: Verdict, manifest: Manifest, files: readonly StoredFile[]): StoredFile[] {
  const paths = new Set(partsOf(verdict, manifest).map(({ path }) => path));
  const parts = [...paths].flatMap((path) => files.find((file) => file.path === path) ?? []);
  return [...parts, verdictFile(verdict)];
}
