import { remember } from '../collections.ts';
import type { Child } from './input.ts';

type Folder<Leaf> = Map<string, Folder<Leaf> | Leaf>;

/** Turns a flat list of paths into folders that can be listed. */
export class FolderIndex<Leaf extends { kind: Child['kind'] }> {
  readonly #top: Folder<Leaf> = new Map();
  readonly #leaves = new Map<string, Leaf>();
  /** Every file and every folder, for callers that bound their memory. */
  size = 0;

  /** False if the path, or a folder above it, is already something else. With no leaf it adds a folder. */
  add(path: string, leaf?: Leaf): boolean {
    const segments = path.split('/');
    const name = leaf ? segments.pop() : undefined;
    let folder = this.#top;
    for (const segment of segments) {
      const below = remember(folder, segment, (): Folder<Leaf> => (this.size++, new Map()));
      if (!(below instanceof Map)) return false;
      folder = below;
    }
    if (!leaf || name === undefined) return true;
    if (folder.has(name)) return false;
    folder.set(name, leaf);
    this.#leaves.set(path, leaf);
    this.size++;
    return true;
  }

  get(path: string): Leaf | undefined {
    return this.#leaves.get(path);
  }

  paths(): IterableIterator<string> {
    return this.#leaves.keys();
  }

  list(path: string): Child[] {
    let folder: Folder<Leaf> | Leaf | undefined = this.#top;
    for (const segment of path ? path.split('/') : []) folder = folder instanceof Map ? folder.get(segment) : undefined;
    if (!(folder instanceof Map)) return [];
    return Array.from(folder, ([name, node]) => ({ name, kind: node instanceof Map ? 'folder' : node.kind }));
  }
}
