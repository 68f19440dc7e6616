// Gets a page drafted.
import { existsSync } from 'node:fs';
import { ANSWER_SCHEMAS } from '../../lib/contracts/agent-protocol.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import { briefOf, type FixedIntent } from '../../lib/loop/fixed-intent.ts';
import { newContextId } from '../../lib/loop/loop.ts';
import { checkPage } from '../../lib/runtime/memory/profile.ts';
import type { Topic } from '../../lib/runtime/memory/topic.ts';
import { StoreReader } from '../store/reader.ts';
import { reasonOf } from '../system-errors.ts';
import { readRegular } from './folder.ts';
import { storedVerdict } from './mine.ts';
import type { PageAgent } from './page-agents.ts';

/** `bytes` is undefined if the agent wrote no draft. */
export type Drafted = { bytes?: Buffer; authorId?: string } | { failure: string };

export async function draftPage(
  author: PageAgent,
  intent: FixedIntent,
  topic: Topic,
  current?: Buffer,
): Promise<Drafted> {
  const authorId = newContextId('implement');
  const brief = { ...briefOf(intent), write_scope: [author.draft] };
  const launch = { role: 'implement', round: 0, contextId: authorId, task: intent, brief } as const;
  const result = await author.launch(launch, current, { topic: topic.name, recurring: topic.evidence });
  if ('failure' in result) return { failure: `The agent ${result.failure}` };
  const { refused, stalled } = ANSWER_SCHEMAS.implement.safeParse(result.answer).data ?? {};
  if (refused) return { failure: `The agent refused: ${refused}` };
  if (stalled) return { failure: `The agent stalled: ${stalled}` };
  try {
    return existsSync(author.draft) ? { bytes: readRegular(author.draft), authorId } : {};
  } catch (error) {
    return { failure: `The agent’s draft cannot be read: ${reasonOf(error)}` };
  }
}

/** What is wrong with a draft, found before a validator is spent on it. */
export async function draftProblems(bytes: Buffer, current: Buffer | undefined, store: string): Promise<string[]> {
  const { page, issues } = checkPage(bytes);
  if (!page) return issues.map(({ line, message }) => `Line ${line}: ${message}`);
  if (page.status !== 'stable') {
    return [
      `Its status is ${page.status}, and only a stable page is recalled. To retire one, use \`ao-evidence memory retire PAGE --reason TEXT\`.`,
    ];
  }
  const problems: string[] = [];
  // What the page cited before may be in someone else's store.
  const before = current?.toString() ?? '';
  for (const source of page.sources) {
    const digest = /^verdict:\s*(.*)/.exec(source)?.[1];
    if (digest === undefined || before.includes(source)) continue;
    const isStored = DIGEST.test(digest) && (await storedVerdict(new StoreReader(store), digest));
    if (!isStored) problems.push(`It cites ${source}, and the store has no verdict with that whole digest.`);
  }
  return problems;
}
