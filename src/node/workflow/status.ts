// Where a project's intents stand. It only reads.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Result } from '../../lib/contracts/fields.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { History } from '../../lib/loop/history.ts';
import { readTask, type Task } from '../../lib/loop/task.ts';
import { sha256 } from '../disk/hasher.ts';
import { StoreReader } from '../store/reader.ts';
import { addFlagsFor } from './add-flags.ts';
import { changeRulesFor, storedManifest } from './files.ts';
import { intentsIn, Journal, type Note } from './journal.ts';
import { pathInProject, rulesFor, storeFolder, withProject, type Project, type ProjectRequest } from './project.ts';
import { withScratch } from './session.ts';
import { sourceFor, type Snapshot, type Source } from './snapshot.ts';
import { subjectOf, type FileChange } from './subject.ts';

export interface IntentStatus {
  title: string;
  acceptance_digest: string;
  /** The file to give to the next command: the intent's own while it still holds it, else the store's copy. */
  intent: string;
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

function holds(file: string | undefined, digest: string): file is string {
  try {
    return file !== undefined && sha256(readFileSync(file)) === digest;
  } catch {
    return false;
  }
}

interface Standing {
  opened: Note<'opened'>;
  history: History;
  subject?: FileChange;
  intent: string;
  bundle?: string;
  /** What a run gets with no --repair-rounds. */
  allowance: number;
}

async function nextCommand({ opened, history, subject, intent, bundle, allowance }: Standing, project: Project) {
  const target = opened.target ? ['--base', opened.target] : [];
  const command = (verb: string, ...flags: string[]) => ['ao-evidence', verb, intent, ...target, ...flags];
  if (history.proposal !== undefined) return command('run', '--accept-plan');
  if (subject && history.currentPass(subject)) {
    if (!bundle || !existsSync(bundle)) return command('run');
    if (!project.repository) return ['ao-evidence', 'verify', bundle, '--root', project.top];
    // `git add -A` would pass over an ignored bundle in silence.
    const flags = (await addFlagsFor(project, bundle, () => undefined)) ?? [];
    return ['git', 'add', ...(flags.length > 0 ? [...flags, bundle] : ['-A'])];
  }
  if (opened.command === 'validate' && project.repository) return command('validate');
  const needsRepair = !subject || (history.standingDoubt(subject)?.decidedBy ?? 'nobody') !== 'nobody';
  const isSpent = history.lastAttempt && history.repairsUsed >= allowance;
  const rounds = Math.max(opened.repairRounds, history.repairsUsed + 1);
  return command('run', ...(needsRepair && isSpent ? ['--repair-rounds', String(rounds)] : []));
}

/** Compares the files with each intent's own base. Intents that share one share the snapshot. */
function comparer(project: Project, store: string, scratch: string, base: string | undefined) {
  const sources: Source[] = [];
  const snapshots = new Map<string, Promise<Snapshot | undefined>>();
  return {
    close: () => Promise.all(sources.map((source) => source.close())),
    async compare(task: Task, opened: Note<'opened'>, lastBundle?: string) {
      const rules = await rulesFor(project, base ?? opened.target);
      const capture = async () => {
        const manifest = await storedManifest(store, opened.baseManifest);
        const source = sourceFor(project, rules, join(scratch, String(sources.length)), manifest);
        if (source) sources.push(source);
        return source?.capture();
      };
      const key = rules.target?.commit ?? opened.baseManifest ?? '';
      if (!snapshots.has(key)) snapshots.set(key, capture());
      const snapshot = await snapshots.get(key);
      const outPath = lastBundle && pathInProject(project, lastBundle);
      const subject =
        snapshot &&
        (await subjectOf(snapshot, { ...changeRulesFor(project, rules, snapshot, opened.intentFile), outPath }, task));
      return { subject, allowance: rules.settings.repair_rounds };
    },
  };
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
  return withProject(request, (project) =>
    withScratch('ao-evidence-status-', async (scratch) => {
      const store = storeFolder(project, request.evidenceRoot);
      const warnings = new Set<string>();
      const warnOf = (error: unknown) => {
        if (!(error instanceof EvidenceError)) throw error;
        warnings.add(error.message);
        return null;
      };
      const files = comparer(project, store, scratch, request.base);

      async function statusOf(digest: string): Promise<IntentStatus | null> {
        const journal = new Journal(project, store, digest);
        const opened = journal.notes('opened').at(-1);
        const bytes = new StoreReader(store).read(storePath('intent', digest));
        if (!opened || !bytes) return null;
        const task = await readTask(new Uint8Array(bytes));
        const history = new History(await journal.events((message) => warnings.add(message)));
        const { proposal } = history;
        // Once accepted, the proposal is the intent.
        if (proposal && new Journal(project, store, sha256(Buffer.from(proposal))).notes('opened').length > 0)
          return null;

        const compared = await files.compare(task, opened, journal.notes('bundled').at(-1)?.file).catch(warnOf);
        const { subject, allowance = opened.repairRounds } = compared ?? {};
        const current = subject && (history.standingPasses(subject).at(-1) ?? history.standingDoubt(subject));
        const { verdict } = current ?? history.lastVerdict ?? {};
        const intent = holds(opened.intentFile, digest) ? opened.intentFile : join(store, storePath('intent', digest));
        const bundle = journal.notes('bundled').findLast((note) => note.verdict === verdict?.artifact_digest)?.file;
        return {
          title: task.title,
          acceptance_digest: digest,
          intent,
          updated_at: opened.at,
          rounds_used: history.repairsUsed,
          repair_rounds: Math.max(opened.repairRounds, allowance),
          stop_reason: (opened.command === 'run' && history.lastStop?.reason) || null,
          verdict: verdict
            ? { result: verdict.verdict, digest: verdict.artifact_digest, validated_at: verdict.validated_at }
            : null,
          covers_files: compared && current !== undefined,
          next: await nextCommand({ opened, history, subject, intent, bundle, allowance }, project),
        };
      }

      const intents: IntentStatus[] = [];
      try {
        for (const digest of intentsIn(store)) intents.push(...[(await statusOf(digest).catch(warnOf)) ?? []].flat());
      } finally {
        await files.close();
      }
      return {
        store,
        intents: intents.sort((a, b) => (a.updated_at < b.updated_at ? 1 : -1)),
        warnings: [...warnings],
      };
    }),
  );
}
