import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Launch, LaunchRequest } from './launch.ts';

/** Windows has no signals to pass on, so stopping a program ends it at once, with its children. */
export async function launchOnWindows({ path, args, cwd, env, input }: LaunchRequest): Promise<Launch> {
  const child = spawn(path, args, { cwd, env, windowsHide: true });
  await once(child, 'spawn');
  child.stdin.on('error', () => undefined).end(input ?? '');
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  const end = () => {
    if (child.exitCode === null) spawnSync(taskkill, ['/pid', String(child.pid), '/t', '/f']);
  };
  return {
    stdout: child.stdout,
    stderr: child.stderr,
    ended: new Promise((resolve) => child.once('exit', (exit_code, signal) => resolve({ exit_code, signal }))),
    signal: end,
    close: () => Promise.resolve().then(end),
  };
}
