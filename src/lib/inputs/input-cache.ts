import type { Check } from '../rules/check.ts';
import type { ArchiveTree } from '../sources/archive/tree.ts';
import type { FolderTree } from '../sources/folder.ts';
import type { FileInput, Input } from '../sources/input.ts';

/** What has been read of each input, so that a further request costs only the new inputs. */
export class InputCache {
  readonly trees = new WeakMap<Input, FolderTree | ArchiveTree>();
  readonly innerArchives = new WeakMap<ArchiveTree, FileInput>();
  readonly refusals = new WeakMap<Input, Check>();
  readonly archiveDigests = new WeakMap<FileInput, string>();
}
