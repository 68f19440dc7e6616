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
  readonly #progress: Progress = { name: '', files: 0, bytes: 0 };
  #reportedAt = performance.now();
  #pausedAt = performance.now();

  constructor({ hasher = webHasher, signal, onProgress }: RunOptions = {}) {
    this.hasher = hasher;
    this.signal = signal;
    this.#onProgress = onProgress;
  }

  startInput(name: string) {
    this.#progress.name = name;
  }

  /** Throws if the run was cancelled. */
  advance(files: number, bytes: number) {
    this.signal?.throwIfAborted();
    this.#progress.files += files;
    this.#progress.bytes += bytes;
    if (!this.#onProgress || performance.now() - this.#reportedAt < REPORT_EVERY_MS) return;
    this.#reportedAt = performance.now();
    this.#onProgress({ ...this.#progress });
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

export function limitPassed(files: number, bytes: number): Refusal | undefined {
  if (files <= LIMITS.treeFiles && bytes <= LIMITS.treeBytes) return undefined;
  const limit = files > LIMITS.treeFiles ? count(LIMITS.treeFiles, 'file') : `${byteSize(LIMITS.treeBytes)} unpacked`;
  return new Refusal(unchecked('input.limit', `The tree holds more than the limit of ${limit}.`));
}

export function refuseTreePastLimits(files: number, bytes: number) {
  const refusal = limitPassed(files, bytes);
  if (refusal) throw refusal;
}
