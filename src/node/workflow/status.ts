// Where a project's intents stand. It only reads.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, remember } from '../../lib/collections.ts';
import type { Result } from '../../lib/contracts/fields.ts';
import { parseIntent } from '../../lib/contracts/intent.ts';
import { deciderOf, isPass } from '../../lib/contracts/standing.ts';
import { signaturePath, storePath } from '../../lib/contracts/store-layout.ts';
import { holdsIntent } from '../../lib/encoding/byte-changes.ts';
import { ownError } from '../../lib/errors.ts';
import { History, type EarlierWork } from '../../lib/loop/history.ts';
import type { FileChange } from '../change/subject.ts';
import { sha256 } from '../disk/hasher.ts';
import { git } from '../git/command.ts';
import { intentsIn, type NoteOf } from '../journal/journal.ts';
import type { Warn } from '../observer.ts';
import { addFlagsFor } from '../project/add-flags.ts';
import { withReadingContext, type ReadingContext } from '../project/context.ts';
import { readAgain, type GivenIntent } from '../project/intent-file.ts';
import type { Project, ProjectRequest } from '../project/project.ts';
import { StoreReader } from '../store/reader.ts';
import { bundleAt } from './bundles.ts';
import { listedKey } from './listed-key.ts';
import { newSharedReads, openChange, type OpenChange } from './open-change.ts';

export interface IntentStatus {
  title: string;
  acceptance_digest: string;
  /** The file to give to the next command: the intent's own while it still holds it, else the store's copy. */
  intent: string;
  /** Whether the intent's own file now has another text. */
  intent_edited: boolean;
  /** False once its PASS has reached the target, and while another branch is checked out than the one it was for. */
  open: boolean;
  updated_at: string;
  rounds_used: number;
  repair_rounds: number;
  /** How the last run stopped. Null if there was none, or it has not stopped or was killed. */
  stop_reason: string | null;
  verdict: { result: Result; digest: string; validated_at: string } | null;
  /** Whether that verdict is about the files as they are now. Null if they could not be compared. */
  covers_files: boolean | null;
  /** The next command, as a program and its arguments. */
  next: string[];
}

export interface ProjectStatus {
  store: string;
  /** The most recent first. */
  intents: IntentStatus[];
  warnings: string[];
}

/** Many intents ask Git the same questions. */
const gitAnswers = new WeakMap<Project, Map<string, ReturnType<typeof git>>>();

/** What is left to do with a PASS in a repository: commit it, or ask the gate. */
async function commandToHandIn(project: Project, bundle: string, targetFlags: readonly string[]): Promise<string[]> {
  const { repository, top } = project;
  if (!repository) return ['ao-evidence', 'verify', bundle, '--root', top];
  const flags = await addFlagsFor(project, bundle, () => undefined);
  const answers = remember(gitAnswers, project, () => new Map<string, ReturnType<typeof git>>());
  const isListed = async (...args: string[]) =>
    (await remember(answers, args.join(' '), () => git(repository, args))).length > 0;
  // `git add -A` would pass over an ignored bundle in silence.
  if (flags?.length && !(await isListed('ls-files', '--', bundle))) return ['git', 'add', ...flags, bundle];
  if (await isListed('ls-files', '--modified', '--others', '--exclude-standard')) return ['git', 'add', '-A'];
  if (await isListed('diff-index', '--cached', '--name-only', 'HEAD', '--')) return ['git', 'commit'];
  return ['ao-evidence', 'gate', 'pr', ...targetFlags, ...(flags ? [] : ['--evidence', bundle])];
}

interface IntentState {
  opened: NoteOf<'opened'>;
  history: History;
  /** Undefined while nothing has changed. */
  earlier?: EarlierWork;
  /** The file to name in a command. */
  intent: string;
  bundle?: string;
  /** Undefined if the files could not be compared. */
  change?: OpenChange<ReadingContext>;
}

async function nextCommand({ project, storeFolder }: ReadingContext, request: ProjectRequest, state: IntentState) {
  const { opened, history, earlier, intent, bundle, change } = state;
  const { judge, signers, repair_rounds: allowance = opened.repairRounds } = change?.settings ?? {};
  const target = opened.target ? ['--base', opened.target] : [];
  const store = request.evidenceRoot === undefined ? [] : ['--evidence-root', storeFolder];
  const command = (verb: string, ...flags: string[]) => ['ao-evidence', verb, intent, ...target, ...store, ...flags];
  if (history.proposal !== undefined) return command('run', '--accept-plan');
  const hasPass = earlier?.settled && isPass(earlier.settled.verdict);
  if (hasPass && judge === 'ci') return ['git', 'push'];
  if (hasPass && bundle && existsSync(bundle)) {
    const signature = signaturePath(earlier.settled?.verdict.artifact_digest ?? '', 0);
    if (change && signers && judge === 'author' && !(await bundleAt(bundle))?.files.has(signature))
      return ['ao-evidence', 'sign', bundle, '--key', (await listedKey(change)) ?? 'KEY'];
    return commandToHandIn(project, bundle, target);
  }
  if (opened.command === 'validate' && project.repository) return command('validate');
  const needsRepair = !earlier || (!hasPass && earlier.refusal && deciderOf(earlier.refusal) !== 'nobody');
  const isSpent = history.lastAttempt && history.repairsUsed >= allowance;
  const rounds = Math.max(opened.repairRounds, history.repairsUsed + 1);
  return command('run', ...(needsRepair && isSpent ? ['--repair-rounds', String(rounds)] : []));
}

/** One intent's trouble must not hide the others. */
const warnOf = (warn: Warn) => (error: unknown) => {
  warn(ownError(error).message);
  return undefined;
};

async function readStatuses(context: ReadingContext, request: ProjectRequest): Promise<IntentStatus[]> {
  const { storeFolder: store, warn } = context;
  const [reader, shared] = [new StoreReader(store), newSharedReads(context)];
  const verdicts = shared.stored;
  const historyOf = async (digest: string) => new History(await verdicts.journalOf(digest).events(warn));
  const subjects = new Map<string, Promise<FileChange | undefined>>();
  const notPassed = groupBy(await verdicts.notPassed(), (verdict) => verdict.subject_manifest_digest);

  /** Compares the files with the intent's own base. `out` is its last bundle. */
  async function compare(given: GivenIntent, opened: NoteOf<'opened'>, out?: string) {
    const baseManifest = opened.baseManifest ? await reader.readManifest(opened.baseManifest) : undefined;
    const quiet = { ...context, warn: () => undefined };
    const change = await openChange(quiet, given, { base: request.base ?? opened.target, baseManifest, out }, shared);
    const { start, settings, ownPaths, targetTree, branch } = change;
    const changedOwn = Object.values(ownPaths).filter((path) => start.differences.some((each) => each.path === path));
    const key = JSON.stringify([start.baseId, settings, changedOwn]);
    const isMerged = ownPaths.out && (await targetTree?.entry(ownPaths.out));
    return {
      subject: await remember(subjects, key, () => change.subjectIn(start)),
      change,
      isOpen: (opened.branch ?? branch) === branch && !isMerged,
    };
  }

  async function statusOf(digest: string): Promise<IntentStatus | undefined> {
    const journal = verdicts.journalOf(digest);
    const opened = journal.notes('opened').at(-1);
    const bytes = reader.readAt('intent', digest);
    if (!opened || !bytes) return undefined;
    const history = await historyOf(digest);
    // Once accepted, the proposal is the intent.
    const proposal = history.proposal && sha256(history.proposal);
    if (proposal && verdicts.journalOf(proposal).notes('opened').length > 0) return undefined;

    const inFile = readAgain(opened.intentFile);
    const isHeld = inFile !== undefined && holdsIntent(inFile, bytes);
    const isRequest = !isHeld && inFile !== undefined && (await historyOf(sha256(inFile))).proposal !== undefined;
    const isEdited = inFile !== undefined && !isHeld && !isRequest;
    const ownFile = isHeld && sha256(inFile) === digest ? opened.intentFile : undefined;
    const intent = ownFile ?? join(store, storePath('intent', digest));

    // The gate leaves the intent's file out of the change only while it holds the intent.
    const given = {
      intent: { ...parseIntent(new TextDecoder().decode(bytes)), bytes: new Uint8Array(bytes), digest },
      intentName: intent,
      intentFile: isEdited ? undefined : opened.intentFile,
    };
    const bundles = journal.notes('bundled');
    const compared = await compare(given, opened, bundles.at(-1)?.file).catch(warnOf(warn));
    const { subject, change, isOpen = true } = compared ?? {};
    const earlier =
      subject && history.earlierWorkOn(subject, notPassed.get(subject.manifest.canonical_manifest_digest));
    const current = (earlier?.settled ?? earlier?.pass)?.verdict ?? earlier?.refusal;
    const verdict = current ?? history.lastVerdict?.verdict;
    const bundle = bundles.findLast((note) => note.verdict === verdict?.artifact_digest)?.file;
    const state = { opened, history, earlier, intent: (isEdited && opened.intentFile) || intent, bundle, change };
    return {
      title: given.intent.title,
      acceptance_digest: digest,
      intent,
      intent_edited: isEdited,
      open: current !== undefined || isOpen,
      updated_at: opened.at,
      rounds_used: history.repairsUsed,
      repair_rounds: Math.max(opened.repairRounds, change?.settings.repair_rounds ?? 0),
      stop_reason: (opened.command === 'run' && history.lastStop?.reason) || null,
      verdict: verdict
        ? { result: verdict.verdict, digest: verdict.artifact_digest, validated_at: verdict.validated_at }
        : null,
      covers_files: compared ? current !== undefined : null,
      next: await nextCommand(context, request, state),
    };
  }

  const statuses: IntentStatus[] = [];
  for (const digest of intentsIn(store)) {
    const status = await statusOf(digest).catch(warnOf(warn));
    if (status) statuses.push(status);
  }
  return statuses.sort((a, b) => (a.updated_at < b.updated_at ? 1 : -1));
}

/**
 * Where each intent that was validated or run in this working tree stands.
 *
 * @example
 * ```ts
 * import { projectStatus } from 'agentops-evidence/node';
 *
 * for (const { title, verdict, covers_files } of (await projectStatus()).intents) {
 *   console.log(title, verdict?.result, covers_files);
 * }
 * ```
 */
export function projectStatus(request: ProjectRequest = {}): Promise<ProjectStatus> {
  return withReadingContext(request, async (context) => ({
    store: context.storeFolder,
    intents: await readStatuses(context, request),
  }));
}
