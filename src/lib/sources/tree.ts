import pMap from 'p-map';
import { collect, type ByteArray, type Chunks } from '../encoding/bytes.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { joinPath } from '../paths.ts';
import { errorMessage } from '../wording.ts';
import type { RunContext } from '../run-context.ts';
import type { MissingMetadata, Bytes, Child, Input, FileHash, HashContext, Unreadable } from './input.ts';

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
  missingMetadata: readonly MissingMetadata[];
  /** Where the content may start: the top, then the one folder that wraps an archive. */
  tops: readonly string[];
  list(folder: string): Promise<readonly Child[]>;
  /** One file, to be read any number of times. For many files, `read` is quicker. */
  bytesAt(path: string): Promise<Bytes>;
  hashFiles(paths: readonly string[], context: RunContext): Promise<Map<string, FileHash | Unreadable>>;
  /** Hands each file to `use`, in any order, and returns those that could not be read. An archive takes one pass. */
  read(
    paths: readonly string[],
    context: RunContext,
    use: (path: string, content: Content) => Promise<void>,
  ): Promise<Map<string, Unreadable>>;
}

/** A tree seen from one of its tops. */
export interface Place {
  tree: Tree;
  top: string;
}

export const labelOf = (tree: Tree, path: string) => joinPath(tree.input.name, path).replace(/\/$/, '');

export async function hashContent(
  content: Content,
  hashing: Pick<HashContext, 'hasher' | 'advance'>,
): Promise<FileHash> {
  if (content.size <= BUFFER_BYTES) {
    const bytes = await content.read();
    hashing.advance(1, bytes.length);
    return { size: bytes.length, firstByte: bytes[0], digest: await hashing.hasher.digest(bytes) };
  }
  const hash = await hashing.hasher.begin();
  let size = 0;
  let firstByte: number | undefined;
  for await (const chunk of content.stream()) {
    firstByte ??= chunk[0];
    size += chunk.length;
    hash.update(chunk);
    hashing.advance(0, chunk.length);
  }
  hashing.advance(1, 0);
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
  context: RunContext,
): Promise<Walk> {
  const result: Walk = { found: new Map(), unreadable: new Map() };
  for (let level = ['']; level.length > 0;) {
    const listings = await pMap(
      level,
      async (folder) => {
        await context.yieldIfDue();
        try {
          return { folder, children: await tree.list(folder ? joinPath(top, folder) : top) };
        } catch (error) {
          context.rethrowUnlessReadFailure(error);
          result.unreadable.set(folder, { unreadable: errorMessage(error) });
          return { folder, children: [] };
        }
      },
      { concurrency: LISTINGS_AT_ONCE },
    );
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
