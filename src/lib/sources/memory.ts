import { bytesOf } from '../encoding/bytes.ts';
import { FolderIndex } from './folder-index.ts';
import type { MissingMetadata, Bytes, FileInput, FolderInput } from './input.ts';

function memoryBytes(content: string | Uint8Array): Bytes {
  const bytes = bytesOf(content);
  return {
    size: bytes.length,
    read: () => Promise.resolve(bytes),
    async *stream(start = 0) {
      yield await Promise.resolve(bytes.subarray(start));
    },
  };
}

/**
 * Text is taken as UTF-8.
 *
 * @example
 * ```ts
 * import { memoryFile } from 'agentops-evidence';
 *
 * const intent = memoryFile('intent.md', '# Greet\n');
 * ```
 */
export function memoryFile(name: string, content: string | Uint8Array): FileInput {
  return { type: 'file', name, bytes: memoryBytes(content) };
}

export interface MemoryEntry {
  path: string;
  /** A file unless given. */
  kind?: 'file' | 'symlink' | 'other';
  executable?: boolean;
  /** For a link, its target. */
  content: string | Uint8Array;
}

/**
 * A folder whose files are held in memory.
 *
 * @example
 * ```ts
 * import { memoryFolder } from 'agentops-evidence';
 *
 * const subject = memoryFolder('project', [{ path: 'bin/greet', content: 'echo hello\n', executable: true }]);
 * ```
 */
export function memoryFolder(
  name: string,
  entries: readonly MemoryEntry[],
  blind: readonly MissingMetadata[] = [],
): FolderInput {
  const index = new FolderIndex<MemoryEntry & { kind: 'file' | 'symlink' | 'other' }>();
  for (const entry of entries) {
    if (!index.add(entry.path, { kind: 'file', ...entry })) throw new Error(`The path ${entry.path} is taken twice.`);
  }
  return {
    type: 'folder',
    name,
    blind,
    list: (folder) => Promise.resolve(index.list(folder)),
    open(path) {
      const entry = index.get(path);
      if (!entry) return Promise.reject(new Error('There is no such file.'));
      return Promise.resolve({ ...memoryBytes(entry.content), executable: entry.executable ?? false });
    },
  };
}
