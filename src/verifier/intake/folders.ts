import { joinPath } from '../../lib/paths.ts';
import { FolderIndex } from '../../lib/sources/folder-index.ts';
import type { Child } from '../../lib/sources/input.ts';

/** A folder that only the main thread can read. */
export interface LocalFolder {
  list(folder: string): Promise<Child[]>;
  file(path: string): Promise<File>;
}

/** Nothing is listed or opened until the engine asks, so an excluded folder costs nothing. */
export function droppedFolder(top: FileSystemDirectoryEntry): LocalFolder {
  const entries = new Map<string, FileSystemEntry>([['', top]]);
  return {
    async list(folder) {
      const reader = (entries.get(folder) as FileSystemDirectoryEntry).createReader();
      const children: Child[] = [];
      // Each call gives at most 100 entries, and an empty batch is the end.
      for (;;) {
        const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
        if (batch.length === 0) return children;
        for (const entry of batch) {
          entries.set(joinPath(folder, entry.name), entry);
          children.push({ name: entry.name, kind: entry.isDirectory ? 'folder' : 'file' });
        }
      }
    },
    file: (path) => new Promise((resolve, reject) => (entries.get(path) as FileSystemFileEntry).file(resolve, reject)),
  };
}

const INDEXED_AT_ONCE = 5000;

async function indexOf(files: readonly File[]) {
  const index = new FolderIndex<{ kind: 'file'; file: File }>();
  for (const [position, file] of files.entries()) {
    const path = file.webkitRelativePath.slice(file.webkitRelativePath.indexOf('/') + 1);
    // Chromium's picker turns a backslash in a name into a slash, so two files can arrive under one path.
    if (!index.add(path, { kind: 'file', file }))
      index.add(`${path.replaceAll('/', '\\')} (${position})`, { kind: 'file', file });
    if (position % INDEXED_AT_ONCE === INDEXED_AT_ONCE - 1) await new Promise((resume) => setTimeout(resume));
  }
  return index;
}

/** The picker hands over every file at once, each with its path. */
export function pickedFolder(files: readonly File[]): LocalFolder {
  const indexed = indexOf(files);
  return {
    list: async (folder) => (await indexed).list(folder),
    async file(path) {
      const file = (await indexed).get(path)?.file;
      if (!file) throw new Error('The picker did not hand this file over.');
      return file;
    },
  };
}
