import { useLayoutEffect, useState } from 'preact/hooks';
import { errorMessage } from '../../lib/wording.ts';
import type { Progress } from '../../lib/work.ts';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Overview } from '../protocol.ts';
import type { Desk } from './desk.ts';

export type Run =
  | { status: 'idle' }
  | { status: 'running'; progress?: Progress }
  | { status: 'cancelled' }
  | { status: 'crashed'; message: string }
  | { status: 'done'; overview: Overview };

/** Verifies the desk whenever it changes. A result is tied to the desk that gave it, so none can be shown stale. */
export function useRun(desk: Desk, canRun: boolean): { run: Run; cancel: () => void } {
  const [latest, setLatest] = useState<{ desk: Desk; run: Run }>();
  const isDue = canRun && desk.items.length > 0;

  useLayoutEffect(() => {
    if (!isDue) return undefined;
    let isCurrent = true;
    const report = (run: Run) => isCurrent && setLatest({ desk, run });
    const { items, ...job } = desk;
    report({ status: 'running' });
    engine()
      .verify(items, { ...job, site: siteAddress('/') }, (progress) => report({ status: 'running', progress }))
      .then((overview) => overview && report({ status: 'done', overview }))
      .catch((error: unknown) => report({ status: 'crashed', message: errorMessage(error) }));
    return () => {
      isCurrent = false;
      engine().cancel();
    };
  }, [desk, isDue]);

  return {
    run: !isDue ? { status: 'idle' } : latest?.desk === desk ? latest.run : { status: 'running' },
    cancel() {
      engine().cancel();
      setLatest({ desk, run: { status: 'cancelled' } });
    },
  };
}
