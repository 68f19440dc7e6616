import { mapConcurrently } from '../../collections.ts';
import { invalidRequest } from '../../errors.ts';
import { errorMessage } from '../../wording.ts';
import { checkPackets, type Packet } from './packets.ts';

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
  return mapConcurrently(batch, jobs, async ({ packet_id, packet }) => {
    try {
      return { packet_id, result: (await executor(packet)) ?? null };
    } catch (error) {
      return { packet_id, error: { type: typeOf(error), message: errorMessage(error) } };
    }
  });
}
