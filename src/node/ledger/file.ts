// Reads and extends a ledger file. It is extended by writing it anew beside itself and renaming, since an append can be cut
// short by a kill or a full disk. The whole chain is read first in any case, so the copy adds little.
import { constants, existsSync, type Stats } from 'node:fs';
import { access, mkdir, open, readlink, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { ByteArray } from '../../lib/encoding/bytes.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { edgeKey, recordLine, sealEdge, type Edge, type LedgerRecord } from '../../lib/ledger/record.ts';
import { brokenLedger, followLedger, type LedgerVerification } from '../../lib/ledger/verify.ts';
import { DEFAULT_LEDGER } from '../../lib/ledger/vocabulary.ts';
import { errorMessage } from '../../lib/wording.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { lockFile, type FileLock } from '../disk/lock.ts';
import { withParents } from '../paths.ts';
import { cannotRead, cannotWrite, given, ifMissing } from '../system-errors.ts';

/** Where AgentOps keeps the ledger of the project around `start`. */
export function defaultLedger(start: string): string {
  const has = (folder: string, name: string) => existsSync(join(folder, name));
  const isTop = (folder: string) => has(folder, '.git') || (has(folder, 'docs') && has(folder, 'schemas'));
  return resolve(withParents(resolve(start)).find(isTop) ?? start, DEFAULT_LEDGER);
}

/** The file's bytes, in one reused buffer. A missing file is an empty ledger. */
async function* ledgerChunks(file: string): AsyncGenerator<ByteArray> {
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

export interface Addition {
  record: LedgerRecord;
  /** False if the ledger had this edge already. `record` is then the one that it had. */
  added: boolean;
}

const statOf = (file: string) => stat(file).catch(ifMissing(undefined));
const versionOf = (stats?: Stats) => stats && [stats.ino, stats.size, stats.mtimeMs].join();

/** The file behind any links, whether or not it exists yet: renaming onto a link would replace the link. */
async function targetOf(file: string): Promise<string> {
  const real = await realpath(file).catch(ifMissing(undefined));
  if (real) return real;
  const link = await readlink(file).catch(() => undefined);
  return link ? targetOf(resolve(dirname(file), link)) : resolve(file);
}

/** Undefined if the file changed meanwhile, under a program that takes no lock. */
async function extend(file: string, edges: readonly Edge[], held: FileLock): Promise<Addition[] | undefined> {
  const before = await statOf(file);
  const known = new Map<string, LedgerRecord>();
  const [sources, keys] = [new Set(edges.map((edge) => edge.from_id)), new Set(edges.map(edgeKey))];
  let text = '';
  async function* copied() {
    for await (const chunk of ledgerChunks(file)) {
      await held.next.writeFile(chunk);
      text = chunk.at(-1) === 0x0a ? '' : '\n';
      yield chunk;
    }
  }
  const chain = await followLedger(copied(), nodeHasher, {
    onRecord(record) {
      const key = sources.has(record.from_id) && edgeKey(record);
      if (key && keys.has(key) && !known.has(key)) known.set(key, record);
    },
  });
  if (chain.broken) throw brokenLedger(chain.broken, `Nothing was added to ${file}`);

  const additions: Addition[] = [];
  for (const edge of edges) {
    const earlier = known.get(edgeKey(edge));
    const record = earlier ?? (await sealEdge(edge, chain.tip, nodeHasher));
    additions.push({ record, added: !earlier });
    if (earlier) continue;
    known.set(edgeKey(edge), record);
    chain.tip = record.hash;
    text += recordLine(record);
  }
  if (!additions.some(({ added }) => added)) return additions;
  await held.next.writeFile(text);
  if (before) {
    await held.next.chmod(before.mode);
    // Only some users may give a file away. For the rest it becomes theirs, as when an editor saves it.
    await held.next.chown(before.uid, before.gid).catch(() => undefined);
  }
  return versionOf(await statOf(file)) === versionOf(before) && (await held.publish()) ? additions : undefined;
}

/**
 * Adds edges to a ledger file, all or none, and creates it if need be. An edge that is there already is not added again.
 * Any number of processes may call this at once. Throws `ledger.broken` if the chain does not verify.
 *
 * @example
 * ```ts
 * import { addToLedger } from 'agentops-evidence/node';
 *
 * const [addition] = await addToLedger('docs/provenance/ledger.jsonl', [
 *   {
 *     from_id: 'adr-7',
 *     from_type: 'decision',
 *     to_id: 'src/price.js',
 *     to_type: 'artifact',
 *     relation: 'wasGeneratedBy',
 *     trust_tier: 'authored',
 *     ts: new Date().toISOString(),
 *   },
 * ]);
 * console.log(addition?.record.hash);
 * ```
 */
export async function addToLedger(ledgerFile: string, edges: readonly Edge[]): Promise<Addition[]> {
  // A bad edge is refused before any folder is made.
  for (const edge of edges) await sealEdge(edge, '', nodeHasher);
  try {
    const file = await targetOf(ledgerFile);
    const stats = await statOf(file);
    if (stats && !stats.isFile()) throw new Error('it is not a regular file.');
    if (stats) await access(file, constants.W_OK);
    await mkdir(dirname(file), { recursive: true });
    for (let attempt = 0; attempt < 5; attempt++) {
      const held = await lockFile(file, stats?.mode ?? 0o666);
      const additions = await extend(file, edges, held).finally(() => held.release());
      if (additions) return additions;
    }
    throw new EvidenceError('ledger.locked', `Another program keeps changing ${file}.`, {
      hint: 'Try again once it has ended.',
    });
  } catch (cause) {
    throw cannotWrite(ledgerFile, cause, given('the ledger', ledgerFile));
  }
}

/**
 * Records that a verdict came from its intent and its manifest, each named by its digest. It never throws: what went wrong
 * comes back as warnings, since a ledger may not change a run's outcome.
 *
 * @example
 * ```ts
 * import type { Verdict } from 'agentops-evidence';
 * import { recordVerdict } from 'agentops-evidence/node';
 *
 * declare const verdict: Verdict;
 * const { warnings } = await recordVerdict('../ledger.jsonl', verdict);
 * ```
 */
export async function recordVerdict(ledgerFile: string, verdict: Verdict): Promise<{ warnings: string[] }> {
  try {
    const isNew = !(await statOf(ledgerFile));
    const from = {
      from_id: verdict.artifact_digest,
      from_type: 'verdict',
      relation: 'wasDerivedFrom',
      trust_tier: 'inferred',
      evidence_ref: `verdict.v2 ${verdict.verdict}`,
      ts: new Date(verdict.validated_at).toISOString().replace(/\.\d+/, ''),
    } as const;
    await addToLedger(ledgerFile, [
      { ...from, to_id: verdict.acceptance_digest, to_type: 'decision' },
      { ...from, to_id: verdict.subject_manifest_digest, to_type: 'artifact' },
    ]);
    return { warnings: isNew ? [`There was no ledger at ${ledgerFile}, so a new one was started.`] : [] };
  } catch (error) {
    return { warnings: [`The verdict was not recorded in the ledger. ${errorMessage(error)}`] };
  }
}
