import { constants } from 'node:os';

/** The reason of an `AbortSignal` that a signal to this process set off. `runProgram` passes that signal on. */
export class Interrupted extends Error {
  override readonly name = 'Interrupted';
  readonly signal: NodeJS.Signals;

  constructor(signal: NodeJS.Signals) {
    super(`Cancelled by ${signal}.`);
    this.signal = signal;
  }
}

/** The signal that an abort's reason names, as an `Interrupted` or as the name alone. Any other reason is SIGTERM. */
export function signalFor(reason: unknown): NodeJS.Signals {
  const name = reason instanceof Interrupted ? reason.signal : reason;
  return typeof name === 'string' && Object.hasOwn(constants.signals, name) ? (name as NodeJS.Signals) : 'SIGTERM';
}

/** A real-time signal has no name, and is called by its number: `SIG35`. */
export function signalName(number: number): string {
  return Object.entries(constants.signals).find(([, each]) => each === number)?.[0] ?? `SIG${number}`;
}

/** 128 plus the signal's number, as a shell reports it. */
export function exitCodeForSignal(name: string): number {
  const numbers: Partial<Record<string, number>> = constants.signals;
  return 128 + (numbers[name] ?? (Number(name.slice('SIG'.length)) || 0));
}
