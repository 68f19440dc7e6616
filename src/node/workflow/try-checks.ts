// Runs the working copy's `setup` and checks once, for `init`. It makes no verdict.
import type { TrialResult } from '../../lib/loop/callbacks.ts';
import { gitSource } from '../change/git-source.ts';
import type { GitSnapshot } from '../change/snapshot.ts';
import { commitOf } from '../checks/clean-checkout.ts';
import { runLogged } from '../checks/logged.ts';
import { runInCheckout } from '../checks/run-in-checkout.ts';
import { programOf } from '../checks/runner.ts';
import { findCommit } from '../git/revisions.ts';
import { requireSettings, workingSettings } from '../project/settings.ts';
import { withCommandContext } from './context.ts';
import type { WorkflowRequest } from './request.ts';

export function tryChecks(request: Omit<WorkflowRequest, 'intent'>) {
  return withCommandContext(request, async (context): Promise<TrialResult> => {
    const { project } = context;
    const { repository, top } = project;
    const { checks, setup } = requireSettings(project, workingSettings(project));
    const head = repository && (await findCommit(repository, 'HEAD'));
    // A clean checkout needs a commit, so without one the checks run in place.
    if (!head) {
      const runs = [];
      for (const check of checks) {
        const program = { ...programOf(check, top, context.env), countsTests: true };
        runs.push(await runLogged(context, { kind: 'check', name: check.id, round: 0 }, program, true));
      }
      return { kind: 'ran', runs };
    }
    const snapshot = await gitSource(context, repository, { name: 'HEAD', commit: head })();
    const commit = await commitOf(snapshot.git as GitSnapshot, snapshot.differences, head);
    const trial = { commit, purpose: 'head', setup: setup || [], round: 0 } as const;
    return runInCheckout(context, { snapshot, changedPaths: [] }, trial, checks);
  });
}
