// Runs one program and observes it.
import { spawn, type ChildProcess } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { Receipt } from '../lib/contracts/receipt-schema.ts';
import { visibleText } from '../lib/wording.ts';
import { codeOf, Failure, reasonOf } from './failure.ts';
import { toStderr } from './terminal/streams.ts';

export type Run = Omit<Receipt, 'schema_version' | 'subject_manifest_digest'>;

/** How long a program has to end once asked, and how long its leftovers may keep its output open. */
const GRACE_MS = 2000;
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const hasGroups = process.platform !== 'win32';

/** Hashes the exact bytes, and shows them as plain text on standard error. */
function observe(stream: Readable): () => Receipt['stdout'] {
  const hash = createHash('sha256');
  const decoder = new TextDecoder();
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    hash.update(chunk);
    bytes += chunk.length;
    const text = stripVTControlCharacters(decoder.decode(chunk, { stream: true }));
    toStderr(visibleText(text.replace(/\r\n?/g, '\n')));
    if (!process.stderr.writableNeedDrain) return;
    stream.pause();
    process.stderr.once('drain', () => stream.resume());
  });
  return () => ({ sha256: hash.digest('hex'), bytes });
}

/** Reaches whatever the program started, too. */
function signalAll(child: ChildProcess, signal: NodeJS.Signals) {
  try {
    if (hasGroups && child.pid) process.kill(-child.pid, signal);
    else child.kill(signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}

function cannotStart(program: string, error: unknown): Failure {
  const hint = 'There is no shell: give the program and each argument as separate words, or use `sh -c "…"`.';
  const failure = new Failure(`Cannot run ${JSON.stringify(program)}: ${reasonOf(error)}`, hint);
  failure.exitCode = codeOf(error) === 'ENOENT' ? 127 : 126;
  return failure;
}

async function start(program: string, args: string[], folder: string) {
  // Make and others take the folder from PWD, and would otherwise check the caller's.
  const env = { ...process.env, PWD: realpathSync(folder) };
  const child = spawn(program, args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'], detached: hasGroups });
  await once(child, 'spawn');
  return child;
}

export async function runCheck(command: string[], folder: string, timeoutSeconds?: number): Promise<Run> {
  const [program = '', ...args] = command;
  const started_at = new Date().toISOString();
  const child = await start(program, args, folder).catch((error: unknown) =>
    Promise.reject(cannotStart(program, error)),
  );
  const [stdout, stderr] = [observe(child.stdout), observe(child.stderr)];
  const closed = once(child, 'close');

  const timers: NodeJS.Timeout[] = [];
  const after = (milliseconds: number, act: () => void) => timers.push(setTimeout(act, milliseconds));
  const stop = (signal: NodeJS.Signals) => {
    signalAll(child, signal);
    after(GRACE_MS, () => signalAll(child, 'SIGKILL'));
  };
  let timed_out = false;
  const timeOut = () => {
    timed_out = true;
    stop('SIGTERM');
  };
  if (timeoutSeconds) after(timeoutSeconds * 1000, timeOut);
  for (const signal of FORWARDED) process.on(signal, stop);

  const [exit_code, signal] = (await once(child, 'exit')) as [number | null, string | null];
  const finished_at = new Date().toISOString();
  timers.forEach(clearTimeout);
  const abandonOutput = () => {
    // A paused stream is waiting for our own reader, not for the program.
    if (child.stdout.isPaused() || child.stderr.isPaused()) after(GRACE_MS, abandonOutput);
    else setImmediate(() => (child.stdout.destroy(), child.stderr.destroy()));
  };
  after(GRACE_MS, abandonOutput);
  await closed;
  // Nothing may be left to change the subject once it has been confirmed.
  signalAll(child, 'SIGKILL');
  timers.forEach(clearTimeout);
  for (const each of FORWARDED) process.off(each, stop);
  return { command, exit_code, signal, timed_out, started_at, finished_at, stdout: stdout(), stderr: stderr() };
}
