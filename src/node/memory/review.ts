// Validate, with a page's exact bytes as the subject.
import { createBundle } from '../../lib/create/bundle.ts';
import { createManifest } from '../../lib/create/manifest.ts';
import { filesWithVerdict, intentFile, manifestFile } from '../../lib/create/stored-files.ts';
import { attempt } from '../../lib/errors.ts';
import type { Subject } from '../../lib/loop/callbacks.ts';
import type { FixedIntent } from '../../lib/loop/fixed-intent.ts';
import { validateSubject } from '../../lib/loop/validate.ts';
import type { Recurrence } from '../../lib/runtime/memory/recurring.ts';
import { sha256 } from '../disk/hasher.ts';
import { Journal } from '../journal/journal.ts';
import { recordVerdict } from '../ledger/add.ts';
import type { CommandContext } from '../project/context.ts';
import { readRegular } from './folder.ts';
import type { PageAgent } from './page-agents.ts';

export interface ReviewRequest {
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
