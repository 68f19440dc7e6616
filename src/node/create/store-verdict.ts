import { isReceiptReference } from '../../lib/contracts/references.ts';
import { confirmSubject } from '../../lib/create/folder.ts';
import { namesOf, type CreateOptions } from '../../lib/create/options.ts';
import { verdictFile } from '../../lib/create/stored-files.ts';
import { asNotProven, createVerdict, type VerdictRequest, type VerdictResult } from '../../lib/create/verdict.ts';
import { hasCode } from '../../lib/errors.ts';
import { StoreReader } from '../store/reader.ts';
import type { Store } from '../store/store.ts';
import { openFolder, withNodeHasher } from '../disk/folder.ts';

export interface StoreVerdictRequest extends Omit<VerdictRequest, 'receipts'> {
  /** It must hold the receipts that the draft cites. */
  store: Store;
  /** The top of the subject, which must still match the manifest. Leave it out only if you have confirmed that. */
  root?: string;
}

export interface StoredVerdict extends VerdictResult {
  /** Where the verdict is on the disk. */
  path: string;
  /** Those of `files` that the store held already, by path. */
  existed: string[];
}

/** What is at a verdict's address is left alone, and the doubt that it raises is stored as a verdict of its own. */
async function withFreeAddress(store: Store, made: VerdictResult, options: CreateOptions): Promise<VerdictResult> {
  const file = verdictFile(made.verdict);
  try {
    await store.has(file);
    return made;
  } catch (error) {
    if (!hasCode(error, 'file.conflict')) throw error;
  }
  const { verdict, warning } = await asNotProven(
    made.verdict,
    `The store holds other content at ${file.path}.`,
    options,
  );
  return { verdict, files: made.files.with(-1, verdictFile(verdict)), warnings: [...made.warnings, warning] };
}

/**
 * As `createVerdict`, and stores the verdict with its intent and manifests. If anything is refused, nothing is written.
 *
 * @example
 * ```ts
 * import type { VerdictRequest } from 'agentops-evidence';
 * import { Store, storeVerdict } from 'agentops-evidence/node';
 *
 * declare const request: VerdictRequest;
 * const { verdict, path } = await storeVerdict({ ...request, root: '.', store: new Store('../evidence') });
 * ```
 */
export async function storeVerdict(
  request: StoreVerdictRequest,
  callerOptions?: CreateOptions,
): Promise<StoredVerdict> {
  const { store, root, manifest } = request;
  const options = withNodeHasher(callerOptions);
  const reader = new StoreReader(store.root);
  const receipts: VerdictRequest['receipts'] = async (digest, reference) =>
    (await reader.find('receipt', digest, isReceiptReference(reference)))?.content;
  const made = await createVerdict({ ...request, receipts }, options);
  if (root !== undefined) {
    const complaint = 'no longer matches the manifest, so nothing was stored';
    await confirmSubject({ root: openFolder(root, namesOf(options).root), manifest, complaint }, options);
  }
  const result = await withFreeAddress(store, made, options);
  for (const file of result.files) {
    await store.has(file);
    if (root !== undefined) store.refuseInScope(file.path, root, manifest);
  }

  // The verdict is last, so a store never holds one without its intent and manifests.
  const existed: string[] = [];
  for (const file of result.files) if (await store.put(file)) existed.push(file.path);
  return { ...result, path: store.locate(verdictFile(result.verdict).path), existed };
}
