import { groupBy } from '../../collections.ts';
import { BUFFER_BYTES } from '../../limits.ts';
import { errorMessage } from '../../wording.ts';
import { Refusal, type RunContext } from '../../run-context.ts';
import type { FileInput, FileHash, Unreadable } from '../input.ts';
import { hashContent, streamedContent, type Content, type Tree } from '../tree.ts';
import { Catalogue, type Stored } from './catalogue.ts';
import { unsupported, type Member } from './member.ts';
import { otherFormatNamed } from './formats.ts';
import { memberBytes, onlyArchiveIn, type InnerArchive } from './inner.ts';
import { membersOf } from './open.ts';

/** What the first pass should do besides checking the archive. A wrong guess costs another pass and nothing else. */
export interface FirstPassPlan {
  /** `mayBeWrapped`: every file so far is inside one folder. */
  hash(path: string, mayBeWrapped: boolean): boolean;
  keep(path: string): boolean;
}

const KEPT_BYTES = 64 * 2 ** 20;
const HASHES_UNDER_WAY = 1024;

/** Hashes members without waiting for each digest, so that reading and hashing overlap within bounded memory. */
class Hashing {
  readonly #context: RunContext;
  #underWay: Promise<unknown>[] = [];
  #bytes = 0;

  constructor(context: RunContext) {
    this.#context = context;
  }

  async add(stored: Stored, content: Content) {
    const { size, executable } = stored;
    if (size > BUFFER_BYTES) {
      stored.fileHash = { ...(await hashContent(content, this.#context)), executable };
      return;
    }
    const bytes = await content.read();
    const firstByte = bytes[0];
    this.#underWay.push(
      this.#context.hasher.digest(bytes).then((digest) => (stored.fileHash = { digest, size, firstByte, executable })),
    );
    this.#context.advance(1, size);
    if ((this.#bytes += size) > BUFFER_BYTES || this.#underWay.length >= HASHES_UNDER_WAY) await this.finish();
  }

  async finish() {
    await Promise.all(this.#underWay);
    this.#underWay = [];
    this.#bytes = 0;
    await this.#context.yieldIfDue();
  }
}

const keptContent = ({ kept, size }: Stored) => kept && streamedContent(size, () => [kept]);

export class ArchiveTree implements Tree {
  readonly input: FileInput;
  readonly missingMetadata = [];
  tops = [''];
  #catalogue = new Catalogue();
  #whole = false;
  #inner: InnerArchive | undefined;

  constructor(input: FileInput) {
    this.input = input;
  }

  get files(): number {
    return this.#catalogue.files;
  }

  /** Reads the archive to its end, once. Throws a `Refusal` if it is damaged. The tree is of no use before this. */
  async open(plan: FirstPassPlan, context: RunContext) {
    if (this.#whole) return;
    try {
      await this.#firstPass(plan, context);
    } catch (error) {
      // Some formats have no mark at their start, so only the name tells them from a damaged tar.
      const format = otherFormatNamed(this.input.name);
      const isDamage = error instanceof Refusal && error.check.status === 'failed';
      throw format && isDamage && this.#catalogue.size === 0 ? unsupported(`is packed with ${format}`) : error;
    }
  }

  /** The one archive that this holds, as a CI artifact does. It is the same input on each call. */
  onlyArchive(): InnerArchive | undefined {
    return this.#whole ? (this.#inner ??= onlyArchiveIn(this.input, this.#catalogue)) : undefined;
  }

  async #firstPass(plan: FirstPassPlan, context: RunContext) {
    context.startInput(this.input.name);
    // What a cancelled attempt had hashed still counts.
    const earlier = this.#catalogue;
    const catalogue = (this.#catalogue = new Catalogue());
    const hashing = new Hashing(context);
    let room = KEPT_BYTES;
    for await (const member of await membersOf(this.input.bytes, context, true)) {
      const entered = catalogue.enter(member);
      if (!entered || entered.stored.kind === 'other') continue;
      const { path, stored } = entered;
      stored.fileHash = earlier.get(path)?.fileHash;
      if (stored.size <= room && plan.keep(path)) {
        room -= stored.size;
        // Without a copy, each small file would hold on to the whole chunk that it came in.
        stored.kept = (await member.read()).slice();
        context.advance(1, stored.size);
      } else if (member.hashLater) {
        member.hashLater((hash) => (stored.fileHash = { ...hash, executable: stored.executable }));
      } else if (!stored.fileHash && plan.hash(path, catalogue.wrapper() !== undefined)) {
        await hashing.add(stored, member);
      } else {
        context.advance(1, 0);
      }
    }
    await hashing.finish();
    const wrapper = catalogue.wrapper();
    this.tops = wrapper ? ['', wrapper] : [''];
    this.#whole = true;
  }

  list(folder: string) {
    return Promise.resolve(this.#catalogue.list(folder));
  }

  bytesAt(path: string) {
    const stored = this.#catalogue.get(path);
    return stored
      ? Promise.resolve(memberBytes(this.input.bytes, stored))
      : Promise.reject(new Error('There is no such file.'));
  }

  async hashFiles(paths: readonly string[], context: RunContext) {
    const hashing = new Hashing(context);
    const fresh = paths.flatMap((path) => this.#catalogue.get(path) ?? []).filter((stored) => !stored.fileHash);
    const failure = await this.#visit(fresh, context, (stored, content) => hashing.add(stored, content));
    await hashing.finish();
    return new Map<string, FileHash | Unreadable>(
      paths.map((path) => [path, this.#catalogue.get(path)?.fileHash ?? failure]),
    );
  }

  async read(paths: readonly string[], context: RunContext, use: (path: string, content: Content) => Promise<void>) {
    const failures = new Map<string, Unreadable>();
    // Hard links share one member, which a pass can hand over only once.
    for (let left = [...paths]; left.length > 0;) {
      const sharing = groupBy(left, (path) => this.#catalogue.get(path));
      const undone = new Set(Array.from(sharing.values(), (group) => group.pop() ?? ''));
      const pathOf = new Map(Array.from(undone, (path) => [this.#catalogue.get(path), path]));
      const wanted = [...sharing.keys()].filter((stored) => stored !== undefined);
      const failure = await this.#visit(wanted, context, async (stored, content) => {
        const others = sharing.get(stored) ?? [];
        const bytes = others.length > 0 && stored.size <= BUFFER_BYTES ? await content.read() : undefined;
        for (const path of [pathOf.get(stored) ?? '', ...(bytes ? others.splice(0) : [])]) {
          await use(path, bytes ? streamedContent(stored.size, () => [bytes]) : content);
          undone.delete(path);
        }
      });
      for (const path of undone) failures.set(path, failure);
      left = [...sharing.values()].flat();
    }
    return failures;
  }

  /** Visits each of the members in at most one pass. Returns the reason for any that it did not reach. */
  async #visit(
    members: Stored[],
    context: RunContext,
    use: (stored: Stored, content: Content) => Promise<void>,
  ): Promise<Unreadable> {
    const waiting = new Map<number, Stored>();
    for (const stored of new Set(members)) {
      const content = keptContent(stored);
      if (content) await use(stored, content);
      else waiting.set(stored.position, stored);
      await context.yieldIfDue();
    }
    try {
      if (waiting.size > 0) await this.#pass(waiting, context, use);
      return { unreadable: 'The archive changed while it was being read.' };
    } catch (error) {
      context.signal?.throwIfAborted();
      return { unreadable: errorMessage(error) };
    }
  }

  async #pass(
    waiting: Map<number, Stored>,
    context: RunContext,
    use: (stored: Stored, member: Member) => Promise<void>,
  ) {
    context.startInput(this.input.name);
    let position = 0;
    for await (const member of await membersOf(this.input.bytes, context, false)) {
      const stored = waiting.get(position++);
      if (!stored) continue;
      if (stored.name === member.name && stored.size === member.size) await use(stored, member);
      await context.yieldIfDue();
      waiting.delete(stored.position);
      if (waiting.size === 0) return;
    }
  }
}
