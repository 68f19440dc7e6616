// Reads objects through one long-lived `git cat-file --batch`. Their bytes are as stored: no filter is run.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { collect, type ByteArray } from '../../lib/encoding/bytes.ts';
import type { Bytes } from '../../lib/sources/input.ts';
import { gitFailure, startGit, type GitPlace } from './command.ts';

/** A larger object is passed over here, and streamed by a process of its own whenever it is read. */
const MOST_KEPT_BYTES = 2 ** 24;

interface Request {
  id: string;
  resolve(content: Bytes): void;
  reject(error: Error): void;
}

async function* streamObject(place: GitPlace, type: string, id: string, size: number, start: number) {
  const child = startGit(place, ['cat-file', type, id]);
  child.on('error', () => child.stdout.destroy());
  child.stderr.resume();
  let position = 0;
  try {
    for await (const chunk of child.stdout as AsyncIterable<Buffer<ArrayBuffer>>) {
      if (position + chunk.length > start) yield chunk.subarray(Math.max(0, start - position));
      position += chunk.length;
    }
  } finally {
    child.kill();
  }
  if (position !== size) throw gitFailure(['cat-file'], `the object ${id} could not be read whole.`);
}

export class ObjectReader {
  readonly #place: GitPlace;
  readonly #waiting: Request[] = [];
  #child: ChildProcessWithoutNullStreams | undefined;
  #header = '';
  /** The object that is arriving. `received` counts the newline after it too. */
  #body: { type: string; size: number; received: number; kept?: ByteArray } | undefined;

  constructor(place: GitPlace) {
    this.#place = place;
  }

  /** `id` is a full object id. */
  open(id: string): Promise<Bytes> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ id, resolve, reject });
      const { stdin } = (this.#child ??= this.#start());
      // The requests of one turn go in one write.
      if (!stdin.writableCorked) {
        stdin.cork();
        setImmediate(() => stdin.uncork());
      }
      stdin.write(`${id}\n`);
    });
  }

  async read(id: string): Promise<ByteArray> {
    return (await this.open(id)).read();
  }

  async text(id: string): Promise<string> {
    return Buffer.from(await this.read(id)).toString();
  }

  /** Ends the process. A later read starts another. */
  async close() {
    const child = this.#child;
    if (child) await new Promise((closed) => child.on('close', closed).stdin.end());
  }

  #start() {
    const child = startGit(this.#place, ['cat-file', '--batch']);
    let stderr = '';
    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    child.on('error', (error) => (stderr += error.message));
    return child.on('close', () => {
      [this.#child, this.#body, this.#header] = [undefined, undefined, ''];
      for (const request of this.#waiting.splice(0)) request.reject(gitFailure(['cat-file'], stderr));
    });
  }

  #receive(chunk: Buffer) {
    for (let rest = chunk; rest.length > 0;) rest = rest.subarray(this.#takeBody(rest) ?? this.#takeHeader(rest));
  }

  #takeHeader(bytes: Buffer): number {
    const taken = bytes.indexOf(0x0a) + 1 || bytes.length;
    this.#header += bytes.toString('latin1', 0, taken);
    if (!this.#header.endsWith('\n')) return taken;
    const [id = '', type = '', length] = this.#header.trim().split(' ');
    const size = Number(length);
    this.#header = '';
    if (length)
      this.#body = { type, size, received: 0, kept: size > MOST_KEPT_BYTES ? undefined : new Uint8Array(size) };
    else this.#waiting.shift()?.reject(gitFailure(['cat-file'], `the repository lacks the object ${id}.`));
    return taken;
  }

  #takeBody(bytes: Buffer): number | undefined {
    if (!this.#body) return undefined;
    const { type, size, received, kept } = this.#body;
    const taken = Math.min(bytes.length, size + 1 - received);
    kept?.set(bytes.subarray(0, Math.min(taken, size - received)), received);
    if ((this.#body.received += taken) <= size) return taken;
    this.#body = undefined;
    const request = this.#waiting.shift();
    const place = this.#place;
    async function* stream(start = 0) {
      yield* kept ? [kept.subarray(start)] : streamObject(place, type, request?.id ?? '', size, start);
    }
    request?.resolve({ size, stream, read: async () => kept ?? collect(stream()) });
    return taken;
  }
}
