import { requireCriteria } from '../../lib/loop/fixed-intent.ts';
import { validateSubject } from '../../lib/loop/validate.ts';
import { readIntent } from '../project/intent-file.ts';
import { loopCallbacks, startWork } from './callbacks.ts';
import { conclude } from './conclude.ts';
import { withCommandContext } from './context.ts';
import { openChange, requireSubject } from './open-change.ts';
import type { WorkflowRequest, WorkflowResult } from './request.ts';

export interface ValidateRequest extends WorkflowRequest {
  /** Asks even if a validator has answered for these files. */
  again?: boolean;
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
export function validateProject(request: ValidateRequest): Promise<WorkflowResult> {
  return withCommandContext(request, async (context) => {
    const given = await readIntent(request.intent, context.project.cwd);
    requireCriteria(given.intent, given.intentName);
    const change = await openChange(context, given, request);
    const subject = await requireSubject(change, 'judge');
    const { agents, options } = await startWork(change, ['validate']);
    // This tests the change, and then has it judged.
    const outcome = await validateSubject({ ...options, subject, again: request.again }, loopCallbacks(change, agents));
    return conclude(change, outcome, request);
  });
}
