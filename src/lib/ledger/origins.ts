// What led to one node of a ledger, as a small graph to draw.
import type { Chunks } from '../encoding/bytes.ts';
import { forEachLine, readLine, recordIn } from './lines.ts';
import type { LedgerRecord } from './record.ts';

/**
 * AgentOps writes some relations from the earlier node to the later (a decision, `wasGeneratedBy`, the file that it
 * produced), and these from the later to the earlier (a verdict, `wasDerivedFrom`, the commit that it judged).
 */
const POINTS_BACK = new Set<LedgerRecord['relation']>([
  'wasDerivedFrom',
  'wasRevisionOf',
  'wasAttributedTo',
  'resolves',
]);

export interface OriginNode {
  id: string;
  type: LedgerRecord['from_type'];
  /** 0 for the chosen node, 1 for what led directly to it, and so on. -1 for what it directly led to. */
  depth: number;
}

export interface OriginEdge {
  /** The ids of the record's two nodes, in the order in which one led to the other. */
  earlier: string;
  later: string;
  line: number;
  record: LedgerRecord;
}

export interface Origins {
  /** Empty if no record names the node. */
  nodes: OriginNode[];
  edges: OriginEdge[];
  /** A limit was reached, so more may lie behind what is listed. */
  truncated: boolean;
}

interface OriginLimits {
  /** Read only this many records: the count that `verifyLedger` gave, to leave out what follows a break. */
  records?: number;
  maxDepth?: number;
  maxEdges?: number;
}

const PLAIN_IDS = /^\{"schema_version":"[^"\\]*","from_id":"([^"\\]*)","from_type":"\w+","to_id":"([^"\\]*)"/;

/** Visits the records that name one of the ids. Most lines are passed over without being parsed. */
function forEachNaming(
  chunks: Chunks,
  ids: ReadonlySet<string>,
  records: number,
  visit: (record: LedgerRecord, line: number) => void,
) {
  return forEachLine(chunks, (text, line) => {
    if (records-- <= 0) return false;
    const plain = typeof text === 'string' && PLAIN_IDS.exec(text);
    if (plain && !ids.has(plain[1] ?? '') && !ids.has(plain[2] ?? '')) return true;
    const read = readLine(text);
    if ('problem' in read) return false;
    visit(recordIn(read), line);
    return true;
  });
}

/**
 * What led to a node, and what it directly led to. `open` is called once for each step back, so memory stays flat however
 * long the ledger is. It checks no hash: call `verifyLedger` first.
 *
 * @example
 * ```ts
 * import { originsOf, verifyLedger } from 'agentops-evidence';
 *
 * const bytes = new Uint8Array(await (await fetch('ledger.jsonl')).arrayBuffer());
 * const { records } = await verifyLedger([bytes]);
 * const { edges } = await originsOf(() => [bytes], 'src/price.js', { records });
 * for (const { earlier, later } of edges) console.log(`${earlier} led to ${later}`);
 * ```
 */
export async function originsOf(
  open: () => Chunks,
  nodeId: string,
  { records = Infinity, maxDepth = 8, maxEdges = 48 }: OriginLimits = {},
): Promise<Origins> {
  const nodes = new Map<string, OriginNode>();
  const edges = new Map<number, OriginEdge>();
  const results: OriginEdge[] = [];
  let truncated = false;
  let frontier = new Set([nodeId]);

  function keep(edge: OriginEdge, depths: { earlier: number; later: number }) {
    edges.set(edge.line, edge);
    for (const end of ['later', 'earlier'] as const) {
      const id = edge[end];
      const type = id === edge.record.from_id ? edge.record.from_type : edge.record.to_type;
      if (!nodes.has(id)) nodes.set(id, { id, type, depth: depths[end] });
    }
  }

  for (let depth = 0; frontier.size > 0 && depth <= maxDepth; depth++) {
    const [current, next] = [frontier, new Set<string>()];
    await forEachNaming(open(), current, records, (record, line) => {
      const { from_id: from, to_id: to } = record;
      const [earlier, later] = POINTS_BACK.has(record.relation) ? [to, from] : [from, to];
      const edge = { earlier, later, line, record };
      if (!current.has(later)) {
        if (depth > 0 || earlier !== nodeId) return;
        if (results.length < maxEdges / 4) results.push(edge);
        else truncated = true;
      } else if (depth === maxDepth || edges.size >= maxEdges) {
        truncated = true;
      } else {
        if (!nodes.has(earlier) && earlier !== nodeId) next.add(earlier);
        keep(edge, { earlier: depth + 1, later: depth });
      }
    });
    frontier = next;
  }
  for (const edge of results) keep(edge, { earlier: 0, later: -1 });
  return { nodes: [...nodes.values()], edges: [...edges.values()], truncated };
}

/** Puts each node after all that led to it. Depth alone does not, since it follows the shortest route. */
export function earliestFirst({ nodes, edges }: Origins): OriginNode[] {
  const waiting = new Map(nodes.toSorted((a, b) => b.depth - a.depth).map((node) => [node.id, node]));
  const ordered: OriginNode[] = [];
  function place(id: string) {
    const node = waiting.get(id);
    if (!node) return;
    waiting.delete(id);
    for (const edge of edges) if (edge.later === id) place(edge.earlier);
    ordered.push(node);
  }
  for (const id of waiting.keys()) place(id);
  return ordered;
}
