import { unchecked, type Check } from './rules/check.ts';
import { webHasher, type Hasher } from './encoding/sha256.ts';
import { LIMITS } from './limits.ts';
import { byteSize, count } from './wording.ts';

export interface Progress {
  /** The input being read. */
  name: string;
  /** Files and bytes done so far in this run. */
  files: number;
  bytes: number;
  /** What `files` and `bytes` will be when the step under way is done, where that is known. */
  totalFiles?: number;
  totalBytes?: number;
  /** How much of the step under way is done, from 0 to 1, where that is known. A run may take several steps. */
  fraction?: number;
}

/** A count of work done, and how far it is known to go. */
class Counter {
  done = 0;
  #start = 0;
  #end = 0;

  expect(more: number) {
    if (this.done >= this.#end) this.#start = this.#end = this.done;
    this.#end += more;
  }

  forget() {
    this.#end = 0;
  }

  get total() {
    return this.done < this.#end ? this.#end : undefined;
  }

  get fraction() {
    return this.done < this.#end ? (this.done - this.#start) / (this.#end - this.#start) : undefined;
  }
}

export interface RunOptions {
  /** WebCrypto unless given. */
  hasher?: Hasher;
  signal?: AbortSignal;
  /** Called at most about ten times a second. */
  onProgress?: (progress: Progress) => void;
}

const REPORT_EVERY_MS = 100;

/** One run's hasher, progress and cancellation. */
export class RunContext {
  readonly hasher: Hasher;
  readonly signal: AbortSignal | undefined;
  readonly #onProgress: RunOptions['onProgress'];
  readonly #files = new Counter();
  readonly #bytes = new Counter();
  #name = '';
  #reached: number | undefined;
  #reportedAt = performance.now();
  #pausedAt = performance.now();

  constructor({ hasher = webHasher, signal, onProgress }: RunOptions = {}) {
    this.hasher = hasher;
    this.signal = signal;
    this.#onProgress = onProgress;
  }

  startInput(name: string) {
    this.#name = name;
    this.#reached = undefined;
  }

  /** Adds to the total: this much more will be passed to `advance`. */
  expect({ files = 0, bytes = 0 }: { files?: number; bytes?: number }) {
    this.#files.expect(files);
    this.#bytes.expect(bytes);
    this.#reached = undefined;
  }

  /** For an archive, which knows how far through its own bytes it is, and not how much they hold. */
  reach(fraction: number) {
    this.#files.forget();
    this.#bytes.forget();
    this.#reached = Math.min(1, fraction);
    this.advance(0, 0);
  }

  /** Throws if the run was cancelled. */
  advance(files: number, bytes: number) {
    this.signal?.throwIfAborted();
    this.#files.done += files;
    this.#bytes.done += bytes;
    if (!this.#onProgress || performance.now() - this.#reportedAt < REPORT_EVERY_MS) return;
    this.#reportedAt = performance.now();
    this.#onProgress({
      name: this.#name,
      files: this.#files.done,
      bytes: this.#bytes.done,
      totalFiles: this.#files.total,
      totalBytes: this.#bytes.total,
      fraction: this.#reached ?? this.#bytes.fraction ?? this.#files.fraction,
    });
  }

  /** Lets the event loop turn now and then: work on bytes already in memory would never hear a cancellation. */
  async yieldIfDue() {
    if (this.signal && performance.now() - this.#pausedAt > 2 * REPORT_EVERY_MS) {
      await new Promise((resume) => setTimeout(resume));
      this.#pausedAt = performance.now();
    }
    this.signal?.throwIfAborted();
  }

  /** For `catch` blocks that turn a failure to read into a finding: cancellation and refusal are not that. */
  rethrowUnlessReadFailure(error: unknown) {
    this.signal?.throwIfAborted();
    if (error instanceof Refusal) throw error;
  }
}

/** A whole tree cannot be used, for the reason in `check`. */
export class Refusal extends Error {
  readonly check: Check;

  constructor(check: Check) {
    super(check.message);
    this.check = check;
  }
}

/** For a tree, or for a loose file by its size alone: `limitPassed(1, size)`. */
export function limitPassed(files: number, bytes: number): Refusal | undefined {
  if (files <= LIMITS.treeFiles && bytes <= LIMITS.treeBytes) return undefined;
  const limit = files > LIMITS.treeFiles ? count(LIMITS.treeFiles, 'file') : byteSize(LIMITS.treeBytes);
  return new Refusal(unchecked('input.limit', `The input holds more than the limit of ${limit}.`));
}

export function refuseTreePastLimits(files: number, bytes: number) {
  const refusal = limitPassed(files, bytes);
  if (refusal) throw refusal;
}
