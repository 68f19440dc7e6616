import pMap from 'p-map';
import type { Check } from '../rules/check.ts';
import { rememberAsync } from '../collections.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { errorMessage } from '../wording.ts';
import { limitPassed, type RunContext } from '../run-context.ts';
import {
  isUnreadable,
  type Child,
  type FolderInput,
  type FileHash,
  type HashContext,
  type Unreadable,
} from './input.ts';
import { hashContent, type Content, type Tree } from './tree.ts';

const READS_AT_ONCE = 16;
/** Digests are kept after each batch, so a cancelled run loses little. */
const BATCH_FILES = 2048;
/** A source that hashes for itself is far quicker, and its threads wait for one another after each batch. */
const OWN_BATCH_FILES = 16_384;

type FileContent = Content & { executable?: boolean };

export class FolderTree implements Tree {
  readonly input: FolderInput;
  readonly missingMetadata;
  readonly tops = [''];
  readonly #listings = new Map<string, Child[]>();
  readonly #hashes = new Map<string, FileHash>();
  /** Set once the folder has proved to be past a limit. */
  refusal: Check | undefined;
  #files = 0;
  #bytes = 0;

  constructor(input: FolderInput) {
    this.input = input;
    this.missingMetadata = input.blind;
  }

  #stayWithinLimits(files: number, bytes: number) {
    const refusal = limitPassed(files, bytes);
    if (!refusal) return;
    this.refusal = { ...refusal.check, file: this.input.name };
    throw refusal;
  }

  list(folder: string): Promise<readonly Child[]> {
    return rememberAsync(this.#listings, folder, async () => {
      const children = await this.input.list(folder);
      const files = children.filter((child) => child.kind !== 'folder').length;
      this.#stayWithinLimits(this.#files + files, 0);
      this.#files += files;
      return children.sort((a, b) => compareCodePoints(a.name, b.name));
    });
  }

  bytesAt(path: string) {
    return this.input.open(path);
  }

  async hashFiles(paths: readonly string[], context: RunContext) {
    const results = new Map<string, FileHash | Unreadable>();
    const fresh = paths.filter((path) => {
      const known = this.#hashes.get(path);
      if (known) results.set(path, known);
      return !known;
    });
    if (fresh.length) context.startInput(this.input.name);
    context.expect({ files: fresh.length });
    const batchFiles = this.input.hashFiles ? OWN_BATCH_FILES : BATCH_FILES;
    for (let start = 0; start < fresh.length; start += batchFiles) {
      const batch = fresh.slice(start, start + batchFiles);
      const hashes = await this.#hashBatch(batch, context);
      batch.forEach((path, index) => {
        const fileHash = hashes[index] ?? { unreadable: 'The source gave no result for it.' };
        if (!isUnreadable(fileHash)) {
          if (this.missingMetadata.includes('modes')) fileHash.executable = undefined;
          this.#hashes.set(path, fileHash);
          this.#bytes += fileHash.size;
        }
        results.set(path, fileHash);
      });
    }
    return results;
  }

  async #hashBatch(paths: string[], context: RunContext): Promise<(FileHash | Unreadable | undefined)[]> {
    let admitted = this.#bytes;
    const hashing: HashContext = {
      hasher: context.hasher,
      signal: context.signal,
      admit: (bytes) => {
        this.#stayWithinLimits(0, (admitted += bytes));
        // With few files, their count says little of how far the work is.
        if (paths.length <= READS_AT_ONCE) context.expect({ bytes });
      },
      advance: (files, bytes) => context.advance(files, bytes),
    };
    if (this.input.hashFiles) return this.input.hashFiles(paths, hashing);
    const hashes = new Map<string, FileHash>();
    const fileHash = async (path: string, content: FileContent) => {
      hashes.set(path, { ...(await hashContent(content, hashing)), executable: content.executable });
    };
    const failures = await this.read(paths, context, fileHash, (size) => hashing.admit(size));
    return paths.map((path) => hashes.get(path) ?? failures.get(path));
  }

  /** `admit` hears every size before any large file is read, so that a refusal does not wait for them. */
  async read(
    paths: readonly string[],
    context: RunContext,
    use: (path: string, content: FileContent) => Promise<void>,
    admit?: (size: number) => void,
  ) {
    const failures = new Map<string, Unreadable>();
    const large: string[] = [];
    const readOne = async (path: string, largest: number) => {
      await context.yieldIfDue();
      try {
        const content = await this.input.open(path);
        if (largest < Infinity) admit?.(content.size);
        if (content.size > largest) large.push(path);
        else await use(path, content);
      } catch (error) {
        context.rethrowUnlessReadFailure(error);
        failures.set(path, { unreadable: errorMessage(error) });
      }
    };
    await pMap(paths, (path) => readOne(path, BUFFER_BYTES), { concurrency: READS_AT_ONCE });
    // Large files go one at a time, which bounds memory whatever `use` does with them.
    for (const path of large) await readOne(path, Infinity);
    return failures;
  }
}
