// Launches the author and the validator of a page. Each gets a new folder, so that only the draft passes between them.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Role } from '../../lib/contracts/settings-schema.ts';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import type { AgentLaunch } from '../../lib/loop/callbacks.ts';
import type { Recurrence } from '../../lib/runtime/memory/recurring.ts';
import { StoreReader } from '../store/reader.ts';
import { Programs, type ProgramContext } from '../workflow/programs.ts';
import { storedVerdict } from './mine.ts';

type PageRole = Extract<Role, 'implement' | 'validate'>;

/** The digests in a page's text, which may be those of verdicts. */
const digestsIn = (page?: Uint8Array) => new TextDecoder().decode(page).match(/\b[0-9a-f]{64}\b/g) ?? [];

export class PageAgent {
  /** Where this agent finds the draft. */
  readonly draft: string;
  readonly #verdicts: string;
  readonly #store: StoreReader;
  readonly #programs: Programs;

  private constructor(role: PageRole, pageName: string, context: ProgramContext) {
    const { project, rules, scratch, store } = context;
    const folder = mkdtempSync(join(scratch, 'page-'));
    this.draft = join(folder, pageName);
    this.#verdicts = join(folder, 'verdicts');
    this.#store = new StoreReader(store.root);
    // A preset can reach only the folder that it is started for. Any other command may name files from the project's top.
    const top = typeof rules.settings.agents[role] === 'string' ? folder : project.top;
    const env = { ...project.env, AO_DRAFT: this.draft };
    const settings = { ...rules.settings, checks: [] };
    this.#programs = new Programs({ ...context, project: { ...project, top, env }, rules: { ...rules, settings } });
  }

  /** Throws unless the settings name a program for the role, and it can be found. */
  static async of(role: PageRole, pageName: string, context: ProgramContext): Promise<PageAgent> {
    const agent = new PageAgent(role, pageName, context);
    await agent.#programs.prepare([role]);
    return agent;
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
    return this.#programs.launch({ ...launch, brief, subject: undefined });
  }
}
