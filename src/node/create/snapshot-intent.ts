import type { Warned } from '../../lib/create/options.ts';
import { intentFile } from '../../lib/create/stored-files.ts';
import { UTF16_INTENT } from '../../lib/create/verdict.ts';
import { utf16Problem } from '../../lib/encoding/json-text.ts';
import { nodeHasher } from '../disk/hasher.ts';
import type { Store } from '../store/store.ts';

export interface StoredIntent extends Warned {
  digest: string;
  /** Where it is on the disk. */
  path: string;
  /** Whether the store held it already. */
  existed: boolean;
}

/**
 * Stores an intent's exact bytes under their digest. Text is taken as UTF-8.
 *
 * @example
 * ```ts
 * import { readFileSync } from 'node:fs';
 * import { snapshotIntent, Store } from 'agentops-evidence/node';
 *
 * const { digest } = await snapshotIntent({ store: new Store('../evidence'), intent: readFileSync('intent.md') });
 * ```
 */
export async function snapshotIntent(request: { store: Store; intent: string | Uint8Array }): Promise<StoredIntent> {
  const file = await intentFile(request.intent, { hasher: nodeHasher });
  const warnings = [
    file.content.length === 0 && 'The intent is empty.',
    utf16Problem(file.content) && UTF16_INTENT,
  ].filter((warning) => typeof warning === 'string');
  const existed = await request.store.put(file);
  return { digest: file.digest, path: request.store.locate(file.path), existed, warnings };
}
