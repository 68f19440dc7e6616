import type { ScenarioInput } from '../../lib/inputs/scenario.ts';
import type { LocalItem } from '../engine.ts';
import { droppedFolder, pickedFolder } from './folders.ts';

let lastId = 0;

const blobItem = (name: string, blob: Blob): LocalItem => ({ id: ++lastId, name, source: { type: 'file', blob } });

export const fileItem = (file: File) => blobItem(file.name, file);

export const writtenItem = (input: ScenarioInput): LocalItem => ({
  id: ++lastId,
  name: input.name,
  source: { type: 'written', input },
});

/** Must run inside the event: a `DataTransfer` is emptied afterwards. */
export function transferredItems({ items }: DataTransfer): LocalItem[] {
  return Array.from(items).flatMap((item): LocalItem[] => {
    if (item.kind !== 'file') return [];
    // `getAsFileSystemHandle` would leave out names such as `CON` and `a:b`.
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) {
      const folder = droppedFolder(entry as FileSystemDirectoryEntry);
      return [{ id: ++lastId, name: entry.name, source: { type: 'folder', blind: ['modes', 'links'] }, folder }];
    }
    const file = item.getAsFile();
    return file ? [fileItem(file)] : [];
  });
}

export function pickedFolderItem(files: readonly File[]): LocalItem {
  const [name = ''] = files[0]?.webkitRelativePath.split('/') ?? [];
  return {
    id: ++lastId,
    name,
    source: { type: 'folder', blind: ['modes', 'links', 'linked-folders'] },
    folder: pickedFolder(files),
  };
}

/** Text that is meant as JSON evidence, even in a code fence or with its start cut off. All other text is an intent. */
const isMeantAsJson = (text: string) => /^\s*(```\w*\s*)?\{/.test(text) || /"schema_version"\s*:[^]*\}\s*$/.test(text);

let pastes = 0;

export function textItem(text: string, how: 'pasted' | 'typed'): { item: LocalItem; isIntent: boolean } {
  const ending = isMeantAsJson(text) ? 'json' : /^\s*-----BEGIN SSH SIGNATURE/.test(text) ? 'sig' : 'txt';
  const name = how === 'pasted' && ++pastes > 1 ? `${how}-${pastes}` : how;
  return {
    item: { ...blobItem(`${name}.${ending}`, new Blob([text])), isText: ending === 'txt' },
    isIntent: ending === 'txt',
  };
}

/** The same items under new ids, of which the worker has read nothing yet. */
export const renewed = (items: readonly LocalItem[]) =>
  new Map(items.map((item) => [item.id, { ...item, id: ++lastId }]));
