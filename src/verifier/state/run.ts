import { useLayoutEffect, useState } from 'preact/hooks';
import { errorMessage } from '../../lib/wording.ts';
import type { Progress } from '../../lib/run-context.ts';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Overview } from '../worker/overview.ts';
import type { PageInputs } from './inputs.ts';

export type RunState =
  | { status: 'idle' }
  | { status: 'running'; progress?: Progress }
  | { status: 'cancelled' }
  | { status: 'crashed'; message: string }
  | { status: 'done'; overview: Overview };

/** Verifies the inputs whenever they change. A result is tied to the inputs that gave it, so none can be shown stale. */
export function useRun(inputs: PageInputs, canRun: boolean): { run: RunState; cancel: () => void } {
  const [latest, setLatest] = useState<{ inputs: PageInputs; run: RunState }>();
  const isDue = canRun && inputs.items.length > 0;

  useLayoutEffect(() => {
    if (!isDue) return undefined;
    let isCurrent = true;
    const report = (run: RunState) => isCurrent && setLatest({ inputs, run });
    const { items, ...job } = inputs;
    report({ status: 'running' });
    engine()
      .verify(items, { ...job, site: siteAddress('/') }, (progress) => report({ status: 'running', progress }))
      .then((overview) => overview && report({ status: 'done', overview }))
      .catch((error: unknown) => report({ status: 'crashed', message: errorMessage(error) }));
    return () => {
      isCurrent = false;
      engine().cancel();
    };
  }, [inputs, isDue]);

  const run: RunState = latest?.inputs === inputs ? latest.run : { status: 'running' };
  return {
    run: isDue ? run : { status: 'idle' },
    cancel() {
      engine().cancel();
      setLatest({ inputs, run: { status: 'cancelled' } });
    },
  };
}
