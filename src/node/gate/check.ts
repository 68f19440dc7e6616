// `gate check`: runs the working copy's checks, and reports in the shape of upstream's `ao gate check`.
import { describeEnding, hasPassed } from '../../lib/contracts/receipt-ending.ts';
import { planChecks, SETTINGS_FILE, type CheckSetting } from '../../lib/contracts/settings.ts';
import { compareCodePoints } from '../../lib/encoding/canonical.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { pathsOf } from '../../lib/paths.ts';
import { commandLine } from '../../lib/wording.ts';
import { programOf, runCheckProgram } from '../checks/runner.ts';
import { withoutRepository } from '../git/command.ts';
import type { Observer } from '../observer.ts';
import { withProject, type Project, type ProjectRequest } from '../project/project.ts';
import { requireSettings, workingSettings } from '../project/settings.ts';
import { DEFAULT_SCOPE, differencesIn, requireScope } from './check-scope.ts';

export interface GateCheckRequest extends Omit<ProjectRequest, 'evidenceRoot'> {
  /** Runs every check of both tiers, whatever has changed. */
  full?: boolean;
  /** `change` unless given, or `head`, `staged`, `worktree`, `upstream` or `range:A..B`. */
  scope?: string;
  /** Stops at the first blocking check that fails. */
  failFast?: boolean;
  signal?: AbortSignal;
  observer?: Observer;
}

export interface GateResult extends ReturnType<typeof rowOf> {
  /** `UNKNOWN`: its program could not be started. */
  status: 'PASS' | 'FAIL' | 'UNKNOWN';
  reason: string;
  selected_reason: string;
  log_tail?: string;
  duration_ms: number;
}

function rowOf({ id, tier, blocking, run }: CheckSetting) {
  const command = commandLine(run);
  return { name: id, tier, blocking, workflow_backing: command, artifact_path: SETTINGS_FILE, repair_hint: command };
}

async function select(project: Project, { full, scope = DEFAULT_SCOPE, base }: GateCheckRequest) {
  requireScope(scope);
  const { repository } = project;
  const settings = requireSettings(project, workingSettings(project));
  settings.checks.sort((a, b) => compareCodePoints(a.id, b.id));
  if (!repository && !full && scope !== DEFAULT_SCOPE) {
    throw new EvidenceError('git.failed', `The scope ${scope} needs Git, and this folder is not in a repository.`, {
      hint: 'Leave out --scope.',
    });
  }
  const changed = full || !repository ? [] : pathsOf(await differencesIn(repository, scope, base));
  const decided = planChecks(settings, changed).map((planned) => {
    if (full) return { ...planned, isSelected: true, reason: 'every check runs under --full' };
    if (repository || planned.check.tier === 'full') return planned;
    return { ...planned, isSelected: true, reason: 'without Git, any path may have changed' };
  });
  return {
    about: { mode: full ? 'full' : 'fast', scope, changed_files_count: changed.length },
    selected: decided.filter(({ isSelected }) => isSelected),
    skipped: decided.filter(({ isSelected }) => !isSelected),
  };
}

/** What `runGateChecks` would run, and why. */
export function planGateChecks(request: GateCheckRequest = {}) {
  return withProject(request, async (project) => {
    const { about, selected, skipped } = await select(project, request);
    const rows = (list: typeof selected) => list.map(({ check, reason }) => ({ ...rowOf(check), reason }));
    return {
      plan: { dry_run: true, ...about, selected_count: selected.length, skipped_count: skipped.length },
      selected: rows(selected),
      ...(skipped.length > 0 && { skipped: rows(skipped) }),
    };
  });
}

export const blocks = ({ blocking, status }: GateResult) => blocking && status !== 'PASS';

async function runOne({ top, env }: Project, check: CheckSetting, selected_reason: string, request: GateCheckRequest) {
  const { signal, observer, scope } = request;
  const range = scope?.startsWith('range:') && { AGENTOPS_GATE_RANGE: scope.slice('range:'.length) };
  const view = observer?.step?.({ kind: 'check', round: 0, name: check.id });
  const startedAt = Date.now();
  const program = programOf(check, top, { ...withoutRepository(env), ...range });
  const { run, tail, startFailure } = await runCheckProgram({ ...program, signal });
  view?.end?.({ failure: hasPassed(run) ? undefined : describeEnding(run) });
  signal?.throwIfAborted();
  const failure = startFailure ? 'UNKNOWN' : 'FAIL';
  return {
    ...rowOf(check),
    status: hasPassed(run) ? 'PASS' : failure,
    // Upstream's report says "exit 1".
    reason: startFailure?.message ?? describeEnding(run).replace(/^exited/, 'exit'),
    selected_reason,
    ...(tail && { log_tail: tail }),
    duration_ms: Date.now() - startedAt,
  } satisfies GateResult;
}

/**
 * Does what `ao-evidence gate check` does, and resolves to its JSON. It stores no receipt and makes no verdict.
 *
 * @example
 * ```ts
 * import { runGateChecks } from 'agentops-evidence/node';
 *
 * const { gates } = await runGateChecks({ scope: 'staged' });
 * const isClear = gates.every(({ blocking, status }) => !blocking || status === 'PASS');
 * ```
 */
export function runGateChecks(request: GateCheckRequest = {}) {
  const startedAt = new Date();
  return withProject(request, async (project) => {
    const { about, selected, skipped } = await select(project, request);
    const gates: GateResult[] = [];
    for (const { check, reason } of selected) {
      if (request.failFast && gates.some(blocks))
        skipped.push({ check, isSelected: false, reason: 'an earlier check failed, under --fail-fast' });
      else gates.push(await runOne(project, check, reason, request));
    }
    const counted = (status: GateResult['status']) => gates.filter((gate) => gate.status === status).length;
    const summary = {
      total: gates.length,
      passed: counted('PASS'),
      warned: 0,
      failed: counted('FAIL'),
      skipped: 0,
      unknown: counted('UNKNOWN'),
    };
    return {
      run: { ...about, started_at: startedAt.toISOString(), elapsed_ms: Date.now() - startedAt.getTime(), summary },
      gates,
      ...(skipped.length > 0 && {
        skipped_gates: skipped.map(({ check, reason }) => ({ ...rowOf(check), skip_reason: reason })),
      }),
    };
  });
}
