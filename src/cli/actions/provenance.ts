// Scripts written for `ao provenance` read this output, so its text and keys are AgentOps's.
import { existsSync } from 'node:fs';
import { invalidRequest } from '../../lib/errors.ts';
import {
  inFieldOrder,
  recordLine,
  sealEdge,
  sortAndRechain,
  type Edge,
  type LedgerRecord,
} from '../../lib/ledger/record.ts';
import { brokenLedger } from '../../lib/ledger/verify.ts';
import { LEDGER_LIMITS } from '../../lib/ledger/vocabulary.ts';
import { quote } from '../../lib/wording.ts';
import { nodeHasher } from '../../node/disk/hasher.ts';
import { addToLedger, defaultLedger, readLedger } from '../../node/ledger/file.ts';
import type { AddFlags, ExportFlags, LedgerFlags, ListFlags } from '../commands/provenance.ts';
import { pathInSettings } from '../nearby-settings.ts';
import { printJson, printLine, toStdout, warn } from '../terminal/streams.ts';

async function ledgerOf({ ledger }: LedgerFlags): Promise<string> {
  if (ledger === '') throw invalidRequest('--ledger is empty.', 'Name a file.');
  return ledger ?? (await pathInSettings('ledger')) ?? defaultLedger('.');
}

async function ledgerToRead(flags: LedgerFlags): Promise<string> {
  const file = await ledgerOf(flags);
  if (!existsSync(file)) warn(`There is no file at ${file}, which counts as an empty ledger.`);
  return file;
}

/** A broken chain can still be looked into, but never in silence. */
async function forEachRecord(flags: LedgerFlags, onRecord: (record: LedgerRecord) => void) {
  const { broken } = await readLedger(await ledgerToRead(flags), onRecord);
  if (broken)
    warn(`The chain breaks at line ${broken.line}, so no record from there on is verified. ${broken.message}`);
}

function print({ json }: LedgerFlags, value: unknown, lines: string[]) {
  if (json) printJson(value);
  else lines.forEach(printLine);
}

/** A longer array would not fit in one string. */
function printRecords(records: readonly LedgerRecord[]) {
  if (records.length <= 100_000) printJson(records);
  else
    records.forEach((record, index) =>
      toStdout(`${index ? ',' : '['}${recordLine(record)}${index === records.length - 1 ? ']\n' : ''}`),
    );
}

const arrow = (edge: Pick<Edge, 'from_id' | 'relation' | 'to_id'>) =>
  `${edge.from_id} --${edge.relation}--> ${edge.to_id}`;
const short = (hash: string) => hash.slice(0, 12);

export async function add(from_id: string, to_id: string, flags: AddFlags) {
  const { relation, fromType: from_type, toType: to_type, trustTier: trust_tier, evidence: evidence_ref } = flags;
  const ts = flags.ts?.trim() || new Date().toISOString().replace(/\.\d+/, '');
  const edge = { from_id, from_type, to_id, to_type, relation, evidence_ref, trust_tier, ts };
  if (flags.dryRun) {
    const unsealed = { ...(await sealEdge(edge, '', nodeHasher)), payload_hash: '', hash: '' };
    print(flags, unsealed, [`[dry-run] would append edge ${arrow(edge)} (not written)`]);
    return;
  }
  for (const { record, added } of await addToLedger(await ledgerOf(flags), [edge])) {
    print(flags, inFieldOrder(record), [
      added
        ? `appended edge ${arrow(record)} (hash ${short(record.hash)})`
        : `edge already present (idempotent no-op): ${arrow(record)}`,
    ]);
  }
}

export async function list(flags: ListFlags) {
  const records: LedgerRecord[] = [];
  await forEachRecord(flags, (record) => {
    const isWanted =
      (!flags.fromId || record.from_id === flags.fromId) && (!flags.relation || record.relation === flags.relation);
    if (isWanted) records.push(inFieldOrder(record));
  });
  if (flags.json) printRecords(records);
  else if (records.length === 0) printLine('no provenance edges');
  else for (const each of records) printLine(`${arrow(each)} [${each.trust_tier}] ${short(each.hash)}`);
}

function relationship(node: string, edge: LedgerRecord, record: number) {
  const { relation, evidence_ref, trust_tier, ts, hash } = edge;
  const [direction, counterpart, counterpart_type] =
    edge.from_id === node ? ['outbound', edge.to_id, edge.to_type] : ['inbound', edge.from_id, edge.from_type];
  return {
    record,
    direction,
    counterpart,
    counterpart_type,
    relation,
    evidence_ref: evidence_ref || undefined,
    trust_tier,
    ts,
    hash,
  };
}

export async function show(node: string, flags: LedgerFlags) {
  const relationships: ReturnType<typeof relationship>[] = [];
  let total = 0;
  await forEachRecord(flags, (edge) => {
    total++;
    if (edge.from_id === node || edge.to_id === node) relationships.push(relationship(node, edge, total));
  });
  if (relationships.length === 0) {
    const hint = 'Give the whole id. `ao-evidence provenance list` shows them.';
    throw invalidRequest(`The node ${quote(node)} is not present in the provenance ledger.`, hint);
  }
  print(flags, { node_id: node, relationships, total_records: total }, [
    `node ${node} (${relationships.length} relationship(s))`,
    ...relationships.flatMap(({ direction, relation, counterpart, trust_tier, record, evidence_ref }) => [
      `  ${direction} --${relation}--> ${counterpart} [${trust_tier}] record ${record}/${total}`,
      ...(evidence_ref ? [`    evidence: ${evidence_ref}`] : []),
    ]),
  ]);
}

export async function position(flags: LedgerFlags) {
  let total = 0;
  let latest: Pick<LedgerRecord, 'from_id' | 'to_id' | 'relation' | 'hash'> | undefined;
  await forEachRecord(flags, ({ from_id, to_id, relation, hash }) => {
    total++;
    latest = { from_id, to_id, relation, hash };
  });
  print(
    flags,
    { total_edges: total, tip_hash: latest?.hash ?? '', latest },
    latest
      ? [`provenance ledger: ${total} edge(s), tip ${short(latest.hash)}`, `latest: ${arrow(latest)}`]
      : ['provenance ledger is empty'],
  );
}

export async function verify(flags: LedgerFlags) {
  const { records, tip, broken } = await readLedger(await ledgerToRead(flags));
  // AgentOps counts the record whose hash is wrong.
  const RecordCount = records + Number(broken !== undefined && broken.kind !== 'record');
  print(
    flags,
    { Pass: !broken, RecordCount, FirstBrokenLine: broken?.line ?? 0, Message: broken?.message ?? '' },
    broken
      ? [`BROKEN: provenance ledger chain breaks at line ${broken.line}: ${broken.message}`]
      : [`OK: provenance ledger chain intact (${records} record(s))`, ...(tip ? [`tip ${tip}`, LEDGER_LIMITS] : [])],
  );
  if (broken) process.exitCode = 1;
}

export async function exportChain(flags: ExportFlags) {
  const records: LedgerRecord[] = [];
  const { broken } = await readLedger(await ledgerToRead(flags), (record) => records.push(record));
  // New hashes would make an edited record look intact.
  if (broken) throw brokenLedger(broken, 'The ledger was not exported');
  const chain = await sortAndRechain(records, nodeHasher);
  if (flags.verify) toStdout(`OK: ${chain.length} edge(s) re-chained and verified\n`);
  else if (flags.json) printRecords(chain);
  else for (const record of chain) toStdout(recordLine(record));
}
