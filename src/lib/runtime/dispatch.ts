// Checks a batch of packets as a whole, and then gives each to an executor once.
import pMap from 'p-map';
import { remember } from '../collections.ts';
import { isObject, isText } from '../encoding/json-object.ts';
import { errorMaker, invalidRequest } from '../errors.ts';
import { segmentsOf } from '../paths.ts';
import { errorMessage, quote } from '../wording.ts';

/** Any other fields are the executor's own. */
export interface Packet {
  /** `id` is taken where there is no `packet_id`. */
  packet_id?: string;
  id?: string;
  write_scope: { include: readonly string[] };
}

interface PacketScope {
  packetId: string;
  pattern: string;
  /** The whole segments before the first with a wildcard, case-folded. */
  prefix: string[];
}

const FORM = 'A packet looks like {"packet_id": "docs", "write_scope": {"include": ["docs"]}}. Nothing was run.';
const invalid = errorMaker('packet.invalid', FORM);

/** Two names that a disk may take for one, as macOS's and Windows's do, fold to the same text. */
const fold = (name: string) => name.toLowerCase().toUpperCase().normalize('NFD');

function scopeOf(packetId: string, written: string): PacketScope {
  const segments = segmentsOf(written);
  if (/^([a-z]:)?[/\\]/i.test(written) || segments.includes('..')) {
    throw invalid(
      `Packet ${packetId} has the write scope ${quote(written)}, which is absolute or holds "..".`,
      'Give a path from the project’s top.',
    );
  }
  const wild = segments.findIndex((segment) => /[*?[]/.test(segment));
  return {
    packetId,
    pattern: segments.join('/') || '.',
    prefix: segments.slice(0, wild < 0 ? undefined : wild).map(fold),
  };
}

function scopesOf(packetId: string, writeScope: unknown): PacketScope[] {
  const { include, exclude } = isObject(writeScope) ? writeScope : {};
  if (!Array.isArray(include) || include.length === 0 || !include.every(isText)) {
    throw invalid(`Packet ${packetId} needs write_scope.include, a list of one or more paths or patterns.`);
  }
  if (Array.isArray(exclude) ? exclude.length > 0 : exclude) {
    throw invalid(
      `Packet ${packetId} has write_scope.exclude, which is not supported.`,
      'List only what the packet may write, in include.',
    );
  }
  return include.map((written) => scopeOf(packetId, written));
}

/** Throws if one prefix is at or above another packet's. Sorting by depth puts each scope after all those above it. */
function refuseOverlap(scopes: readonly PacketScope[]) {
  const owners = new Map<string, PacketScope>();
  for (const scope of scopes.toSorted((a, b) => a.prefix.length - b.prefix.length)) {
    for (let depth = 0; depth <= scope.prefix.length; depth++) {
      const above = owners.get(scope.prefix.slice(0, depth).join('/'));
      if (!above || above.packetId === scope.packetId) continue;
      const pair = scopes
        .filter((each) => each === above || each === scope)
        .map(({ packetId, pattern }) => `${packetId}:${pattern}`);
      const hint =
        'Give each packet its own files or folders, or merge the two. A pattern claims the whole folder before its first wildcard.';
      throw invalid(`write scopes overlap: ${pair.join(' and ')}`, hint);
    }
    remember(owners, scope.prefix.join('/'), () => scope);
  }
}

/** The packets' ids, in order. Throws `packet.invalid` unless all are well formed and their write scopes are disjoint. */
export function checkPackets(packets: unknown): string[] {
  if (!Array.isArray(packets)) throw invalid('The packets must be an array.');
  const ids = new Set<string>();
  const scopes = Array.from(packets, (packet: unknown, index) => {
    if (!isObject(packet)) throw invalid(`Packet ${index + 1} of the array is not an object.`);
    const id = packet.packet_id ?? packet.id;
    if (!isText(id)) throw invalid(`Packet ${index + 1} of the array needs a packet_id, a string that is not blank.`);
    if (ids.has(id)) throw invalid(`duplicate packet_id: ${id}`, 'Give each packet its own id.');
    ids.add(id);
    return scopesOf(id, packet.write_scope);
  });
  refuseOverlap(scopes.flat());
  return [...ids];
}

export type Dispatched<Result> =
  { packet_id: string; result: Result | null } | { packet_id: string; error: { type: string; message: string } };

/** A subclass that sets no `name` is still called by its own. */
function typeOf(error: unknown): string {
  if (!(error instanceof Error)) return 'Error';
  return (error.name === 'Error' && error.constructor.name) || error.name;
}

/**
 * Gives each packet to the executor exactly once, and returns what came of each, in packet order. One that fails stops no
 * other. It throws `packet.invalid`, before anything runs, for a bad packet or overlapping write scopes.
 *
 * @example
 * ```ts
 * import { dispatchOnce } from 'agentops-evidence';
 *
 * const packets = [
 *   { packet_id: 'api', write_scope: { include: ['src/api'] }, task: 'Add paging.' },
 *   { packet_id: 'docs', write_scope: { include: ['docs'] }, task: 'Describe paging.' },
 * ];
 * const outcomes = await dispatchOnce(packets, (packet) => packet.task.length, { jobs: 2 });
 * ```
 */
export async function dispatchOnce<Given extends Packet, Result>(
  packets: readonly Given[],
  executor: (packet: Given) => Result | Promise<Result>,
  { jobs = 1 }: { jobs?: number } = {},
): Promise<Dispatched<Result>[]> {
  if (!Number.isInteger(jobs) || jobs < 1) throw invalidRequest('jobs must be a whole number, 1 or more.');
  const batch = checkPackets(packets).map((packet_id, index) => ({ packet_id, packet: packets[index] as Given }));
  return pMap(
    batch,
    async ({ packet_id, packet }) => {
      try {
        return { packet_id, result: (await executor(packet)) ?? null };
      } catch (error) {
        return { packet_id, error: { type: typeOf(error), message: errorMessage(error) } };
      }
    },
    { concurrency: jobs },
  );
}
