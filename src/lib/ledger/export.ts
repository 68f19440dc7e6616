import { compareCodePoints } from '../encoding/canonical.ts';
import type { Hasher } from '../encoding/sha256.ts';
import { EDGE_FIELDS, sealEdge, type LedgerRecord } from './record.ts';

const SORT_FIELDS = ['ts', ...EDGE_FIELDS] as const;

function compareRecords(a: LedgerRecord, b: LedgerRecord): number {
  const field = SORT_FIELDS.find((each) => (a[each] ?? '') !== (b[each] ?? ''));
  return field ? compareCodePoints(a[field] ?? '', b[field] ?? '') : 0;
}

/** The same edges in a fixed order and a new chain, so that the order in which they were added no longer shows. */
export async function sortAndRechain(records: readonly LedgerRecord[], hasher: Hasher): Promise<LedgerRecord[]> {
  const chain: LedgerRecord[] = [];
  for (const record of records.toSorted(compareRecords))
    chain.push(await sealEdge(record, chain.at(-1)?.hash ?? '', hasher));
  return chain;
}
