// What a caller supplies. The page and the command line each implement these for their own kind of file.
import type { ByteArray, Chunks } from '../encoding/bytes.ts';
import type { Hasher } from '../encoding/sha256.ts';

/** Content that can be read any number of times. Both methods reject if it cannot be read as it was. */
export interface Bytes {
  size: number;
  read(): Promise<ByteArray>;
  /** The bytes from `start` on. Chunks may be kept, so their buffers must not be reused. */
  stream(start?: number): AsyncIterable<ByteArray>;
  /** Set where `stream` has to read up to `start`, so that reading on is quicker than starting again. */
  isSequential?: boolean;
  /** A faster `stream` whose chunks last only until the next is asked for. The hasher must then read its bytes at once. */
  borrowStream?(start: number): AsyncIterable<ByteArray>;
  /** A faster inflater than the portable one, should these bytes be an archive. */
  inflater?: PlatformInflater;
  /**
   * A faster way to inflate and hash many members of a zip. One result per member, in order: `Unreadable` unless its data
   * is one whole stream with the stated size and checksum.
   */
  hashPacked?(
    members: readonly PackedFile[],
    hashing: Pick<HashContext, 'advance'>,
  ): Promise<(FileHash | Unreadable)[]>;
}

export type Compression = 'gzip' | 'deflate';

/** It need only accept: whatever it throws on, the portable inflater reads again, and refuses if it is damaged. */
export interface PlatformInflater {
  /** Must throw unless the input is exactly one deflate stream, or whole gzip members and then only zeros. */
  inflate(format: Compression, input: Chunks): AsyncIterable<ByteArray>;
  /** A small zip member. Must throw unless the input is exactly one deflate stream of that size and checksum. */
  inflateWhole(packed: Uint8Array, expected: Pick<PackedFile, 'size' | 'crc'>): ByteArray;
  /** The CRC-32 of the chunks so far, given that of those before this one. */
  crc32: (chunk: ByteArray, before: number | undefined) => number;
}

/** Where a zip member's deflated data lies, and what it must inflate to. */
export interface PackedFile {
  start: number;
  packedSize: number;
  size: number;
  crc: number;
}

/** A loose file or an archive. */
export interface FileInput {
  type: 'file';
  name: string;
  bytes: Bytes;
}

/**
 * What a folder cannot show: execute bits; links, which it omits or follows; and, for Chromium's folder picker, the
 * files of a folder that a link points to.
 */
export type MissingMetadata = 'modes' | 'links' | 'linked-folders';

export interface Child {
  name: string;
  /** `other` is a pipe, socket or device. */
  kind: 'file' | 'symlink' | 'folder' | 'other';
}

export interface FileHash {
  digest: string;
  size: number;
  /** Lets the search for evidence pass over what cannot be JSON without reading it again. */
  firstByte?: number;
  /** Undefined where the source cannot show it. */
  executable?: boolean;
}

export interface Unreadable {
  unreadable: string;
}

export const isUnreadable = (result: object): result is Unreadable => 'unreadable' in result;

export interface HashContext {
  hasher: Hasher;
  signal?: AbortSignal;
  /** Call with a file's size before reading it. Throws once the tree is past its limit. */
  admit(bytes: number): void;
  /** Reports progress. Throws if the run was cancelled. */
  advance(files: number, bytes: number): void;
}

export interface FolderInput {
  type: 'folder';
  name: string;
  blind: readonly MissingMetadata[];
  /** It holds a bundle's files, as a link does, so the earlier rounds in it are history. */
  isBundle?: boolean;
  /** The children of one folder. Paths use `/`, and the empty path is the top. */
  list(folder: string): Promise<Child[]>;
  /** A file's content, or a link's target text. */
  open(path: string): Promise<Bytes & { executable?: boolean }>;
  /** A faster way to hash many files and links than opening each. One result per path, in order. */
  hashFiles?(paths: readonly string[], hashing: HashContext): Promise<(FileHash | Unreadable)[]>;
}

export type Input = FileInput | FolderInput;
