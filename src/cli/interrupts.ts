import { exitCodeForSignal, Interrupted } from '../node/process/signals.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/**
 * From now on these signals no longer end this process. The first aborts the returned signal, with an `Interrupted` as
 * its reason, and fixes the exit code at 128 plus its number, whatever the command goes on to set.
 */
export function abortOnInterrupt(): AbortSignal {
  const controller = new AbortController();
  for (const name of SIGNALS) {
    process.on(name, () => {
      if (controller.signal.aborted) return;
      process.once('exit', () => (process.exitCode = exitCodeForSignal(name)));
      controller.abort(new Interrupted(name));
    });
  }
  return controller.signal;
}
