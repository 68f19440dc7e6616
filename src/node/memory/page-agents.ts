// Has a page drafted, and its exact bytes validated. Each agent gets a new folder, so only the draft passes between them.
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ANSWER_SCHEMAS } from '../../lib/contracts/agent-protocol.ts';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import { createBundle } from '../../lib/create/bundle.ts';
import { createManifest } from '../../lib/create/manifest.ts';
import { filesWithVerdict, intentFile, manifestFile } from '../../lib/create/stored-files.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import { attempt } from '../../lib/errors.ts';
import type { AgentLaunch, Subject } from '../../lib/loop/callbacks.ts';
import { briefOf, type FixedIntent } from '../../lib/loop/fixed-intent.ts';
import { newContextId } from '../../lib/loop/loop.ts';
import { validateSubject } from '../../lib/loop/validate.ts';
import { checkPage } from '../../lib/runtime/memory/profile.ts';
import type { Recurrence } from '../../lib/runtime/memory/recurring.ts';
import type { Topic } from '../../lib/runtime/memory/topic.ts';
import type { Agents } from '../agents/agents.ts';
import { sha256 } from '../disk/hasher.ts';
import { Journal } from '../journal/journal.ts';
import { recordVerdict } from '../ledger/file.ts';
import type { CommandContext } from '../project/context.ts';
import { StoreReader } from '../store/reader.ts';
import { reasonOf } from '../system-errors.ts';
import { readRegular } from './folder.ts';
import { storedVerdict } from './mine.ts';

/** The digests in a page's text, which may be those of verdicts. */
const digestsIn = (page?: Uint8Array) => new TextDecoder().decode(page).match(/\b[0-9a-f]{64}\b/g) ?? [];

type PageAgent = ReturnType<typeof pageAgent>;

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

interface ReviewRequest {
  intent: FixedIntent;
  name: string;
  bytes: Buffer;
  recurring: Recurrence[];
  validator: PageAgent;
  /** The context that drafted it, if an agent did. */
  authorId?: string;
  again?: boolean;
  /** The file of the ledger in which to record the verdict. */
  ledger?: string;
}

/** Stores the verdict. A PASS comes with its bundle. */
export async function reviewPage({ project, store, signal, observer, warn }: CommandContext, request: ReviewRequest) {
  const { intent, name, bytes, recurring, validator, authorId, again, ledger } = request;
  const entries = [{ path: name, kind: 'file' as const, executable: false, digest: sha256(bytes) }];
  const { manifest } = await createManifest({ include: [name], entries });
  const subject: Subject = { manifest, changedPaths: [name], outsideScope: [], checks: [], references: [] };
  const parts = [await intentFile(intent.bytes), manifestFile(manifest)];

  // Every page has the same intent, and what was held against one page is no matter for another.
  const journal = new Journal(project, store.root, intent.digest);
  const history = (await journal.events(warn)).filter(
    (event) => event.type !== 'judged' || event.files === manifest.canonical_manifest_digest,
  );
  if (authorId) history.push({ type: 'launched', role: 'implement', round: 0, contextId: authorId });
  const outcome = await validateSubject(
    { task: intent, subject, history, signal, again },
    {
      isUnchanged: () => Promise.resolve(attempt(() => readRegular(validator.draft).equals(bytes)) ?? false),
      runCheck: () => Promise.reject(new Error('A page has no checks.')),
      launch: (launch) => validator.launch(launch, bytes, { recurring }),
      async store({ verdict }) {
        for (const file of filesWithVerdict(verdict, manifest, parts)) await store.put(file);
        observer?.verdict?.(verdict, undefined);
        if (ledger) (await recordVerdict(ledger, verdict)).warnings.forEach(warn);
      },
      record: (event) => journal.add(store, event),
    },
  );
  const verdict = outcome.judged?.verdict;
  if (verdict?.verdict !== 'PASS') return { ...outcome, bundle: undefined };
  const files = filesWithVerdict(verdict, manifest, parts);
  return { ...outcome, bundle: await createBundle({ verdict: verdict.artifact_digest, files }) };
}
