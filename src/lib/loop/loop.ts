import type { LoopOptions, ValidateCallbacks } from './callbacks.ts';
import type { FixedIntent } from './fixed-intent.ts';
import { History } from './history.ts';

/** What every step of one call works with. */
export interface Loop<Callbacks = ValidateCallbacks> {
  intent: FixedIntent;
  history: History;
  callbacks: Callbacks;
  hasSecondValidator: boolean;
  signal?: AbortSignal;
}

/** What testing a change needs, which is no agent and no history. */
export type Tester = Pick<Loop<Omit<ValidateCallbacks, 'launch'>>, 'intent' | 'callbacks' | 'signal'>;

export function startLoop<Callbacks extends Pick<ValidateCallbacks, 'record' | 'recordedElsewhere'>>(
  { task, history, hasSecondValidator = false, signal }: LoopOptions,
  callbacks: Callbacks,
) {
  return { intent: task, history: new History(history, callbacks), callbacks, hasSecondValidator, signal };
}

export const newContextId = (role: string) => `${role}-${crypto.randomUUID()}`;

/** Resolves to undefined if the signal stopped the work. Any other error is the caller's, and is thrown. */
export async function unlessAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (signal?.aborted && error === signal.reason) return undefined;
    throw error;
  }
}
