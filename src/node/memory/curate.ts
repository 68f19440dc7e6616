import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { reviewPath } from '../../lib/contracts/memory-layout.ts';
import { isDoubt } from '../../lib/contracts/standing.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { readTask } from '../../lib/loop/fixed-intent.ts';
import { REVIEW_INTENT } from '../../lib/runtime/memory/review-intent.ts';
import { chooseTopic, type Topic } from '../../lib/runtime/memory/topic.ts';
import { prepareAgents } from '../agents/agents.ts';
import { sha256 } from '../disk/hasher.ts';
import { withoutRepository } from '../git/command.ts';
import { resolveTarget } from '../git/revisions.ts';
import { type Observer } from '../observer.ts';
import { pathWithin } from '../paths.ts';
import { openStore, withReadingContext, type CommandContext } from '../project/context.ts';
import { settingPath, type ProjectRequest } from '../project/project.ts';
import { chooseSettings, workingSettingsFile, type ChosenSettings } from '../project/settings.ts';
import { tryWriting } from '../store/publish.ts';
import { reading, writing } from '../system-errors.ts';
import { draftPage, draftProblems, pageAgent, reviewPage, type Drafted } from './page-agents.ts';
import { readPages } from './folder.ts';
import { mineStore } from './mine.ts';
import { reviewOf } from './recall.ts';
import { applyPage, pagePathIn, pathOfFileIn, readIfThere, requireMemory } from './write.ts';

export interface CurateRequest extends ProjectRequest {
  /** The memory folder, which must exist. */
  memory: string | undefined;
  /** Unless given, the most widespread recurrence that no page cites yet. */
  topic?: string;
  /** The page to write. Unless given, the one that has the topic already, or a new one. */
  page?: string;
  /** A file to review as it is, with no agent to draft it. */
  draft?: string;
  /** Asks even if a validator has judged these exact bytes. */
  again?: boolean;
  /** How many of the newest verdicts to mine. */
  limit?: number;
  signal?: AbortSignal;
  observer?: Observer;
}

export interface Curation {
  outcome: 'applied' | 'no_change' | 'not_drafted' | 'invalid_draft' | 'not_passed';
  /** Why, in a few sentences. */
  detail: string;
  /** The page's file, and its review's. Neither is written unless the outcome is `applied`. */
  page?: string;
  bundle?: string;
  /** Where the store keeps the draft. */
  draft?: string;
  verdict?: Verdict;
  warnings: string[];
}

type Ending = Omit<Curation, 'warnings'>;

async function topicFor(
  request: CurateRequest,
  folder: string,
  { store, project, warn }: CommandContext,
): Promise<Topic | undefined> {
  const { recurring, warnings } = await mineStore(store.root, { limit: request.limit });
  warnings.forEach(warn);
  const { draft, page } = request;
  const inFolder = draft && pathOfFileIn(folder, resolve(project.cwd, draft));
  const name = page ?? (draft && join(folder, inFolder ?? basename(draft)));
  const { pages } = readPages(folder);
  const topic = chooseTopic(request.topic || (name && basename(name, '.md')), recurring, pages);
  return topic && name ? { ...topic, path: pagePathIn(folder, name) } : topic;
}

const givenDraft = (file: string): Drafted => ({ bytes: reading('the draft', file, () => readFileSync(file)) });

async function curate(
  request: CurateRequest,
  folder: string,
  context: CommandContext,
  chosen: ChosenSettings,
): Promise<Ending> {
  const { store, project, warn } = context;
  const topic = await topicFor(request, folder, context);
  if (!topic) return { outcome: 'no_change', detail: 'Nothing recurs that the pages do not already cover.' };
  const [page, name] = [join(folder, topic.path), basename(topic.path)];
  const current = readIfThere(page);
  const intent = await readTask(utf8(REVIEW_INTENT));
  const agents = await prepareAgents(
    { ...context, ...chosen },
    request.draft ? ['validate'] : ['validate', 'implement'],
  );
  const validator = pageAgent(context, agents, name);
  const drafted = request.draft
    ? givenDraft(resolve(project.cwd, request.draft))
    : await draftPage(pageAgent(context, agents, name), intent, topic, current);
  if ('failure' in drafted) return { outcome: 'not_drafted', detail: drafted.failure, page };

  const { bytes, authorId } = drafted;
  const isSame = !bytes || current?.equals(bytes);
  if (!bytes || (isSame && authorId))
    return { outcome: 'no_change', detail: 'The agent found nothing to change.', page };
  if (isSame && !request.again && (await reviewOf(folder, { path: topic.path, bytes }).catch(() => undefined))) {
    return { outcome: 'no_change', detail: 'These exact bytes are reviewed already.', page };
  }
  async function keep(content: Buffer) {
    const path = `pages/${sha256(content)}/${name}`;
    await store.put({ path, content });
    return store.locate(path);
  }
  const draft = await keep(bytes);
  const problems = await draftProblems(bytes, current, store.root);
  if (problems.length > 0) return { outcome: 'invalid_draft', detail: problems.join('\n'), page, draft };

  const ledger = chosen.settings.ledger && settingPath(project, chosen.settings.ledger);
  const review = { intent, name, bytes, recurring: topic.evidence, validator, authorId, again: request.again, ledger };
  const { judged, bundle: packed, status, detail } = await reviewPage(context, review);
  const [verdict, bundle] = [judged?.verdict, join(folder, reviewPath(name, sha256(bytes)))];
  if (!packed) {
    if (verdict && isDoubt(verdict) && existsSync(bundle)) {
      rmSync(bundle);
      warn(`This ${verdict.verdict} withdraws an earlier PASS of the same bytes, so ${bundle} was removed.`);
    }
    return { outcome: 'not_passed', detail: detail ?? `The review is ${status}.`, page, draft, verdict };
  }
  if (current) await keep(current);
  await applyPage(folder, { path: topic.path, bytes }, { bundle: packed.content, current, draft });
  const supported = 'It passed review for support and disclosure. Whether it helps is not known.';
  return { outcome: 'applied', detail: supported, page, bundle, draft, verdict };
}

/**
 * Does what `ao-evidence memory curate` does: has one page drafted outside the memory folder and judged by a fresh
 * validator, and puts it in the folder only on a PASS. The agents are those of the project's settings.
 *
 * @example
 * ```ts
 * import { curatePage } from 'agentops-evidence/node';
 *
 * const { outcome, page } = await curatePage({ memory: '../memory', topic: 'rounding of totals' });
 * ```
 */
export async function curatePage(request: CurateRequest): Promise<Curation> {
  const { signal = new AbortController().signal, observer, evidenceRoot } = request;
  const folder = requireMemory(request.memory && resolve(request.cwd ?? '.', request.memory));
  writing(folder, () => tryWriting(folder));
  return withReadingContext(request, async (context) => {
    const { project, warn } = context;
    if (pathWithin(folder, context.storeFolder) !== undefined) {
      const hint = 'Keep the pages in a folder of their own.';
      throw new EvidenceError('store.location', 'The store, which keeps drafts, is inside the memory folder.', {
        hint,
      });
    }
    const target = project.repository && (await resolveTarget(project.repository, request.base));
    const chosen = await chooseSettings(project, target, workingSettingsFile(project), warn);
    const [store, env] = [openStore(project, evidenceRoot), withoutRepository(project.env)];
    return curate(request, folder, { ...context, store, env, signal, observer }, chosen);
  });
}
