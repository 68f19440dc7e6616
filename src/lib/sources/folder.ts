import type { Check } from '../check.ts';
import { mapConcurrently, rememberAsync } from '../collections.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { errorMessage } from '../wording.ts';
import { limitPassed, type Work } from '../work.ts';
import { isUnreadable, type Child, type FolderInput, type Measure, type Meter, type Unreadable } from './input.ts';
import { measureContent, type Content, type Tree } from './tree.ts';

const READS_AT_ONCE = 16;
/** Digests are kept after each batch, so a cancelled run loses little. */
const BATCH_FILES = 2048;
/** A source that hashes for itself is far quicker, and its threads wait for one another after each batch. */
const OWN_BATCH_FILES = 16_384;

type FileContent = Content & { executable?: boolean };

export class FolderTree implements Tree {
  readonly input: FolderInput;
  readonly blind;
  readonly tops = [''];
  readonly #listings = new Map<string, Child[]>();
  readonly #measures = new Map<string, Measure>();
  /** Set once the folder has proved to be past a limit. */
  refusal: Check | undefined;
  #files = 0;
  #bytes = 0;

  constructor(input: FolderInput) {
    this.input = input;
    this.blind = input.blind;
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

  async measure(paths: readonly string[], work: Work) {
    const results = new Map<string, Measure | Unreadable>();
    const fresh = paths.filter((path) => {
      const known = this.#measures.get(path);
      if (known) results.set(path, known);
      return !known;
    });
    if (fresh.length) work.turnTo(this.input.name);
    const batchFiles = this.input.measure ? OWN_BATCH_FILES : BATCH_FILES;
    for (let start = 0; start < fresh.length; start += batchFiles) {
      const batch = fresh.slice(start, start + batchFiles);
      const measures = await this.#measureBatch(batch, work);
      batch.forEach((path, index) => {
        const measure = measures[index] ?? { unreadable: 'The source gave no result for it.' };
        if (!isUnreadable(measure)) {
          if (this.blind.includes('modes')) measure.executable = undefined;
          this.#measures.set(path, measure);
          this.#bytes += measure.size;
        }
        results.set(path, measure);
      });
    }
    return results;
  }

  async #measureBatch(paths: string[], work: Work): Promise<(Measure | Unreadable | undefined)[]> {
    let admitted = this.#bytes;
    const meter: Meter = {
      hasher: work.hasher,
      signal: work.signal,
      admit: (bytes) => this.#stayWithinLimits(0, (admitted += bytes)),
      advance: (files, bytes) => work.advance(files, bytes),
    };
    if (this.input.measure) return this.input.measure(paths, meter);
    const measures = new Map<string, Measure>();
    const measure = async (path: string, content: FileContent) => {
      measures.set(path, { ...(await measureContent(content, meter)), executable: content.executable });
    };
    const failures = await this.read(paths, work, measure, (size) => meter.admit(size));
    return paths.map((path) => measures.get(path) ?? failures.get(path));
  }

  /** `admit` hears every size before any large file is read, so that a refusal does not wait for them. */
  async read(
    paths: readonly string[],
    work: Work,
    use: (path: string, content: FileContent) => Promise<void>,
    admit?: (size: number) => void,
  ) {
    const failures = new Map<string, Unreadable>();
    const large: string[] = [];
    const readOne = async (path: string, largest: number) => {
      await work.breathe();
      try {
        const content = await this.input.open(path);
        if (largest < Infinity) admit?.(content.size);
        if (content.size > largest) large.push(path);
        else await use(path, content);
      } catch (error) {
        work.rethrowUnlessReadFailure(error);
        failures.set(path, { unreadable: errorMessage(error) });
      }
    };
    await mapConcurrently(paths, READS_AT_ONCE, (path) => readOne(path, BUFFER_BYTES));
    // Large files go one at a time, which bounds memory whatever `use` does with them.
    for (const path of large) await readOne(path, Infinity);
    return failures;
  }
}
