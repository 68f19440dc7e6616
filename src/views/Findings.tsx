// The order of a result's sections, below its card. The verifier and the review file both use it.
import type { ComponentChildren } from 'preact';
import type { IntentView } from '../lib/review/intent-view.ts';
import type { Review } from '../lib/review/review.ts';
import type { Check } from '../lib/rules/check.ts';
import { amount, byteSize } from '../lib/wording.ts';
import { Change } from './Change.tsx';
import { CheckList, Checks } from './Checks.tsx';
import { Fold } from './Fold.tsx';
import { Strings } from './List.tsx';
import { WithDecisions } from './decisions.tsx';
import type { ListRows } from './surface.ts';
import { Name } from './text.tsx';

interface FindingsProps extends Record<'problems' | 'differences' | 'otherFiles' | 'notChecked', ListRows<Check>> {
  review?: Review;
  intent?: IntentView;
  /** Unfolds the list of what was not checked. */
  hasAdvice: boolean;
  /** The history and the ledgers. */
  children: ComponentChildren;
}

/** What the summary has no room for, and a reviewer may have to act on. */
export function Findings({
  problems,
  differences,
  otherFiles,
  notChecked,
  review,
  intent,
  hasAdvice,
  children,
}: FindingsProps) {
  return (
    <>
      <Checks title="Problems" rows={problems} />
      <Checks title="Differences" rows={differences} filterable />
      {review && <Change review={review} />}
      {children}
      <Checks title="Other files" rows={otherFiles} lead="These do not change the result." />
      {intent && <Intent {...intent} />}
      {notChecked.length > 0 && (
        <Fold title={`Not checked (${amount(notChecked.length)})`} isNeeded={hasAdvice}>
          <CheckList rows={notChecked} of="open checks" />
        </Fold>
      )}
    </>
  );
}

function Intent({ file, size, text, isCut }: IntentView) {
  return (
    <Fold title="The intent">
      <p class="quiet">
        <Name>{file}</Name>, {byteSize(size)}.{text === undefined && ' It is too large to show here.'}
        {isCut && ' Only its start is shown.'}
      </p>
      {text && (
        <div class="intent" tabIndex={0} role="group" aria-label="The intent’s text">
          <bdi class="prose">
            <WithDecisions>{text}</WithDecisions>
          </bdi>
        </div>
      )}
    </Fold>
  );
}

interface DetailsProps {
  notVerified: string[];
  checks: ListRows<Check>;
  isNeeded?: boolean;
  children: ComponentChildren;
}

/** The evidence itself, folded away. */
export function Details({ notVerified, checks, isNeeded, children }: DetailsProps) {
  return (
    <Fold title="Details" isNeeded={isNeeded}>
      {notVerified.length > 0 && (
        <Fold title="Not verified" isNeeded>
          <Strings rows={notVerified} of="Not verified" />
        </Fold>
      )}
      {children}
      <Fold title={`Every check (${amount(checks.length)})`}>
        <CheckList rows={checks} of="checks" filterable brief />
      </Fold>
    </Fold>
  );
}
