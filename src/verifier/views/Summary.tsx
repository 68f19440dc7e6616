import type { Review } from '../../lib/review/review.ts';
import { Result } from '../../views/Result.tsx';
import type { Overview } from '../worker/overview.ts';
import type { SignersControl } from '../state/signers.ts';
import { SignersPicker } from './Signers.tsx';

export function Summary({
  overview,
  review,
  signers,
}: {
  overview: Overview;
  review?: Review;
  signers: SignersControl;
}) {
  const { summary, hasAdvice, hasUnknownKey } = overview;
  const { status, tone, notes } = summary;
  // Evidence that only lacks a part is the commonest result, and no cause for alarm.
  const look = status === 'INCOMPLETE' && notes.length === 0 && !hasAdvice ? 'fair' : tone;
  const controls = hasUnknownKey && (
    <div class="controls">
      <SignersPicker label="Check the key against your allowed signers" control={signers} />
    </div>
  );
  return <Result summary={summary} review={review} look={look} controls={controls} />;
}
