// `validate --dry-run`: what would be judged, and how. It launches nothing and writes nothing.
import { exemptMatcher, planChecks } from '../../lib/contracts/settings.ts';
import { requireCriteria, termsIn } from '../../lib/loop/fixed-intent.ts';
import { kindOfChange } from '../../lib/policy/change.ts';
import { skippedChecks } from '../change/subject.ts';
import { hasCleanCheckout } from '../checks/programs.ts';
import { withReadingContext, type ReadingContext } from '../project/context.ts';
import { openWithIntent } from './find-intent.ts';
import type { OpenChange } from './open-change.ts';
import type { WorkflowRequest } from './request.ts';

export type Preview = Awaited<ReturnType<typeof previewOf>>;

export async function previewValidation(request: WorkflowRequest) {
  const { warnings, ...preview } = await withReadingContext(request, async (context) => {
    const change = await openWithIntent(context, request);
    requireCriteria(change.intent, change.intentName);
    return previewOf(change);
  });
  return preview;
}

async function previewOf({ project, intent, settings, start, subjectIn }: OpenChange<ReadingContext>) {
  const subject = await subjectIn(start);
  const [isExempt, outside] = [exemptMatcher(settings), new Set(subject?.outsideScope)];
  const dead = (subject ? await skippedChecks(subject, settings) : []).filter((each) => each.matches_no_file);
  return {
    title: intent.title,
    ...termsIn(intent),
    /** What looks like criteria, and was not read as such. */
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
