// Finds the content of changed files. Only bytes that hash to a manifest's entry ever leave this file as a side.
import { groupBy } from '../collections.ts';
import type { LiveEntry } from '../contracts/manifest-schema.ts';
import { sourcePath } from '../contracts/store-layout.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import { readListed } from '../inputs/list-scope.ts';
import { readAgain, type SuppliedFile } from '../inputs/load-files.ts';
import { SIDE_LIMITS } from '../limits.ts';
import type { RunContext } from '../run-context.ts';
import { type Content, type Place } from '../sources/tree.ts';

export type Side =
  | { kind: 'found'; bytes: ByteArray }
  | { kind: 'too-large' }
  /** So much was read before it that it was left out. */
  | { kind: 'left-out' }
  /** A link holds other bytes under its digest. */
  | { kind: 'altered' }
  | { kind: 'absent' };

/** Tries each source in turn, until every side is found. The function that it resolves to takes a digest. */
export async function findSides(
  wanted: readonly LiveEntry[],
  places: readonly Place[],
  files: readonly SuppliedFile[],
  context: RunContext,
) {
  const sides = new Map<string, Side>();
  const isLacking = ({ digest }: LiveEntry) => sides.get(digest)?.kind !== 'found';
  let room = SIDE_LIMITS.allBytes;

  function note(digests: readonly string[], side: Side) {
    for (const digest of digests) if (!sides.has(digest)) sides.set(digest, side);
  }

  /** `digests` are the sides that this content may be. */
  async function take(content: Content, digests: readonly string[], isAtAddress: boolean) {
    if (content.size > Math.min(room, SIDE_LIMITS.fileBytes)) {
      note(digests, { kind: content.size > SIDE_LIMITS.fileBytes ? 'too-large' : 'left-out' });
      return;
    }
    room -= content.size;
    const bytes = (await content.read()).slice();
    const digest = await context.hasher.digest(bytes);
    if (digests.includes(digest)) return void sides.set(digest, { kind: 'found', bytes });
    room += content.size;
    if (isAtAddress) note(digests, { kind: 'altered' });
  }

  for (const place of places) {
    const lacking = wanted.filter(isLacking);
    if (lacking.length === 0) break;
    const byPath = groupBy(lacking, ({ path }) => path);
    const byAddress = groupBy(lacking, ({ digest }) => sourcePath(digest));
    await readListed(place, new Set([...byPath.keys(), ...byAddress.keys()]), context, (path, content) => {
      const digests = (byAddress.get(path) ?? byPath.get(path) ?? []).map(({ digest }) => digest);
      return take(content, digests, byAddress.has(path));
    });
  }
  const digests = new Set(wanted.filter(isLacking).map(({ digest }) => digest));
  const loose = files.filter(({ digest }) => digests.has(digest));
  await readAgain(loose, context, ({ digest }, content) => take(content, [digest], false));
  return (digest: string): Side => sides.get(digest) ?? { kind: 'absent' };
}
