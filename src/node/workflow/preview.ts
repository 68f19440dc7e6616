// `validate --dry-run`: what would be judged, and how. It launches nothing and writes nothing.
import type { Intent } from '../../lib/contracts/intent.ts';
import { exemptMatcher, planChecks } from '../../lib/contracts/settings.ts';
import { termsIn, requireCriteria } from '../../lib/loop/fixed-intent.ts';
import { kindOfChange } from '../../lib/policy/change.ts';
import { skippedChecks } from '../change/measure.ts';
import { hasCleanCheckout } from '../checks/programs.ts';
import type { ReadingContext } from '../project/context.ts';
import { withReadingContext } from './context.ts';
import { openWithIntent } from './find-intent.ts';
import { type OpenChange } from './open-change.ts';
import type { WorkflowRequest } from './request.ts';

export interface Preview extends ReturnType<typeof termsIn> {
  title: string;
  /** What looks like criteria, and was not read as such. */
  passed_over: Intent['passedOver'];
  changes: { path: string; change: ReturnType<typeof kindOfChange>; exempt: boolean; outside_write_scope: boolean }[];
  place: 'clean-checkout' | 'in-place';
  checks: { id: string; command: string[]; selected: boolean; reason: string }[];
}

export async function previewValidation(request: WorkflowRequest): Promise<Preview> {
  const { preview } = await withReadingContext(request, async (context) => {
    const change = await openWithIntent(context, request);
    requireCriteria(change.intent, change.intentName);
    return { preview: await previewOf(change) };
  });
  return preview;
}

async function previewOf({
  project,
  intent,
  settings,
  start,
  subjectIn,
}: OpenChange<ReadingContext>): Promise<Preview> {
  const subject = await subjectIn(start);
  const [isExempt, outside] = [exemptMatcher(settings), new Set(subject?.outsideScope)];
  const dead = (subject ? await skippedChecks(subject, settings) : []).filter((each) => each.matches_no_file);
  return {
    title: intent.title,
    ...termsIn(intent),
    passed_over: intent.passedOver,
    changes: (subject?.outline.differences ?? []).map((difference) => {
      const { path } = difference;
      return { path, change: kindOfChange(difference), exempt: isExempt(path), outside_write_scope: outside.has(path) };
    }),
    place: hasCleanCheckout(project, settings) ? 'clean-checkout' : 'in-place',
    checks: planChecks(settings, subject?.changedPaths ?? []).map(({ check: { id, run }, isSelected, reason }) => ({
      id,
      command: run,
      selected: isSelected,
      reason: dead.some((each) => each.id === id) ? 'its paths match no file of the project' : reason,
    })),
  };
}
