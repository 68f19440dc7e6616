import type { Remote } from 'comlink';
import { useEffect, useState } from 'preact/hooks';
import { engine } from '../engine.ts';
import type { Session } from '../worker/session.ts';

/** Asks the worker whenever a key changes. The last reply stays until the next arrives, and a late one is ignored. */
export function useWorker<Reply>(ask: ((session: Remote<Session>) => Promise<Reply>) | undefined, keys: unknown[]) {
  const [reply, setReply] = useState<Reply>();
  useEffect(() => {
    let isCurrent = true;
    if (ask)
      void engine()
        .session.then(ask)
        .then((next) => isCurrent && next && setReply(next));
    return () => void (isCurrent = false);
  }, keys);
  return reply;
}
