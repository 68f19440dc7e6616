// Finds the content of changed files. Only bytes that hash to a manifest's entry ever leave `findSides` as a side.
import { groupBy } from '../collections.ts';
import type { LiveEntry } from '../contracts/manifest-schema.ts';
import { sourcePatchPath, sourcePath } from '../contracts/store-layout.ts';
import { exactText, type ByteArray } from '../encoding/bytes.ts';
import { readListed } from '../inputs/list-scope.ts';
import { readAgain, type SuppliedFile } from '../inputs/load-files.ts';
import { SIDE_LIMITS } from '../limits.ts';
import type { RunContext } from '../run-context.ts';
import { type Content, type Place } from '../sources/tree.ts';
import { applyPatch } from './patch.ts';

export type Side =
  | { kind: 'found'; bytes: ByteArray }
  | { kind: 'too-large' }
  /** So much was read before it that it was left out. */
  | { kind: 'left-out' }
  /** A link holds other bytes under its digest. */
  | { kind: 'altered' }
  /** A link holds source, but not this. */
  | { kind: 'not-in-link' }
  | { kind: 'absent' };

export type Readable = Pick<Content, 'size' | 'read'>;

/** Undefined for anything but UTF-8 text. */
export function textOf(bytes: Uint8Array): string | undefined {
  return bytes.includes(0) ? undefined : exactText(bytes);
}

export const textOfSide = (side?: Side) => (side?.kind === 'found' ? textOf(side.bytes) : undefined);

/** Reads within the limits for one file and for all. */
export const sideReader = () => ({
  room: SIDE_LIMITS.allBytes,
  async read(content: Readable): Promise<Side> {
    if (content.size > SIDE_LIMITS.fileBytes) return { kind: 'too-large' };
    if (content.size > this.room) return { kind: 'left-out' };
    this.room -= content.size;
    return { kind: 'found', bytes: (await content.read()).slice() };
  },
});

/** Tries each source in turn, until every side is found. The function that it resolves to takes a digest. */
export async function findSides(
  wanted: readonly LiveEntry[],
  places: readonly Place[],
  files: readonly SuppliedFile[],
  context: RunContext,
) {
  const sides = new Map<string, Side>();
  const lacking = () => wanted.filter(({ digest }) => sides.get(digest)?.kind !== 'found');
  const reader = sideReader();
  let missing: Side = { kind: 'absent' };

  function note(digests: readonly string[], side: Side) {
    for (const digest of digests) if (!sides.has(digest)) sides.set(digest, side);
  }

  /** `digests` are the sides that this content may be. */
  async function take(content: Readable, digests: readonly string[], isInLink: boolean) {
    if (isInLink) missing = { kind: 'not-in-link' };
    const side = await reader.read(content);
    if (side.kind !== 'found') {
      note(digests, side);
      return;
    }
    const digest = await context.hasher.digest(side.bytes);
    if (digests.includes(digest)) return void sides.set(digest, side);
    reader.room += content.size;
    if (isInLink) note(digests, { kind: 'altered' });
  }

  for (const place of places) {
    if (lacking().length === 0) break;
    const byPath = groupBy(lacking(), ({ path }) => path);
    const byAddress = groupBy(lacking(), ({ digest }) => sourcePath(digest));
    await readListed(place, new Set([...byPath.keys(), ...byAddress.keys()]), context, (path, content) => {
      const digests = (byAddress.get(path) ?? byPath.get(path) ?? []).map(({ digest }) => digest);
      return take(content, digests, byAddress.has(path));
    });
    const patches = new Map(lacking().map(({ digest }) => [sourcePatchPath(digest), [digest]]));
    await readListed(place, new Set(patches.keys()), context, async (path, content) => {
      const patch = await reader.read(content);
      const bytes = patch.kind === 'found' && applyPatch(patch.bytes, (digest) => textOfSide(sides.get(digest)));
      if (bytes) await take({ size: bytes.length, read: () => Promise.resolve(bytes) }, patches.get(path) ?? [], true);
    });
  }
  const digests = new Set(lacking().map(({ digest }) => digest));
  const loose = files.filter(({ digest }) => digests.has(digest));
  await readAgain(loose, context, ({ digest }, content) => take(content, [digest], false));
  return (digest: string): Side => sides.get(digest) ?? missing;
}
