import { requestOf } from '../../lib/inputs/scenario.ts';
import { summarise } from '../../lib/report/summary.ts';
import { reviewOf } from '../../lib/review/review.ts';
import { readSource } from '../../lib/review/source.ts';
import { verify } from '../../lib/verify.ts';
import { EXAMPLES } from '../../site/examples/scenarios.ts';
import { Result } from '../../views/Result.tsx';

const verification = await verify(requestOf(EXAMPLES.review));
const summary = summarise(verification);
// The diff is not on this page, so no reference may link to it.
const review = { ...reviewOf(await readSource(verification)), files: [] };

/** The verifier's first sample, drawn by its own views when the site is built. */
export function SampleReview() {
  return (
    <div class="verifier not-content" data-tone={summary.tone} data-pagefind-ignore>
      <Result summary={summary} review={review} />
    </div>
  );
}
