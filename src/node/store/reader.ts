// Finds a store's files by digest. It follows no link, so nothing comes from outside the store.
import { lstatSync, readdirSync, readFileSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { readEvidence, type Reading } from '../../lib/contracts/reading.ts';
import { PROJECT_STORE, storePath, type STORE_FOLDERS } from '../../lib/contracts/store-layout.ts';
import { attempt } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import { addressIn, fileName, joinPath, parentOf } from '../../lib/paths.ts';
import { nodeHasher, sha256 } from '../disk/hasher.ts';

type Kind = keyof typeof STORE_FOLDERS;

interface Found {
  /** From the store's top. */
  path: string;
  content: Uint8Array;
  isIntact: boolean;
  /** Of an intact verdict or manifest. */
  reading?: Reading;
}

const isSealed = (kind: Kind) => kind === 'verdict' || kind === 'manifest';

/** Undefined unless the content has the digest. A verdict or a manifest comes with its reading, which that took. */
async function ifIntact(kind: Kind, content: Buffer, digest: string): Promise<{ reading?: Reading } | undefined> {
  if (!isSealed(kind)) return sha256(content) === digest ? {} : undefined;
  if (!content.includes(digest)) return undefined;
  const reading = await readEvidence(content, nodeHasher);
  return reading.kind === kind && 'digest' in reading && reading.digest === digest ? { reading } : undefined;
}

export class StoreReader {
  readonly #root: string;
  /** The folders that have proved to be no links. */
  readonly #folders = new Set(['']);

  constructor(root: string) {
    this.#root = root;
  }

  #isFolder(path: string): boolean {
    if (!this.#folders.has(path) && this.#isFolder(parentOf(path)) && lstatSync(join(this.#root, path)).isDirectory())
      this.#folders.add(path);
    return this.#folders.has(path);
  }

  /** What cannot be read is taken as absent, and whoever needed it says so. */
  read(path: string, mostBytes: number = LIMITS.jsonBytes): Buffer | undefined {
    return attempt(() => {
      if (!this.#isFolder(parentOf(path))) return undefined;
      const file = join(this.#root, path);
      const stats = lstatSync(file);
      return stats.isFile() && stats.size <= mostBytes ? readFileSync(file) : undefined;
    });
  }

  list(folder: string): Dirent[] {
    return attempt(() => readdirSync(join(this.#root, folder), { withFileTypes: true })) ?? [];
  }

  /** The file at a digest's address, whether or not it has that digest. */
  readAt(kind: Kind, digest: string): Buffer | undefined {
    return this.read(storePath(kind, digest));
  }

  /** The addresses that are taken. */
  digestsOf(kind: Kind): string[] {
    return this.list(parentOf(storePath(kind, ''))).flatMap(({ name }) => addressIn(name, 'json') ?? []);
  }

  /** Nearest the top first, where older stores keep their manifests. */
  *#everyFile(): Generator<string> {
    const folders = [''];
    for (const folder of folders) {
      for (const entry of this.list(folder)) {
        if (entry.isFile()) yield joinPath(folder, entry.name);
        else if (entry.isDirectory() && entry.name !== '.git') folders.push(joinPath(folder, entry.name));
      }
    }
  }

  *#candidates(kind: Kind, digest: string, maySearch: boolean): Generator<string> {
    yield* [storePath(kind, digest), joinPath(PROJECT_STORE, storePath(kind, digest))];
    if (!maySearch) return;
    for (const path of this.#everyFile()) {
      const address = /^([0-9a-f]{64})\./.exec(fileName(path))?.[1];
      const isAnothers = address !== undefined && address !== digest && parentOf(path).endsWith('/sha256');
      if (!isAnothers && (!isSealed(kind) || path.toLowerCase().endsWith('.json'))) yield path;
    }
  }

  /** The file with the digest: at its address or, if `maySearch`, anywhere. Failing that, a damaged one at the address. */
  async find(kind: Kind, digest: string, maySearch = true): Promise<Found | undefined> {
    let damaged: Found | undefined;
    for (const path of this.#candidates(kind, digest, maySearch)) {
      const content = this.read(path);
      if (!content) continue;
      const intact = await ifIntact(kind, content, digest);
      if (intact) return { path, content, isIntact: true, ...intact };
      if (path.endsWith(storePath(kind, digest))) damaged ??= { path, content, isIntact: false };
    }
    return damaged;
  }

  /** What the file at its own address holds, if that has the digest. */
  async readIntact(kind: 'verdict' | 'manifest', digest: string): Promise<Reading | undefined> {
    return (await this.find(kind, digest, false))?.reading;
  }

  async readVerdict(digest: string) {
    const reading = await this.readIntact('verdict', digest);
    return reading?.kind === 'verdict' ? reading.verdict : undefined;
  }

  async readManifest(digest: string) {
    const reading = await this.readIntact('manifest', digest);
    return reading?.kind === 'manifest' ? reading.manifest : undefined;
  }
}
