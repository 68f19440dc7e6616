// Validate, with a page's exact bytes as the subject.
import { createBundle } from '../../lib/create/bundle.ts';
import { createManifest } from '../../lib/create/manifest.ts';
import { intentFile, manifestFile, verdictFile, type StoredFile } from '../../lib/create/stored-files.ts';
import type { LoopEvent, Subject } from '../../lib/loop/callbacks.ts';
import type { Task } from '../../lib/loop/task.ts';
import { validateSubject } from '../../lib/loop/validate.ts';
import type { Recurrence } from '../../lib/runtime/memory/recurring.ts';
import { sha256 } from '../disk/hasher.ts';
import { recordVerdict } from '../ledger/add.ts';
import { Journal } from '../workflow/journal.ts';
import type { ProgramContext } from '../workflow/programs.ts';
import { settingPath } from '../workflow/project.ts';
import { readRegular } from './folder.ts';
import type { PageAgent } from './page-agents.ts';

export interface ReviewRequest {
  task: Task;
  name: string;
  bytes: Buffer;
  recurring: Recurrence[];
  validator: PageAgent;
  /** The context that drafted it, if an agent did. */
  authorId?: string;
  again?: boolean;
  warn: (message: string) => void;
}

function holds(file: string, bytes: Buffer): boolean {
  try {
    return readRegular(file).equals(bytes);
  } catch {
    return false;
  }
}

/** Stores the verdict. A PASS comes with its bundle. */
export async function reviewPage(request: ReviewRequest, { project, rules, store, signal, observer }: ProgramContext) {
  const { task, name, bytes, recurring, validator, authorId, again, warn } = request;
  const entries = [{ path: name, kind: 'file' as const, executable: false, digest: sha256(bytes) }];
  const { manifest } = await createManifest({ include: [name], entries });
  const files = manifest.canonical_manifest_digest;
  const subject: Subject = { files, manifest, changedPaths: [name], outsideScope: [], checks: [], references: [] };
  const parts: StoredFile[] = [await intentFile(task.bytes), manifestFile(manifest)];

  const journal = new Journal(project, store.root, task.digest);
  const history: LoopEvent[] = await journal.events(warn);
  if (authorId) history.push({ type: 'launched', role: 'implement', round: 0, contextId: authorId });
  const outcome = await validateSubject(
    { task, subject, history, signal, again },
    {
      isUnchanged: () => Promise.resolve(holds(validator.draft, bytes)),
      runCheck: () => Promise.reject(new Error('A page has no checks.')),
      launch: (launch) => validator.launch(launch, bytes, { recurring }),
      async store({ verdict }) {
        for (const file of [...parts, verdictFile(verdict)]) await store.put(file);
        observer?.verdict?.(verdict, undefined);
        const { ledger } = rules.settings;
        if (ledger) (await recordVerdict(settingPath(project, ledger), verdict)).warnings.forEach(warn);
      },
      record: (event) => journal.add(store, event),
    },
  );
  const verdict = outcome.judged?.verdict;
  if (verdict?.verdict !== 'PASS') return { ...outcome, bundle: undefined };
  return {
    ...outcome,
    bundle: await createBundle({ verdict: verdict.artifact_digest, files: [...parts, verdictFile(verdict)] }),
  };
}
