import { requireFolder } from '../../lib/create/folder.ts';
import type { CreateOptions } from '../../lib/create/options.ts';
import type { FolderInput } from '../../lib/sources/input.ts';
import { nodeHasher } from './hasher.ts';
import { diskInput } from './input.ts';
import { reading } from '../system-errors.ts';

export const withNodeHasher = (options: CreateOptions = {}): CreateOptions => ({ hasher: nodeHasher, ...options });

export function openFolder(path: string, label: string): FolderInput {
  return reading(label, path, () => requireFolder(diskInput(path), label));
}
