import type { Review } from '../../lib/review/review.ts';
import { errorMessage } from '../../lib/wording.ts';
import type { Overview } from '../worker/overview.ts';
import { useWorker } from './worker.ts';

/** The diff follows the result, and is tied to it, so that none can be shown under another's headline. */
export function useReview(overview?: Overview): { review?: Review; error?: string } {
  const latest = useWorker(
    overview &&
      ((session) =>
        session.review().then(
          (review) => ({ overview, review }),
          (error: unknown) => ({ overview, error: errorMessage(error) }),
        )),
    [overview],
  );
  return latest && latest.overview === overview ? latest : {};
}
