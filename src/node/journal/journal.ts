// An intent's events in the store, one file each: the loop's own, and the notes that the commands keep for themselves.
// A file appears whole or not at all, so a kill leaves a true record.
import * as z from 'zod';
import { digest } from '../../lib/contracts/fields.ts';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import { EvidenceError, hasCode, incompleteStore } from '../../lib/errors.ts';
import { eventOf, storedEventSchema, type LoopEvent } from '../../lib/loop/events.ts';
import type { Warn } from '../observer.ts';
import type { Project } from '../project/project.ts';
import { StoreReader } from '../store/reader.ts';
import type { Store } from '../store/store.ts';

const noteSchema = z.discriminatedUnion('type', [
  eventOf('opened', {
    command: z.enum(['run', 'validate']),
    intentFile: z.string().optional(),
    target: z.string().optional(),
    /** It is empty where no branch was checked out. */
    branch: z.string().optional(),
    baseManifest: digest.optional(),
    repairRounds: z.int(),
  }),
  eventOf('bundled', { verdict: digest, file: z.string() }),
  /** The intent's file was given another text while an implementer ran, and the two share one allowance. */
  eventOf('shares', { intent: digest, isThisTheEdit: z.boolean() }),
]);

const stampSchema = z.object({ at: z.string(), project: z.string(), tree: z.string() });

type Note = z.infer<typeof noteSchema>;
type Entry = (Note | z.infer<typeof storedEventSchema>) & z.infer<typeof stampSchema>;
export type NoteOf<Type extends Note['type']> = Extract<Entry, { type: Type }>;

const NOTE_TYPES = new Set<unknown>(noteSchema.options.map(({ shape }) => shape.type.value));

const isNote = (entry: Entry): entry is NoteOf<Note['type']> => NOTE_TYPES.has(entry.type);

const bodySchema = z.discriminatedUnion('type', [storedEventSchema, noteSchema]);

/** Undefined unless the value is an entry. */
function readEntry(value: unknown): Entry | undefined {
  const [body, stamp] = [bodySchema.safeParse(value).data, stampSchema.safeParse(value).data];
  return body && stamp && { ...body, ...stamp };
}

const FOLDER = 'runs';

/** The digests of the intents that the store has events for. */
export function intentsIn(storeFolder: string): string[] {
  return new StoreReader(storeFolder).list(FOLDER).flatMap(({ name }) => (DIGEST.test(name) ? name : []));
}

/** Passing over a record could renew an allowance, or forget a FAIL. */
function damagedRecord(file: string): EvidenceError {
  const hint = 'Restore it from a backup, or remove it to have what it recorded forgotten.';
  return incompleteStore(`The record ${JSON.stringify(file)} is damaged.`, hint);
}

/** A list that `writeRecord` kept. It is empty where there are no bytes. */
export function listIn<Item>(bytes: Uint8Array | undefined, schema: z.ZodType<Item>, file: string): Item[] {
  const items = bytes ? schema.array().safeParse(parseJson(bytes).value).data : [];
  if (!items) throw damagedRecord(file);
  return items;
}

const isLaunch = (entry: Entry) => entry.type === 'launched' || entry.type === 'released';

export class Journal {
  readonly intentDigest: string;
  readonly #project: Project;
  readonly #storeFolder: string;
  readonly #reader: StoreReader;
  /** By file name, in order. */
  readonly #entries = new Map<string, Entry>();
  /** What other processes added, and `takeNewLaunches` has not yet given. */
  #unseen: Entry[] = [];

  constructor(project: Project, storeFolder: string, intentDigest: string) {
    this.intentDigest = intentDigest;
    this.#project = project;
    this.#storeFolder = storeFolder;
    this.#reader = new StoreReader(storeFolder);
    this.#readNew();
  }

  #pathOf = (name: string) => `${FOLDER}/${this.intentDigest}/${name}`;

  #readNew(): Entry[] {
    const names = this.#reader.list(`${FOLDER}/${this.intentDigest}`).map(({ name }) => name);
    const unread = names.filter((name) => /^\d+-\w+\.json$/.test(name) && !this.#entries.has(name));
    return unread.sort().map((name) => {
      const entry = readEntry(parseJson(this.#reader.read(this.#pathOf(name)) ?? new Uint8Array()).value);
      if (!entry) throw damagedRecord(`${this.#storeFolder}/${this.#pathOf(name)}`);
      this.#entries.set(name, entry);
      return entry;
    });
  }

  #placeOf({ tree, project }: Entry): LoopEvent['elsewhere'] {
    if (tree === this.#project.treeId) return undefined;
    return project === this.#project.id ? 'tree' : 'project';
  }

  /** What the commands noted: in this working tree, or in any of the project's. */
  notes<Type extends Note['type']>(type: Type, where: 'here' | 'project' = 'here'): NoteOf<Type>[] {
    const { treeId, id } = this.#project;
    const isWanted = ({ tree, project }: Entry) => tree === treeId || (where === 'project' && project === id);
    return [...this.#entries.values()].filter((each): each is NoteOf<Type> => each.type === type && isWanted(each));
  }

  /** Where a verdict was made, and the note of the command that made it. Undefined if this journal lacks it. */
  originOf(verdict: string): { isOfProject: boolean; opened?: NoteOf<'opened'> } | undefined {
    const entries = [...this.#entries.values()];
    const at = entries.findIndex((each) => each.type === 'judged' && each.verdict === verdict);
    const judged = entries[at];
    if (!judged) return undefined;
    const isOpening = (each: Entry): each is NoteOf<'opened'> => each.type === 'opened' && each.tree === judged.tree;
    return { isOfProject: this.#placeOf(judged) !== 'project', opened: entries.slice(0, at).findLast(isOpening) };
  }

  /** This journal, and those of the other texts that share its allowance. */
  withSharers(): Journal[] {
    const journals = new Map<string, Journal>([[this.intentDigest, this]]);
    for (const journal of journals.values()) {
      for (const { intent } of journal.notes('shares', 'project')) {
        if (!journals.has(intent)) journals.set(intent, new Journal(this.#project, this.#storeFolder, intent));
      }
    }
    return [...journals.values()];
  }

  #launchesAmong(entries: Iterable<Entry>): LoopEvent[] {
    return [...entries].filter(isLaunch).map((entry) => ({ ...entry, elsewhere: this.#placeOf(entry) ?? 'tree' }));
  }

  /** The loop's history. A verdict that the store no longer holds intact is left out, and `warn` is told. */
  async events(warn: Warn): Promise<LoopEvent[]> {
    const sharers = this.withSharers().slice(1);
    const events = sharers.flatMap((journal) => this.#launchesAmong(journal.#entries.values()));
    for (const entry of this.#entries.values()) {
      if (isNote(entry)) continue;
      const elsewhere = this.#placeOf(entry);
      if (entry.type !== 'judged') {
        events.push({ ...entry, elsewhere });
        continue;
      }
      const verdict = await this.#reader.readVerdict(entry.verdict);
      if (verdict) events.push({ ...entry, elsewhere, verdict });
      else warn(`The store no longer holds the verdict ${entry.verdict} intact, so it is not counted.`);
    }
    this.#unseen = [];
    return events;
  }

  /** The launches that other working trees have recorded since `events`, up to this journal's last entry. */
  takeNewLaunches(): LoopEvent[] {
    return this.#launchesAmong(this.#unseen.splice(0));
  }

  /** The next number can be taken only once, so every earlier entry is known by the time that this one is written. */
  async add(store: Store, event: LoopEvent | Note) {
    const stamp = { at: new Date().toISOString(), project: this.#project.id, tree: this.#project.treeId };
    const body = event.type === 'judged' ? { ...event, verdict: event.verdict.artifact_digest } : event;
    // The round trip drops undefined fields, which have no canonical form.
    const entry = JSON.parse(JSON.stringify({ ...body, ...stamp })) as Entry;
    for (;;) {
      this.#unseen.push(...this.#readNew());
      const last = Math.max(-1, ...Array.from(this.#entries.keys(), (name) => parseInt(name, 10)));
      const name = `${String(last + 1).padStart(6, '0')}-0.json`;
      try {
        await store.put({ path: this.#pathOf(name), content: storedBytes(entry) });
        this.#entries.set(name, entry);
        return;
      } catch (error) {
        if (!hasCode(error, 'file.conflict')) throw error;
      }
    }
  }
}
