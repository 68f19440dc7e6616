import type { RpiReport } from '../contracts/rpi-report-schema.ts';
import { storePath } from '../contracts/store-layout.ts';
import { reportOf } from '../create/report.ts';
import type { Subject } from './callbacks.ts';
import type { Judged } from './events.ts';
import type { Loop } from './loop.ts';
import { adviceOnIntent } from './repair.ts';

export const STOP_REASONS = [
  'converged',
  'not_converged',
  'not_proven',
  'not_planned',
  'repair_budget_exhausted',
  'stalled',
  'refused',
  'timed_out',
  'cancelled',
  'agent_failed',
] as const;
export type StopReason = (typeof STOP_REASONS)[number];

export interface Stop {
  stopReason: StopReason;
  /** Why, in a sentence. */
  detail?: string;
  /** What the user may have to add to the intent. */
  advice?: string;
}

export interface LoopOutcome<Change extends Subject = Subject> extends Stop {
  status: RpiReport['status'];
  /** The repairs that have been launched for this intent, over all calls. */
  roundsUsed: number;
  /** The verdict on the files as they now are, if there is one. */
  judged?: Judged;
  subject?: Change;
  report: RpiReport;
}

export const alreadyJudged = ({ verdict }: Judged) =>
  `A validator has already answered ${verdict.verdict} for these files, so nothing was run again.`;

/** How the loop stops once its signal is aborted. */
export function stopFor(signal?: AbortSignal): Stop {
  const isTimeout = (signal?.reason as Error | undefined)?.name === 'TimeoutError';
  return isTimeout ? { stopReason: 'timed_out', detail: 'The time limit was reached.' } : { stopReason: 'cancelled' };
}

export function outcomeOf<Change extends Subject>(
  { intent, history }: Loop<unknown>,
  stop: Stop,
  subject?: Change,
  judged?: Judged,
): LoopOutcome<Change> {
  const verdict = judged?.verdict;
  const unjudged = subject ? 'NOT_PROVEN' : 'NOT_BUILT';
  const status = stop.stopReason === 'not_planned' ? 'NOT_PLANNED' : (verdict?.verdict ?? unjudged);
  const ids = intent.criteria.map(({ id }) => id);
  const report = reportOf(status, {
    intent_ref: storePath('intent', intent.digest),
    acceptance_digest: intent.digest,
    subject_manifest_digest: subject?.manifest.canonical_manifest_digest,
    verdict_ref: verdict && storePath('verdict', verdict.artifact_digest),
    verdict_digest: verdict?.artifact_digest,
    checked: verdict?.checked,
    not_checked: verdict?.not_checked ?? (ids.length > 0 ? ids : ['implement', 'validate']),
  });
  const advice = stop.advice ?? adviceOnIntent(verdict);
  return { ...stop, advice, status, roundsUsed: history.repairsUsed, judged, subject, report };
}
