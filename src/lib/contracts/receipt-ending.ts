// How a check ended. It is apart from the schema so that the page's main thread need not load that.
import type { Receipt } from './receipt-schema.ts';

type Ending = Pick<Receipt, 'exit_code' | 'signal' | 'timed_out'>;

/** Whether the check exited 0 in time. */
export const hasPassed = ({ exit_code, signal, timed_out }: Ending) => exit_code === 0 && signal === null && !timed_out;

export function describeEnding({ exit_code, signal, timed_out }: Ending): string {
  if (timed_out) return 'timed out';
  if (signal === null && exit_code !== null) return `exit ${exit_code}`;
  return `ended by ${signal && /^SIG[A-Z0-9+-]{1,12}$/.test(signal) ? signal : 'a signal'}`;
}
