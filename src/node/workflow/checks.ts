// Runs one of the settings' checks.
import type { CheckSetting } from '../../lib/contracts/settings.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { sha256 } from '../disk/hasher.ts';
import { runProgram, type ProgramRequest, type ProgramRun } from '../process/run-program.ts';

const TAIL = { bytes: 4096, lines: 15 };

/** Keeps the end of a program's output. */
export class Tail {
  readonly #chunks: Buffer[] = [];
  readonly #most: number;
  #size = 0;

  constructor(mostBytes: number) {
    this.#most = mostBytes;
  }

  add(chunk: Buffer) {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size <= 2 * this.#most) return;
    this.#chunks.splice(0, Infinity, Buffer.concat(this.#chunks).subarray(-this.#most));
    this.#size = this.#most;
  }

  get text(): string {
    return Buffer.concat(this.#chunks).subarray(-this.#most).toString();
  }
}

export interface CheckOutcome {
  run: ProgramRun;
  /** The last lines of its output. */
  tail: string;
  /** Set if it could not be started. It has then failed, with the exit code that a shell would give. */
  startFailure?: string;
}

export async function runSettingsCheck(
  check: CheckSetting,
  { onOutput, ...request }: Pick<ProgramRequest, 'cwd' | 'env' | 'signal' | 'onOutput'>,
): Promise<CheckOutcome> {
  const tail = new Tail(TAIL.bytes);
  const take: ProgramRequest['onOutput'] = (chunk, stream) => (tail.add(chunk), onOutput?.(chunk, stream));
  try {
    const run = await runProgram({ ...request, command: check.run, timeoutSeconds: check.timeout, onOutput: take });
    return { run, tail: tail.text.trimEnd().split('\n').slice(-TAIL.lines).join('\n') };
  } catch (error) {
    if (!(error instanceof EvidenceError) || !error.code.startsWith('program.')) throw error;
    const text = `${error.message} ${error.hint ?? ''}`.trim();
    onOutput?.(Buffer.from(`${text}\n`), 'stderr');
    const [now, silent] = [new Date().toISOString(), { sha256: sha256(new Uint8Array()), bytes: 0 }];
    const ending = { exit_code: error.code === 'program.not-found' ? 127 : 126, signal: null, timed_out: false };
    const run = { command: check.run, ...ending, started_at: now, finished_at: now, stdout: silent, stderr: silent };
    return { run: { ...run, cancelled: false }, tail: text, startFailure: error.message };
  }
}

export function endingOf({ cancelled, timed_out, exit_code, signal }: ProgramRun): string {
  if (cancelled || timed_out) return cancelled ? 'was stopped' : 'timed out';
  return exit_code === null ? `was ended by ${signal ?? 'a signal'}` : `exited ${exit_code}`;
}
