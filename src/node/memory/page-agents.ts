// Launches the author and the validator of a page. Each gets a new folder, so that only the draft passes between them.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import type { AgentLaunch } from '../../lib/loop/callbacks.ts';
import type { Recurrence } from '../../lib/runtime/memory/recurring.ts';
import type { Agents } from '../agents/agents.ts';
import type { CommandContext } from '../project/context.ts';
import { StoreReader } from '../store/reader.ts';
import { storedVerdict } from './mine.ts';

/** The digests in a page's text, which may be those of verdicts. */
const digestsIn = (page?: Uint8Array) => new TextDecoder().decode(page).match(/\b[0-9a-f]{64}\b/g) ?? [];

export type PageAgent = ReturnType<typeof pageAgent>;

export function pageAgent({ scratch, store }: CommandContext, agents: Agents, pageName: string) {
  const folder = mkdtempSync(join(scratch, 'page-'));
  const [draft, verdicts] = [join(folder, pageName), join(folder, 'verdicts')];
  const reader = new StoreReader(store.root);
  return {
    /** Where this agent finds the draft. */
    draft,
    async launch(
      launch: AgentLaunch,
      page: Uint8Array | undefined,
      given: { recurring: Recurrence[]; topic?: string },
    ) {
      if (page) writeFileSync(draft, page);
      mkdirSync(verdicts, { recursive: true });
      const mined = given.recurring.flatMap(({ intents }) => intents.flatMap((each) => each.verdicts));
      for (const digest of new Set([...mined, ...digestsIn(page)])) {
        const verdict = await storedVerdict(reader, digest);
        if (verdict) writeFileSync(join(verdicts, `${digest}.json`), storedBytes(verdict));
      }
      const brief = { ...launch.brief, curation: { ...given, draft, verdicts } };
      return agents.launch({ ...launch, brief }, { presetFolder: folder, env: { AO_DRAFT: draft } });
    },
  };
}
