import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { confirmSubject } from '../../lib/create/folder.ts';
import { namesOf, type CreateOptions, type Warned } from '../../lib/create/options.ts';
import { createReceipt, type ReceiptResult } from '../../lib/create/receipt.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { pathsOf } from '../../lib/paths.ts';
import { someQuoted } from '../../lib/wording.ts';
import { runCheckProgram } from '../checks/runner.ts';
import { openFolder, withNodeHasher } from '../disk/folder.ts';
import type { ProgramRequest } from '../process/run-program.ts';
import type { Store } from '../store/store.ts';
import { given } from '../system-errors.ts';

export interface CheckRequest extends Omit<ProgramRequest, 'cwd' | 'signal'> {
  /** The top of the subject, where the program runs. */
  root: string;
  manifest: Manifest;
  store: Store;
}

export interface StoredCheck extends ReceiptResult, Warned {
  /** Where the receipt is on the disk. */
  path: string;
}

/**
 * Runs one check and stores its receipt, whether or not it passed. It stores none, and rejects, if the folder does not
 * match the manifest from start to end, or if `options.signal` cancels it.
 *
 * @example
 * ```ts
 * import { deriveManifest } from 'agentops-evidence';
 * import { diskInput, runCheck, Store } from 'agentops-evidence/node';
 *
 * const { manifest } = await deriveManifest({ root: diskInput('.'), include: ['src'] });
 * const store = new Store('../evidence');
 * const { receipt, reference } = await runCheck({ command: ['npm', 'test'], root: '.', manifest, store });
 * ```
 */
export async function runCheck(request: CheckRequest, callerOptions?: CreateOptions): Promise<StoredCheck> {
  const { root, manifest, store, ...program } = request;
  const options = withNodeHasher(callerOptions);
  const names = namesOf(options);
  const folder = openFolder(root, names.root);
  const anyReceipt = storePath('receipt', '0'.repeat(64));
  store.refuseInScope(anyReceipt, root, manifest);
  store.checkWritable(anyReceipt);

  const before = 'does not match the manifest, so the check was not run';
  await confirmSubject({ root: folder, manifest, complaint: before }, options);
  const judged = { root, paths: pathsOf(manifest.entries) };
  const { run, touched, startFailure } = await runCheckProgram({
    ...program,
    cwd: root,
    judged,
    signal: options.signal,
  });
  if (startFailure) throw startFailure;
  options.signal?.throwIfAborted();

  const complaint = 'changed while the check ran, so no receipt was stored';
  const hint = `Have the check write elsewhere, or leave what it writes out of the manifest with ${names.exclude}.`;
  await confirmSubject({ root: openFolder(root, names.root), manifest, complaint, hint }, options);
  if (touched.length > 0) {
    const detail = `The content is as it was, but the change time is not, for ${someQuoted(touched, 20)}.`;
    throw new EvidenceError('subject.changed', `${given(names.root, root)} ${complaint}. ${detail}`, { hint });
  }

  const result = await createReceipt({ run, manifest }, options);
  // A signal that came during the work above is heard only when the event loop turns.
  for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
  options.signal?.throwIfAborted();
  await store.put(result.file);
  const warnings = run.timed_out ? ['The check ran past its time limit and was stopped.'] : [];
  return { ...result, path: store.locate(result.file.path), warnings };
}
