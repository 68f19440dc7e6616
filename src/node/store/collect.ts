// Takes one verdict's evidence out of a store, as files or as a bundle.
import { resolve } from 'node:path';
import { earlierVerdictsOf, isFactsReference, isReceiptReference, partsOf } from '../../lib/contracts/references.ts';
import { signaturePath, storedBytes, storePath } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { createBundle, type Bundle } from '../../lib/create/bundle.ts';
import { namesOf, type CreateOptions, type Warned } from '../../lib/create/options.ts';
import type { StoredFile } from '../../lib/create/stored-files.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import { incompleteStore } from '../../lib/errors.ts';
import { fileName, joinPath, parentOf } from '../../lib/paths.ts';
import { quote } from '../../lib/wording.ts';
import { withNodeHasher } from '../disk/folder.ts';
import { given } from '../system-errors.ts';
import { publish } from './publish.ts';
import { StoreReader } from './reader.ts';
import { realFolder, type Store } from './store.ts';

/** Gathers files at their addresses in today's layout. A damaged one is kept, so that verifying names its fault. */
async function collectFrom(reader: StoreReader, wanted: string) {
  const files: StoredFile[] = [];
  const warnings: string[] = [];
  const verdicts = new Set<string>();

  async function addDocument(kind: 'verdict' | 'manifest', digest: string) {
    const found = await reader.find(kind, digest);
    if (!found) return undefined;
    const { reading } = found;
    const verdict = reading?.kind === 'verdict' ? reading.verdict : undefined;
    const manifest = reading?.kind === 'manifest' ? reading.manifest : undefined;
    const document = verdict ?? manifest;
    files.push({ path: storePath(kind, digest), content: document ? storedBytes(document) : found.content });
    return { path: found.path, verdict, manifest };
  }

  function addSignatures(digest: string, folder: string) {
    const stem = fileName(storePath('verdict', digest));
    for (const { name } of reader.list(folder)) {
      const match = name.startsWith(stem) && /^(?:\.([1-9]\d{0,8}))?\.sig$/.exec(name.slice(stem.length));
      const content = match && reader.read(joinPath(folder, name));
      if (content) files.push({ path: signaturePath(digest, Number(match[1] ?? 0)), content });
    }
  }

  async function addParts(verdict: Verdict) {
    const { manifest } = (await addDocument('manifest', verdict.subject_manifest_digest)) ?? {};
    for (const { kind, digest, reference } of partsOf(verdict, manifest)) {
      if (kind === 'manifest') {
        if (digest !== verdict.subject_manifest_digest) await addDocument(kind, digest);
        continue;
      }
      // An earlier intent may hold what its author has since taken out, such as a token.
      if (kind === 'intent' && verdict.artifact_digest !== wanted) continue;
      // A cited file that is no receipt may be anything, so the store is not searched for it.
      const isNeeded = reference === undefined || isReceiptReference(reference) || isFactsReference(reference);
      const found = await reader.find(kind, digest, isNeeded);
      if (found) files.push({ path: storePath(kind, digest), content: found.content });
      else if (reference !== undefined && isNeeded)
        warnings.push(`The store has no file for ${quote(reference)}, so a reviewer cannot check it.`);
    }
    for (const earlier of earlierVerdictsOf(verdict)) {
      if (await addVerdict(earlier)) continue;
      warnings.push(`The store does not hold the earlier verdict ${earlier}, so it is left out.`);
    }
  }

  /** Resolves to whether the store has it. */
  async function addVerdict(digest: string): Promise<boolean> {
    if (verdicts.has(digest)) return true;
    const found = await addDocument('verdict', digest);
    if (!found) return false;
    verdicts.add(digest);
    addSignatures(digest, parentOf(found.path));
    if (found.verdict) await addParts(found.verdict);
    return true;
  }

  return (await addVerdict(wanted)) ? { files, warnings } : undefined;
}

/**
 * Reads one verdict's files from a store: its intent, manifests, cited receipts, facts and signatures, and the same, but for
 * their intents, for the earlier verdicts that it cites. A store is searched only for a file that is not at its address.
 *
 * @example
 * ```ts
 * import { createBundle } from 'agentops-evidence';
 * import { collectEvidence } from 'agentops-evidence/node';
 *
 * declare const verdict: string;
 * const { files } = await collectEvidence({ store: '../evidence', verdict });
 * const { content } = await createBundle({ verdict, files });
 * ```
 */
export async function collectEvidence(
  { store, verdict }: { store: Store | string; verdict: string },
  options: CreateOptions = {},
): Promise<{ files: StoredFile[] } & Warned> {
  const [label, root] = [namesOf(options).store, typeof store === 'string' ? store : store.root];
  const reader = new StoreReader(realFolder(root, label));
  const collected = DIGEST.test(verdict) && (await collectFrom(reader, verdict));
  if (collected) return collected;
  const hint = 'List the verdicts in it with `ao-evidence verify FOLDER`.';
  throw incompleteStore(`${given(label, root)} holds no verdict ${verdict}.`, hint);
}

export interface WrittenBundle extends Bundle, Warned {
  /** Where it is on the disk. */
  path: string;
  /** Whether the same bytes were there already. */
  existed: boolean;
}

/**
 * Writes one stored verdict's evidence as a bundle. Another file at `out` is never replaced.
 *
 * @example
 * ```ts
 * import { writeBundle } from 'agentops-evidence/node';
 *
 * declare const verdict: string;
 * const { paths } = await writeBundle({ store: '../evidence', verdict, out: 'evidence.tar.gz' });
 * ```
 */
export async function writeBundle(
  { store, verdict, out }: { store: Store | string; verdict: string; out: string },
  options?: CreateOptions,
): Promise<WrittenBundle> {
  const { files, warnings } = await collectEvidence({ store, verdict }, options);
  const bundle = await createBundle({ verdict, files }, withNodeHasher(options));
  const path = resolve(out);
  return { ...bundle, path, existed: await publish(path, bundle.content), warnings };
}
