import { isDoubt } from '../../lib/contracts/standing.ts';
import { storePath, storedBytes } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { LoopEvent } from '../../lib/loop/events.ts';
import { requireCriteria } from '../../lib/loop/fixed-intent.ts';
import { validateSubject } from '../../lib/loop/validate.ts';
import type { FileInput } from '../../lib/sources/input.ts';
import type { FileChange } from '../change/subject.ts';
import { givenBundles } from '../gate/extra-evidence.ts';
import { keptFor } from '../gate/kept.ts';
import { importBundles } from './bundles.ts';
import { loopCallbacks, requireChecks, startWork } from './callbacks.ts';
import { conclude } from './conclude.ts';
import { withCommandContext } from './context.ts';
import { openWithIntent } from './find-intent.ts';
import { withSigning } from './listed-key.ts';
import { requireSubject, type OpenChange } from './open-change.ts';
import type { WorkflowRequest, WorkflowResult } from './request.ts';
import { environmentWithoutChange, readTestResults, checkOutTarget } from './tested.ts';

export interface ValidateRequest extends WorkflowRequest {
  /** Asks even if a validator has answered for these files. */
  again?: boolean;
  /** A file of results from `testProject`. With it, nothing of the change's is run here. */
  tested?: string;
  /** Bundles whose FAIL and NOT_PROVEN answers stand, and are cited. No PASS among them is used. */
  evidence?: readonly FileInput[];
  /** The pull request's number, under which CI keeps such bundles. */
  kept?: string;
}

/** Puts the given doubts in the store, so that a new verdict's bundle can hold them, and resolves to them. */
async function importDoubts(change: OpenChange, { manifest }: FileChange, { evidence = [], kept }: ValidateRequest) {
  const { project, store, warn } = change;
  const inRefs =
    kept && project.repository ? await keptFor(project.repository, kept, warn, manifest.canonical_manifest_digest) : [];
  const bundles = [...(await givenBundles(evidence, warn)), ...inRefs];
  const doubts = bundles.flatMap(({ verdicts }) => verdicts.filter(isDoubt));
  for (const doubt of doubts) {
    const path = storePath('verdict', doubt.artifact_digest);
    if (!store.read(path)) await store.put({ path, content: storedBytes(doubt) });
  }
  await importBundles(change, bundles);
  return doubts;
}

/** A doubt from another machine stands like one of this store's own, if it is about the same intent and files. */
function asHistory(
  doubts: readonly Verdict[],
  { intent }: OpenChange,
  { manifest, fingerprint }: FileChange,
): LoopEvent[] {
  return doubts
    .filter(
      (each) =>
        each.acceptance_digest === intent.digest && each.subject_manifest_digest === manifest.canonical_manifest_digest,
    )
    .map((verdict) => ({
      type: 'judged',
      verdict,
      decidedBy: 'validator',
      files: fingerprint,
      conditions: '',
      checks: [],
    }));
}

/**
 * Does what `ao-evidence validate` does: judges the change that is in the project now, stores the verdict, and writes a
 * bundle for a PASS. It rejects, with no agent launched, where the command exits 2.
 *
 * @example
 * ```ts
 * import { validateProject } from 'agentops-evidence/node';
 *
 * const { status, bundle } = await validateProject({ intent: 'intent.md', base: 'main' });
 * console.log(status, bundle?.file);
 * ```
 */
export async function validateProject(request: ValidateRequest): Promise<WorkflowResult> {
  const env = request.tested === undefined ? request.env : await environmentWithoutChange(request);
  return withCommandContext({ ...request, env }, async (context) => {
    const change = await withSigning(await openWithIntent(context, request), request);
    requireCriteria(change.intent, change.intentName);
    const subject = await requireSubject(change, 'judge');
    const tested = request.tested === undefined ? undefined : await readTestResults(change, subject, request.tested);
    if (!tested) await requireChecks(change);

    const commandFolder = tested && (await checkOutTarget(change));
    const { agents, options } = await startWork({ ...change, commandFolder }, ['validate']);
    const doubts = await importDoubts(change, subject, request);
    const history = [...asHistory(doubts, change, subject), ...options.history];
    const callbacks = loopCallbacks(change, agents);
    const earlierVerdicts = async () => [...doubts, ...(await callbacks.earlierVerdicts(subject))];
    // This tests the change, unless another job has, and then has it judged.
    const outcome = await validateSubject(
      { ...options, history, subject, tested, again: request.again },
      { ...callbacks, earlierVerdicts },
    );
    return conclude(change, outcome, request);
  });
}
