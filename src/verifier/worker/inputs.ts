import { inputOf } from '../../lib/inputs/scenario.ts';
import { blobBytes } from '../../lib/sources/blob.ts';
import type { Input } from '../../lib/sources/input.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import type { Host, Item } from '../protocol.ts';
import { borrowStream } from './byob-stream.ts';

export function inputFor({ id, name, source }: Item, host: Host): Input {
  if (source.type === 'file') {
    const { blob } = source;
    return {
      type: 'file',
      name,
      bytes: { ...blobBytes(blob), borrowStream: (start) => borrowStream(start ? blob.slice(start) : blob) },
    };
  }
  if (source.type === 'written') return inputOf(source.input);
  return {
    type: 'folder',
    name,
    blind: source.blind,
    list: (folder) => host.list(id, folder),
    async open(path) {
      const content = await host.open(id, path);
      return content instanceof ArrayBuffer ? memoryFile(path, new Uint8Array(content)).bytes : blobBytes(content);
    },
  };
}
