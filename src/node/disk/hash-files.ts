// Shares hashing between this thread and workers, which start only once there proves to be enough of it.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { attempt } from '../../lib/errors.ts';
import type { FileHash, HashContext, Unreadable } from '../../lib/sources/input.ts';
import { COUNTER, lengthOf, workOn, type Job, type Hashed, type Task } from './hash-job.ts';

const MOST_THREADS = 8;
/** A worker takes some 30 ms to start, which is about what one thread needs for this much. */
const WORTH_SHARING = { files: 1000, bytes: 32 * 2 ** 20 };
const TURN_EVERY_MS = 50;

type Reporting = Pick<HashContext, 'advance'> & Partial<Pick<HashContext, 'admit'>>;

/** Set by the command's build, since the command may be one file with nothing beside it. */
declare const HASH_WORKER_CODE: string | undefined;

let workers: Set<Worker> | undefined;

/** A thread reserves hundreds of megabytes of addresses. Where `ulimit -v` denies them, the process dies at once. */
const isAddressSpaceLimited = () =>
  attempt(() => /^Max address space +\d/m.test(readFileSync('/proc/self/limits', 'utf8')));

function startWorker(): Worker {
  if (typeof HASH_WORKER_CODE === 'string') return new Worker(HASH_WORKER_CODE, { eval: true, execArgv: [] });
  return new Worker(new URL(`hash-worker${extname(import.meta.url)}`, import.meta.url), { execArgv: [] });
}

function startWorkers(): Set<Worker> {
  const threads = isAddressSpaceLimited() ? 1 : Math.min(availableParallelism(), MOST_THREADS);
  const started = new Set<Worker>();
  while (started.size < threads - 1) {
    const worker = startWorker();
    // One that cannot start takes no path, so the other threads do its share.
    worker.on('error', () => started.delete(worker)).unref();
    started.add(worker);
  }
  return started;
}

/** Starts the workers ahead of need, if this many files are likely to be hashed. */
export function expectFiles(files: number) {
  if (files >= WORTH_SHARING.files) workers ??= startWorkers();
}

/** The workers' part in one job. */
class Share {
  readonly #ports: MessagePort[];
  #open: number;
  #wake: (() => void) | undefined;

  constructor(job: Job, results: Hashed[]) {
    this.#ports = Array.from((workers ??= startWorkers()), (worker) => {
      const { port1: port, port2: reply } = new MessageChannel();
      worker.postMessage({ job, reply }, [reply]);
      port.on('message', (hashed: Hashed[]) => hashed.forEach((each) => results.push(each)));
      return port.on('close', () => (this.#open--, this.#wake?.()));
    });
    this.#open = this.#ports.length;
  }

  get isOver() {
    return this.#open === 0;
  }

  /** Until a worker is done, or it is time to report progress. */
  async wait() {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((wake) => (timer = setTimeout((this.#wake = wake), TURN_EVERY_MS)));
    clearTimeout(timer);
  }

  close() {
    for (const port of this.#ports) port.close();
  }
}

/** Passes on what all threads have done since the last call, and returns the bytes opened so far. */
function reporter({ counters }: Job, hashing: Reporting): () => number {
  const read = (counter: number) => Number(Atomics.load(counters, counter));
  let told = { files: 0, opened: 0, read: 0 };
  return () => {
    const now = { files: read(COUNTER.files), opened: read(COUNTER.bytesOpened), read: read(COUNTER.bytesRead) };
    hashing.admit?.(now.opened - told.opened);
    hashing.advance(now.files - told.files, now.read - told.read);
    told = now;
    return now.opened;
  };
}

export async function hashAll(task: Task, hashing: Reporting): Promise<(FileHash | Unreadable)[]> {
  const memory = new SharedArrayBuffer(Object.keys(COUNTER).length * BigInt64Array.BYTES_PER_ELEMENT);
  const job = { task, counters: new BigInt64Array(memory) };
  const length = lengthOf(task);
  const results: Hashed[] = [];
  const report = reporter(job, hashing);
  const work = workOn(job, results);
  let share = length >= WORTH_SHARING.files ? new Share(job, results) : undefined;
  try {
    for (let turnedAt = performance.now(); !work.next().done;) {
      const isHeavy = report() >= WORTH_SHARING.bytes;
      if (isHeavy && Atomics.load(job.counters, COUNTER.taken) < length) share ??= new Share(job, results);
      if (performance.now() - turnedAt < TURN_EVERY_MS) continue;
      await setImmediate();
      turnedAt = performance.now();
    }
    for (report(); results.length < length && share && !share.isOver; report()) await share.wait();
  } finally {
    Atomics.store(job.counters, COUNTER.stopped, 1n);
    work.return();
    share?.close();
  }
  const ordered = new Array<FileHash | Unreadable>(length).fill({
    unreadable: 'the thread that was reading it ended.',
  });
  for (const [index, result] of results) ordered[index] = result;
  return ordered;
}
