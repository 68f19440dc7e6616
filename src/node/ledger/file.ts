import { DEFAULT_LEDGER } from '../../lib/ledger/vocabulary.ts';
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { ByteArray } from '../../lib/encoding/bytes.ts';
import type { LedgerRecord } from '../../lib/ledger/record.ts';
import { followLedger, type LedgerVerification } from '../../lib/ledger/verify.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { withParents } from '../paths.ts';
import { cannotRead, ifMissing } from '../system-errors.ts';

/** Where AgentOps keeps the ledger of the project around `start`. */
export function defaultLedger(start: string): string {
  const has = (folder: string, name: string) => existsSync(join(folder, name));
  const isTop = (folder: string) => has(folder, '.git') || (has(folder, 'docs') && has(folder, 'schemas'));
  return resolve(withParents(resolve(start)).find(isTop) ?? start, DEFAULT_LEDGER);
}

/** The file's bytes, in one reused buffer. A missing file is an empty ledger. */
export async function* ledgerChunks(file: string): AsyncGenerator<ByteArray> {
  const buffer = new Uint8Array(2 ** 18);
  let handle;
  try {
    handle = await open(file).catch(ifMissing(undefined));
    for (let size; (size = (await handle?.read(buffer, 0, buffer.length))?.bytesRead);) yield buffer.subarray(0, size);
  } catch (cause) {
    throw cannotRead('the ledger', file, cause);
  } finally {
    await handle?.close();
  }
}

/**
 * Verifies a ledger file. With `onRecord` it also hands over every record in order, those after a broken link included,
 * and throws at a line that is no record.
 *
 * @example
 * ```ts
 * import { readLedger } from 'agentops-evidence/node';
 *
 * const { broken } = await readLedger('docs/provenance/ledger.jsonl', (record) => console.log(record.from_id));
 * if (broken) console.error(`The chain breaks at line ${broken.line}.`);
 * ```
 */
export function readLedger(file: string, onRecord?: (record: LedgerRecord) => void): Promise<LedgerVerification> {
  return followLedger(ledgerChunks(file), nodeHasher, { onRecord, readOn: Boolean(onRecord) });
}
