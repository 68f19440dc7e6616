// Launches the author and the validator of a page. Each gets a new folder, so that only the draft passes between them.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import type { AgentLaunch } from '../../lib/loop/callbacks.ts';
import type { Recurrence } from '../../lib/runtime/memory/recurring.ts';
import type { Agents } from '../agents/agents.ts';
import type { CommandContext } from '../project/context.ts';
import { StoreReader } from '../store/reader.ts';
import { storedVerdict } from './mine.ts';

/** The digests in a page's text, which may be those of verdicts. */
const digestsIn = (page?: Uint8Array) => new TextDecoder().decode(page).match(/\b[0-9a-f]{64}\b/g) ?? [];

export class PageAgent {
  /** Where this agent finds the draft. */
  readonly draft: string;
  readonly #verdicts: string;
  readonly #store: StoreReader;
  readonly #agents: Agents;

  constructor({ scratch, store }: CommandContext, agents: Agents, pageName: string) {
    const folder = mkdtempSync(join(scratch, 'page-'));
    this.draft = join(folder, pageName);
    this.#verdicts = join(folder, 'verdicts');
    this.#store = new StoreReader(store.root);
    this.#agents = agents;
  }

  async launch(launch: AgentLaunch, page: Uint8Array | undefined, given: { recurring: Recurrence[]; topic?: string }) {
    if (page) writeFileSync(this.draft, page);
    mkdirSync(this.#verdicts, { recursive: true });
    const mined = given.recurring.flatMap(({ intents }) => intents.flatMap(({ verdicts }) => verdicts));
    for (const digest of new Set([...mined, ...digestsIn(page)])) {
      const verdict = await storedVerdict(this.#store, digest);
      if (verdict) writeFileSync(join(this.#verdicts, `${digest}.json`), storedBytes(verdict));
    }
    const brief = { ...launch.brief, curation: { ...given, draft: this.draft, verdicts: this.#verdicts } };
    return this.#agents.launch(
      { ...launch, brief },
      { presetFolder: dirname(this.draft), env: { AO_DRAFT: this.draft } },
    );
  }
}
