import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { EvidenceError, invalidRequest } from '../../lib/errors.ts';
import { reading, reasonOf } from '../system-errors.ts';
import { cannotRun, requireProgram } from './find-program.ts';
import { launchOnPosix } from './launch-posix.ts';
import type { ProgramExit, Launch } from './launch.ts';
import { signalFor } from './signals.ts';

export interface ProgramRequest {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  /** The current folder unless given. */
  cwd?: string;
  /** The whole environment. This process's unless given. */
  env?: NodeJS.ProcessEnv;
  /** Its standard input, which it need not read. */
  input?: string | Uint8Array;
  timeoutSeconds?: number;
  /** Cancels the run. If the reason names a signal, the program gets that one; otherwise SIGTERM. */
  signal?: AbortSignal;
  /** Gets the exact bytes. While a promise that it returns is pending, no more is read. If it throws, the run ends. */
  onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => unknown;
}

/** A receipt's facts. A cancelled run has no exit code, whatever the program exited with, and gets no receipt. */
export type ProgramRun = Omit<Receipt, 'schema_version' | 'subject_manifest_digest'> & { cancelled: boolean };

/** How long a program has to end once asked. */
const GRACE_MS = 2000;
/** How long what it left running, such as `tee`, may go on writing. */
const LEFTOVERS_MS = 1000;
/** A timer set further ahead fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

async function within(milliseconds: number, work: Promise<unknown>) {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)))]);
  clearTimeout(timer);
  // After a stall the timer fires first, and what is ready to be read still needs its turn.
  await new Promise(setImmediate);
}

function observe(stream: Readable, use: (chunk: Buffer) => unknown, fail: (error: unknown) => void) {
  const hash = createHash('sha256');
  let bytes = 0;
  let mayPause = true;
  stream.on('error', fail).on('data', (chunk: Buffer) => {
    hash.update(chunk);
    bytes += chunk.length;
    try {
      const pending = use(chunk);
      if (!(pending instanceof Promise)) return;
      if (mayPause) stream.pause();
      void pending.catch(fail).finally(() => stream.resume());
    } catch (error) {
      fail(error);
    }
  });
  return {
    closed: new Promise((resolve) => stream.once('close', resolve)),
    /** What is left in a pipe is small, and must not be lost to a slow reader. */
    readToEnd() {
      mayPause = false;
      stream.resume();
    },
    finish() {
      stream.destroy();
      return { sha256: hash.digest('hex'), bytes };
    },
  };
}

async function start({ command, cwd = '.', env = process.env, input }: ProgramRequest): Promise<Launch> {
  const [name = '', ...args] = command;
  if (name === '') throw invalidRequest('The program’s name is empty.', 'Name one.');
  const folder = reading('the folder', cwd, () => realpathSync(`${cwd}/.`));
  const path = requireProgram(name, { cwd: folder, env });
  const launch = process.platform === 'win32' ? (await import('./launch-windows.ts')).launchOnWindows : launchOnPosix;
  try {
    // Make and others take the folder from PWD, and would otherwise work in the caller's.
    return await launch({ name, path, args, cwd: folder, env: { ...env, PWD: folder }, input });
  } catch (error) {
    if (error instanceof EvidenceError) throw error;
    throw cannotRun(name, reasonOf(error), false, 'Check the command and its environment.');
  }
}

async function follow(launch: Launch, { timeoutSeconds, signal, onOutput }: ProgramRequest) {
  const timers: NodeJS.Timeout[] = [];
  const stop = (name: NodeJS.Signals) => {
    launch.signal(name);
    timers.push(setTimeout(() => launch.signal('SIGKILL'), GRACE_MS));
  };
  const failures: unknown[] = [];
  const fail = (error: unknown) => {
    if (failures.push(error) === 1) launch.signal('SIGKILL');
  };
  const stdout = observe(launch.stdout, (chunk) => onOutput?.(chunk, 'stdout'), fail);
  const stderr = observe(launch.stderr, (chunk) => onOutput?.(chunk, 'stderr'), fail);
  const closed = Promise.all([stdout.closed, stderr.closed]);

  let timed_out = false;
  const timeOut = () => {
    timed_out = true;
    stop('SIGTERM');
  };
  if (timeoutSeconds !== undefined) timers.push(setTimeout(timeOut, Math.min(timeoutSeconds * 1000, LONGEST_MS)));
  const cancel = () => stop(signalFor(signal?.reason));
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();

  const ending = await launch.ended.catch(
    (error: unknown): ProgramExit => (fail(error), { exit_code: null, signal: null }),
  );
  const finished_at = new Date().toISOString();
  signal?.removeEventListener('abort', cancel);
  timers.forEach(clearTimeout);
  for (const output of [stdout, stderr]) output.readToEnd();
  await within(LEFTOVERS_MS, closed);
  await launch.close();
  await within(LEFTOVERS_MS, closed);
  const outputs = { stdout: stdout.finish(), stderr: stderr.finish() };
  if (failures.length > 0) throw failures[0];
  return { ...ending, timed_out, finished_at, ...outputs };
}

/** The run of a program that was never started. */
export function emptyRun(command: readonly string[]): ProgramRun {
  const [now, silent] = [new Date().toISOString(), { sha256: createHash('sha256').digest('hex'), bytes: 0 }];
  const ending = { exit_code: null, signal: null, timed_out: false, cancelled: false };
  return { command: [...command], started_at: now, finished_at: now, ...ending, stdout: silent, stderr: silent };
}

/**
 * Runs a program to its end, then ends whatever it left running. It rejects only if the program cannot be started, or
 * `onOutput` fails. If this process is killed meanwhile, the program is killed too.
 *
 * @example
 * ```ts
 * import { runProgram } from 'agentops-evidence/node';
 *
 * const run = await runProgram({
 *   command: ['npm', 'test'],
 *   timeoutSeconds: 600,
 *   onOutput: (chunk) => process.stderr.write(chunk),
 * });
 * console.log(run.exit_code, run.stdout.sha256);
 * ```
 */
export async function runProgram(request: ProgramRequest): Promise<ProgramRun> {
  const { signal } = request;
  const run = emptyRun(request.command);
  if (!signal?.aborted) Object.assign(run, await follow(await start(request), request));
  return signal?.aborted ? { ...run, exit_code: null, signal: signalFor(signal.reason), cancelled: true } : run;
}
