import {
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { sep } from 'node:path';
import { joinPath } from '../../lib/paths.ts';
import { decodeName } from '../../lib/sources/archive/member.ts';
import type { Bytes, Child, FolderInput, Input } from '../../lib/sources/input.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import { asPromise, assertUnchanged, changedWhileRead, fileBytes, isExecutable, READ_FLAGS } from './file.ts';
import { expectFiles, hashAll } from './hash-files.ts';
import { MEMBER_FIELDS } from './hash-job.ts';
import { nodeInflater } from './inflater.ts';
import { locate } from './locate.ts';

/** What makes a file on the disk quicker to read, should it be an archive. */
function archiveSupport(path: string, stats: Stats): Pick<Bytes, 'inflater' | 'hashPacked'> {
  if (!nodeInflater) return {};
  return {
    inflater: nodeInflater,
    async hashPacked(files, hashing) {
      const members = new Float64Array(files.length * MEMBER_FIELDS);
      files.forEach(({ start, packedSize, size, crc }, at) =>
        members.set([start, packedSize, size, crc], at * MEMBER_FIELDS),
      );
      const descriptor = await asPromise(() => openSync(path, READ_FLAGS));
      try {
        const hashes = await hashAll({ descriptor, members }, hashing);
        assertUnchanged(stats, fstatSync(descriptor));
        return hashes;
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

/** Inflating this much costs about what hashing a small file does. */
const ZIP_BYTES_PER_FILE = 4096;

function kindOf(entry: Dirent<string | Buffer>): Child['kind'] {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'symlink' : 'other';
}

/** Names come quicker as text, where U+FFFD may stand for bytes that are not UTF-8. Only then are the bytes needed. */
function childrenOf(place: string | Buffer): Child[] {
  const entries = readdirSync(place, { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes('\ufffd')))
    return entries.map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
  return readdirSync(place, { withFileTypes: true, encoding: 'buffer' }).map((entry) => ({
    name: decodeName(entry.name),
    kind: kindOf(entry),
  }));
}

function openEntry(place: string | Buffer) {
  const stats = lstatSync(place);
  if (stats.isSymbolicLink()) return memoryFile('', new Uint8Array(readlinkSync(place, 'buffer'))).bytes;
  if (!stats.isFile()) throw changedWhileRead();
  return { ...fileBytes(place, stats), executable: isExecutable(stats) };
}

function diskFolder(root: string, name: string): FolderInput {
  const links = new Set<string>();
  let listed = 0;
  return {
    type: 'folder',
    name,
    blind: process.platform === 'win32' ? ['modes'] : [],
    list: (folder) =>
      asPromise(() => {
        const children = childrenOf(locate(root, folder));
        for (const child of children) if (child.kind === 'symlink') links.add(joinPath(folder, child.name));
        expectFiles((listed += children.length));
        return children;
      }),
    open: (path) => asPromise(() => openEntry(locate(root, path))),
    hashFiles: (paths, hashing) =>
      hashAll({ root, paths, links: new Set(paths.filter((path) => links.has(path))) }, hashing),
  };
}

/**
 * A folder, an archive or a loose file on the disk. `path` itself may be a link; links inside a folder are never
 * followed. It throws if there is no such file or folder.
 *
 * @example
 * ```ts
 * import { diskInput } from 'agentops-evidence/node';
 *
 * const request = { inputs: [diskInput('evidence.tar.gz')], subject: diskInput('.') };
 * ```
 */
export function diskInput(path: string, name = path.replaceAll(sep, '/').replace(/(?<=.)\/+$/, '')): Input {
  const stats = statSync(path);
  const real = realpathSync.native(path);
  if (stats.isDirectory()) return diskFolder(real, name);
  if (!stats.isFile()) throw new Error('it is neither a regular file nor a folder.');
  if (/\.zip$/i.test(name)) expectFiles(stats.size / ZIP_BYTES_PER_FILE);
  return { type: 'file', name, bytes: { ...fileBytes(real, stats), ...archiveSupport(real, stats) } };
}
