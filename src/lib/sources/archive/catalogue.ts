import { unchecked } from '../../rules/check.ts';
import type { ByteArray } from '../../encoding/bytes.ts';
import { LIMITS } from '../../limits.ts';
import { isTooDeep } from '../../paths.ts';
import { byteSize, count, quote } from '../../wording.ts';
import { Refusal, refuseTreePastLimits } from '../../run-context.ts';
import { FolderIndex } from '../folder-index.ts';
import type { FileHash } from '../input.ts';
import { damage, type Member } from './member.ts';

/** A file, link or device in an archive. Hard links to it share this record. */
export interface Stored {
  kind: 'file' | 'symlink' | 'other';
  /** Its place among the members, and its name there, by which a later pass finds it. */
  position: number;
  name: string;
  size: number;
  executable?: boolean;
  fileHash?: FileHash;
  /** The content, where it was kept to save a pass. */
  kept?: ByteArray;
}

const pastLimit = (message: string) => new Refusal(unchecked('input.limit', message));

function normalPath(name: string): string {
  if (name.length > LIMITS.pathBytes)
    throw pastLimit(`A member’s path is longer than the limit of ${byteSize(LIMITS.pathBytes)}.`);
  if (isTooDeep(name))
    throw pastLimit(`A member’s path is deeper than the limit of ${count(LIMITS.pathDepth, 'level')}.`);
  if (name.startsWith('/')) throw damage(`The member ${quote(name)} has an absolute path.`);
  if (name.includes('\0')) throw damage(`The member ${quote(name)} has a NUL in its path.`);
  const path = name.startsWith('./') ? name.slice(2) : name;
  // Most names are normal already.
  if (!/^[./]/.test(path) && !path.includes('/.') && !path.includes('//') && !path.endsWith('/')) return path;
  const segments = path.split('/');
  if (segments.includes('..')) throw damage(`The member ${quote(name)} has ".." in its path.`);
  return segments.filter((segment) => segment !== '' && segment !== '.').join('/');
}

const MOST_FOLDERS = 2 * LIMITS.treeFiles;

/** The members of an archive by path, refusing what could unpack in more than one way. */
export class Catalogue extends FolderIndex<Stored> {
  files = 0;
  #members = 0;
  #bytes = 0;
  #nameBytes = 0;
  /** The top-level names that hold a file, Finder's litter aside, and whether each is a folder. */
  readonly #topLevel = new Map<string, boolean>();

  /** Returns the member's own record and path, or undefined for a folder or a hard link. */
  enter(member: Member): { path: string; stored: Stored } | undefined {
    const { name, kind, size, executable } = member;
    const position = this.#members++;
    const path = normalPath(name);
    if (kind !== 'folder') this.files++;
    if (Math.max(this.size, this.#members) - this.files > MOST_FOLDERS)
      throw pastLimit(`The tree holds more than the limit of ${count(MOST_FOLDERS, 'folder')}.`);
    if ((this.#nameBytes += name.length) > LIMITS.namesBytes)
      throw pastLimit(`The members’ paths together are longer than the limit of ${byteSize(LIMITS.namesBytes)}.`);
    if (kind === 'folder') {
      if (size > 0) throw damage(`The folder ${quote(name)} has content of its own.`);
      if (path && !this.add(path)) throw damage(`The path ${quote(path)} is both a file and a folder.`);
      return undefined;
    }
    const stored =
      kind === 'hardlink' ? this.get(normalPath(member.sameAs ?? '')) : { kind, position, name, size, executable };
    if (!stored) throw damage(`The member ${quote(name)} is a hard link to a file that does not come before it.`);
    // A hard link counts in full, as it does in a folder: each path to the content may be read.
    refuseTreePastLimits(this.files, (this.#bytes += stored.size));
    if (!path) throw damage('A file in the archive has no name.');
    if (!this.add(path, stored)) throw damage(`The path ${quote(path)} is taken by more than one member.`);
    const first = path.includes('/') ? path.slice(0, path.indexOf('/')) : path;
    if (first !== '__MACOSX' && !first.startsWith('._')) this.#topLevel.set(first, first !== path);
    return kind === 'hardlink' ? undefined : { path, stored };
  }

  /** The one folder that holds everything, if there is one. */
  wrapper(): string | undefined {
    const [only] = this.#topLevel;
    return this.#topLevel.size === 1 && only?.[1] ? only[0] : undefined;
  }
}
