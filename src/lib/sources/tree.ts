import { mapConcurrently } from '../collections.ts';
import { collect, type ByteArray, type Chunks } from '../encoding/bytes.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { joinPath } from '../paths.ts';
import { errorMessage } from '../wording.ts';
import type { Work } from '../work.ts';
import type { Blindness, Child, Input, Measure, Meter, Unreadable } from './input.ts';

/** Content that is at hand now, to be read once by either method. */
export interface Content {
  size: number;
  read(): Promise<ByteArray>;
  stream(): Chunks;
}

export function streamedContent(size: number, stream: () => Chunks): Content {
  return { size, stream, read: () => collect(stream()) };
}

/** A folder or an archive. It remembers listings and digests, so asking again costs nothing. */
export interface Tree {
  input: Input;
  blind: readonly Blindness[];
  /** Where the content may start: the top, then the one folder that wraps an archive. */
  tops: readonly string[];
  list(folder: string): Promise<readonly Child[]>;
  measure(paths: readonly string[], work: Work): Promise<Map<string, Measure | Unreadable>>;
  /** Hands each file to `use`, in any order, and returns those that could not be read. An archive takes one pass. */
  read(
    paths: readonly string[],
    work: Work,
    use: (path: string, content: Content) => Promise<void>,
  ): Promise<Map<string, Unreadable>>;
}

/** A tree seen from one of its tops. */
export interface Place {
  tree: Tree;
  top: string;
}

export const labelOf = (tree: Tree, path: string) => joinPath(tree.input.name, path).replace(/\/$/, '');

export async function measureContent(content: Content, meter: Pick<Meter, 'hasher' | 'advance'>): Promise<Measure> {
  if (content.size <= BUFFER_BYTES) {
    const bytes = await content.read();
    meter.advance(1, bytes.length);
    return { size: bytes.length, firstByte: bytes[0], digest: await meter.hasher.digest(bytes) };
  }
  const hash = await meter.hasher.begin();
  let size = 0;
  let firstByte: number | undefined;
  for await (const chunk of content.stream()) {
    firstByte ??= chunk[0];
    size += chunk.length;
    hash.update(chunk);
    meter.advance(0, chunk.length);
  }
  meter.advance(1, 0);
  return { size, firstByte, digest: hash.digest() };
}

export interface Walk {
  /** Everything but folders, by path from the place's top. */
  found: Map<string, Child['kind']>;
  /** Folders that could not be listed. */
  unreadable: Map<string, Unreadable>;
}

const LISTINGS_AT_ONCE = 16;

/** Lists only the folders that `enters` accepts, and keeps the paths that `covers` accepts. */
export async function walk(
  { tree, top }: Place,
  { enters, covers }: { enters: (folder: string) => boolean; covers: (path: string) => boolean },
  work: Work,
): Promise<Walk> {
  const result: Walk = { found: new Map(), unreadable: new Map() };
  for (let level = ['']; level.length > 0;) {
    const listings = await mapConcurrently(level, LISTINGS_AT_ONCE, async (folder) => {
      await work.breathe();
      try {
        return { folder, children: await tree.list(folder ? joinPath(top, folder) : top) };
      } catch (error) {
        work.rethrowUnlessReadFailure(error);
        result.unreadable.set(folder, { unreadable: errorMessage(error) });
        return { folder, children: [] };
      }
    });
    level = [];
    for (const { folder, children } of listings) {
      for (const { name, kind } of children) {
        const path = joinPath(folder, name);
        if (kind === 'folder') {
          if (enters(path)) level.push(path);
        } else if (covers(path)) {
          result.found.set(path, kind);
        }
      }
    }
  }
  return result;
}
