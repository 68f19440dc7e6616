import { spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { codeOf, reasonOf } from '../system-errors.ts';
import { cannotRun } from './find-program.ts';
import type { ProgramExit, Launch, LaunchRequest } from './launch.ts';

const TASKKILL_MS = 10_000;

/**
 * Windows has no signals to pass on, so stopping a program ends it at once, with its children. A `.cmd` file needs
 * `cmd.exe`, for which cross-spawn quotes each argument. It refuses one with a line break, which cannot be quoted.
 */
export async function launchOnWindows({ name, path, args, cwd, env, input }: LaunchRequest): Promise<Launch> {
  const child = spawn(path, args, { cwd, env, windowsHide: true }) as ChildProcessWithoutNullStreams;
  await once(child, 'spawn');
  child.stdin.on('error', () => undefined).end(input ?? '');
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  const end = () => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    const flags = ['/pid', String(child.pid), '/t', '/f'];
    const { status } = spawnSync(taskkill, flags, { windowsHide: true, timeout: TASKKILL_MS });
    // Its children may then live on, but the time limit holds.
    if (status !== 0) child.kill('SIGKILL');
  };
  const ended = new Promise<ProgramExit>((resolve, reject) => {
    child.once('exit', (exit_code, signal) => resolve({ exit_code, signal }));
    child.on('error', (error) => {
      const hint = 'If it is a script, check that its first line names a program that is there.';
      reject(cannotRun(name, reasonOf(error), codeOf(error) === 'ENOENT', hint));
    });
  });
  return { stdout: child.stdout, stderr: child.stderr, ended, signal: end, close: () => Promise.resolve().then(end) };
}
