// An intent's events in the store, one file each. A file appears whole or not at all, so a kill leaves a true record.
import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { briefSchema } from '../../lib/contracts/agent-protocol.ts';
import { digest } from '../../lib/contracts/fields.ts';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import { EvidenceError } from '../../lib/errors.ts';
import type { LoopEvent } from '../../lib/loop/callbacks.ts';
import { StoreReader } from '../store/reader.ts';
import type { Store } from '../store/store.ts';
import type { Project } from './project.ts';

const FOLDER = 'runs';

const entry = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), at: z.string(), project: z.string(), tree: z.string(), ...shape });

const entrySchema = z.discriminatedUnion('type', [
  entry('launched', { role: z.enum(['implement', 'helper']), round: z.int(), contextId: z.string() }),
  entry('implemented', { files: digest.nullable() }),
  entry('advised', { advice: z.string() }),
  entry('planned', { proposal: z.string() }),
  entry('stopped', { reason: z.string(), outsideScope: z.array(z.string()) }),
  entry('judged', {
    verdict: digest,
    decidedBy: z.enum(['validator', 'runtime', 'nobody']),
    files: digest,
    conditions: z.string(),
    checks: briefSchema.shape.checks,
    round: z.int().optional(),
  }),
  // What the commands note for themselves and for `status`. The loop is not told of these.
  entry('opened', {
    command: z.enum(['run', 'validate']),
    intentFile: z.string().optional(),
    target: z.string().optional(),
    baseManifest: digest.optional(),
    repairRounds: z.int(),
  }),
  entry('bundled', { verdict: digest, file: z.string() }),
]);

type Entry = z.infer<typeof entrySchema>;
type NoteType = 'opened' | 'bundled';
export type Note<Type extends NoteType> = Extract<Entry, { type: Type }>;

/** The digests of the intents that the store has events for. */
export function intentsIn(storeFolder: string): string[] {
  return new StoreReader(storeFolder).list(FOLDER).flatMap(({ name }) => (DIGEST.test(name) ? name : []));
}

export class Journal {
  readonly #project: Project;
  readonly #folder: string;
  readonly #reader: StoreReader;
  readonly #entries: Entry[];

  constructor(project: Project, storeFolder: string, intentDigest: string) {
    this.#project = project;
    this.#folder = `${FOLDER}/${intentDigest}`;
    this.#reader = new StoreReader(storeFolder);
    const names = this.#reader.list(this.#folder).flatMap(({ name }) => (/^\d+-\w+\.json$/.test(name) ? name : []));
    this.#entries = names.sort().map((name) => {
      const path = `${this.#folder}/${name}`;
      const { data } = entrySchema.safeParse(parseJson(this.#reader.read(path) ?? new Uint8Array()).value);
      if (data) return data;
      // Passing over it could renew an allowance, or forget a FAIL.
      throw new EvidenceError(
        'store.incomplete',
        `The record ${JSON.stringify(`${storeFolder}/${path}`)} is damaged.`,
        {
          hint: 'Restore it from a backup, or remove it to have that one step forgotten.',
        },
      );
    });
  }

  /** What the commands noted, in this working tree or in any. */
  notes<Type extends NoteType>(type: Type, where: 'here' | 'anywhere' = 'here'): Note<Type>[] {
    const isWanted = ({ tree }: Entry) => where === 'anywhere' || tree === this.#project.treeId;
    return this.#entries.filter((each): each is Note<Type> => each.type === type && isWanted(each));
  }

  /** The loop's history. A verdict that the store no longer holds intact is left out, and `warn` is told. */
  async events(warn: (message: string) => void): Promise<LoopEvent[]> {
    const events: LoopEvent[] = [];
    for (const each of this.#entries) {
      if (each.type === 'opened' || each.type === 'bundled') continue;
      const isHere = each.tree === this.#project.treeId;
      const elsewhere = isHere ? undefined : each.project === this.#project.id ? 'tree' : 'project';
      if (each.type !== 'judged') {
        events.push({ ...each, elsewhere });
        continue;
      }
      const reading = await this.#reader.readIntact('verdict', each.verdict);
      if (reading?.kind === 'verdict' && reading.verdict) events.push({ ...each, elsewhere, verdict: reading.verdict });
      else warn(`The store no longer holds the verdict ${each.verdict} intact, so it is not counted.`);
    }
    return events;
  }

  async add(store: Store, event: LoopEvent | Partial<Note<NoteType>>): Promise<void> {
    const stamp = { at: new Date().toISOString(), project: this.#project.id, tree: this.#project.treeId };
    const fields = { ...event, ...stamp, ...(event.type === 'judged' && { verdict: event.verdict.artifact_digest }) };
    const added = entrySchema.parse(JSON.parse(JSON.stringify(fields)));
    // Another working tree may be adding events too.
    const name = `${String(this.#reader.list(this.#folder).length).padStart(6, '0')}-${randomBytes(4).toString('hex')}`;
    await store.put({ path: `${this.#folder}/${name}.json`, content: storedBytes(added) });
    this.#entries.push(added);
  }
}
