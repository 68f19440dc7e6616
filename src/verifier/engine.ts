import { proxy, transfer, wrap, type Remote } from 'comlink';
import type { Progress } from '../lib/run-context.ts';
import type { LocalFolder } from './intake/folders.ts';
import type { Host, Item, VerifyJob } from './protocol.ts';
import workerAddress from './worker/main.ts?worker&url';
import type { Session } from './worker/session.ts';

/** Up to this size a folder's file is read here and its buffer handed over, which beats posting the `File`. */
const READ_HERE_BYTES = 2 ** 20;
/** Posting a `File` blocks for a fraction of a millisecond, so many go in several messages. */
const ITEMS_PER_MESSAGE = 100;

export interface LocalItem extends Item {
  folder?: LocalFolder;
  /** It holds what is typed in the paste box. */
  isTyped?: boolean;
}

/**
 * A worker loaded by its address takes its content security policy from response headers, which a static host may not
 * set. One made from a blob inherits the page's, and so do the modules that it imports. The import is dynamic because
 * Firefox fetches a static one past the service worker, which fails offline. Its first message says that it listens.
 */
function startWorker(): Worker {
  const address = JSON.stringify(new URL(workerAddress, location.href).href);
  const script = `import(${address}).then(() => postMessage('ready'), reportError);`;
  return new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })), { type: 'module' });
}

/** The page's handle on the worker. */
class Engine {
  readonly session: Promise<Remote<Session>>;
  readonly #sent = new Map<number, LocalItem>();
  readonly #crashed: Promise<never>;
  #run = 0;
  #onProgress: (progress: Progress) => void = () => undefined;

  constructor() {
    const worker = startWorker();
    this.#crashed = new Promise((_, reject) => {
      worker.onerror = () => reject(new Error('The verifier could not be loaded. Reload the page.'));
    });
    const ready = new Promise((resolve) => worker.addEventListener('message', resolve, { once: true }));
    const RemoteSession = wrap<typeof Session>(worker);
    this.session = Promise.race([ready.then(() => new RemoteSession(proxy(this.#host()))), this.#crashed]);
  }

  #folder(itemId: number): LocalFolder {
    const folder = this.#sent.get(itemId)?.folder;
    if (!folder) throw new Error('The folder was removed.');
    return folder;
  }

  #host(): Host {
    return {
      list: (itemId, folder) => this.#folder(itemId).list(folder),
      open: async (itemId, path) => {
        const file = await this.#folder(itemId).file(path);
        if (file.size > READ_HERE_BYTES) return file;
        const buffer = await file.arrayBuffer();
        return transfer(buffer, [buffer]);
      },
      progress: (run, progress) => {
        if (run === this.#run) this.#onProgress(progress);
      },
    };
  }

  /** Ends the run under way. Undefined if this one is itself cancelled or overtaken. */
  async verify(items: LocalItem[], job: Omit<VerifyJob, 'run' | 'itemIds'>, onProgress: (progress: Progress) => void) {
    const run = ++this.#run;
    this.#onProgress = onProgress;
    const session = await this.session;
    const fresh = items.filter((item) => !this.#sent.has(item.id));
    while (fresh.length > 0 && run === this.#run) {
      const batch = fresh.splice(0, ITEMS_PER_MESSAGE);
      for (const item of batch) this.#sent.set(item.id, item);
      await session.add(batch.map(({ folder, ...item }) => item));
    }
    if (run !== this.#run) return undefined;
    const overview = await Promise.race([
      session.verify({ ...job, run, itemIds: items.map((item) => item.id) }),
      this.#crashed,
    ]);
    return run === this.#run ? overview : undefined;
  }

  cancel() {
    this.#run++;
    void this.session.then((session) => session.cancel());
  }

  /** Frees every input but these, with its digests. */
  keepOnly(items: LocalItem[]) {
    const kept = new Set(items.map((item) => item.id));
    const gone = [...this.#sent.keys()].filter((id) => !kept.has(id));
    for (const id of gone) this.#sent.delete(id);
    if (gone.length > 0) void this.session.then((session) => session.forget(gone));
  }
}

let shared: Engine | undefined;

export const engine = () => (shared ??= new Engine());
