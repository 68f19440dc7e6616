import { groupBy } from '../../collections.ts';
import { BUFFER_BYTES } from '../../limits.ts';
import { errorMessage } from '../../wording.ts';
import type { Work } from '../../work.ts';
import type { FileInput, Measure, Unreadable } from '../input.ts';
import { measureContent, streamedContent, type Content, type Tree } from '../tree.ts';
import { Catalogue, type Stored } from './catalogue.ts';
import type { Member } from './member.ts';
import { membersOf } from './open.ts';

/** What the first pass should do besides checking the archive. A wrong guess costs another pass and nothing else. */
export interface Forecast {
  /** `mayBeWrapped`: every file so far is inside one folder. */
  hash(path: string, mayBeWrapped: boolean): boolean;
  keep(path: string): boolean;
}

const KEPT_BYTES = 64 * 2 ** 20;
const HASHES_UNDER_WAY = 1024;

/** Hashes members without waiting for each digest, so that reading and hashing overlap within bounded memory. */
class Hashing {
  readonly #work: Work;
  #underWay: Promise<unknown>[] = [];
  #bytes = 0;

  constructor(work: Work) {
    this.#work = work;
  }

  async add(stored: Stored, content: Content) {
    const { size, executable } = stored;
    if (size > BUFFER_BYTES) {
      stored.measure = { ...(await measureContent(content, this.#work)), executable };
      return;
    }
    const bytes = await content.read();
    const firstByte = bytes[0];
    this.#underWay.push(
      this.#work.hasher.digest(bytes).then((digest) => (stored.measure = { digest, size, firstByte, executable })),
    );
    this.#work.advance(1, size);
    if ((this.#bytes += size) > BUFFER_BYTES || this.#underWay.length >= HASHES_UNDER_WAY) await this.finish();
  }

  async finish() {
    await Promise.all(this.#underWay);
    this.#underWay = [];
    this.#bytes = 0;
    await this.#work.breathe();
  }
}

const keptContent = ({ kept, size }: Stored) => kept && streamedContent(size, () => [kept]);

export class ArchiveTree implements Tree {
  readonly input: FileInput;
  readonly blind = [];
  tops = [''];
  #catalogue = new Catalogue();
  #whole = false;

  constructor(input: FileInput) {
    this.input = input;
  }

  get files(): number {
    return this.#catalogue.files;
  }

  /** Reads the archive to its end, once. Throws a `Refusal` if it is damaged. The tree is of no use before this. */
  async open(forecast: Forecast, work: Work) {
    if (this.#whole) return;
    work.turnTo(this.input.name);
    // What a cancelled attempt had hashed still counts.
    const earlier = this.#catalogue;
    const catalogue = (this.#catalogue = new Catalogue());
    const hashing = new Hashing(work);
    let room = KEPT_BYTES;
    for await (const member of await membersOf(this.input.bytes, work, true)) {
      const entered = catalogue.enter(member);
      if (!entered || entered.stored.kind === 'other') continue;
      const { path, stored } = entered;
      stored.measure = earlier.get(path)?.measure;
      if (stored.size <= room && forecast.keep(path)) {
        room -= stored.size;
        // A copy, or each small file would hold on to the whole chunk that it came in.
        stored.kept = (await member.read()).slice();
        work.advance(1, stored.size);
      } else if (!stored.measure && forecast.hash(path, catalogue.wrapper() !== undefined)) {
        await hashing.add(stored, member);
      } else {
        work.advance(1, 0);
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

  async measure(paths: readonly string[], work: Work) {
    const hashing = new Hashing(work);
    const fresh = paths.flatMap((path) => this.#catalogue.get(path) ?? []).filter((stored) => !stored.measure);
    const failure = await this.#visit(fresh, work, (stored, content) => hashing.add(stored, content));
    await hashing.finish();
    return new Map<string, Measure | Unreadable>(
      paths.map((path) => [path, this.#catalogue.get(path)?.measure ?? failure]),
    );
  }

  async read(paths: readonly string[], work: Work, use: (path: string, content: Content) => Promise<void>) {
    const failures = new Map<string, Unreadable>();
    // Hard links share one member, which a pass can hand over only once.
    for (let left = [...paths]; left.length > 0;) {
      const sharing = groupBy(left, (path) => this.#catalogue.get(path));
      const undone = new Set(Array.from(sharing.values(), (group) => group.pop() ?? ''));
      const pathOf = new Map(Array.from(undone, (path) => [this.#catalogue.get(path), path]));
      const wanted = [...sharing.keys()].filter((stored) => stored !== undefined);
      const failure = await this.#visit(wanted, work, async (stored, content) => {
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
    work: Work,
    use: (stored: Stored, content: Content) => Promise<void>,
  ): Promise<Unreadable> {
    const waiting = new Map<number, Stored>();
    for (const stored of new Set(members)) {
      const content = keptContent(stored);
      if (content) await use(stored, content);
      else waiting.set(stored.position, stored);
      await work.breathe();
    }
    try {
      if (waiting.size > 0) await this.#pass(waiting, work, use);
      return { unreadable: 'The archive changed while it was being read.' };
    } catch (error) {
      work.signal?.throwIfAborted();
      return { unreadable: errorMessage(error) };
    }
  }

  async #pass(waiting: Map<number, Stored>, work: Work, use: (stored: Stored, member: Member) => Promise<void>) {
    work.turnTo(this.input.name);
    let position = 0;
    for await (const member of await membersOf(this.input.bytes, work, false)) {
      const stored = waiting.get(position++);
      if (!stored) continue;
      if (stored.name === member.name && stored.size === member.size) await use(stored, member);
      await work.breathe();
      waiting.delete(stored.position);
      if (waiting.size === 0) return;
    }
  }
}
