// Node gives a child sockets, on which `> /dev/stderr` fails, and reports death by a real-time signal as exit 0. So the
// output goes to named pipes, and a shell waits for the program. The shell never reads the command as text.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, constants, mkdtempSync, openSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { cannotWrite } from '../system-errors.ts';
import { endDescendants, MARK_DESCRIPTOR, signalDescendants } from './descendants.ts';
import { cannotRun } from './find-program.ts';
import type { Ending, Launch, LaunchRequest } from './launch.ts';
import { signalName } from './signals.ts';
import { startWatchdog, type Watchdog } from './watchdog.ts';

type Shell = ChildProcessByStdio<null, Readable, Readable>;

const NOT_STARTED = 'not started\n';

/** dash drops variables with names such as `a.b`. Each travels under a plain name, and `env` puts it back. */
function carryOddNames({ env, path }: LaunchRequest) {
  const odd = Object.entries(env).filter(([name, value]) => value !== undefined && !/^[A-Za-z_]\w*$/.test(name));
  // `env` would take such a path for one more variable.
  const carried = path.includes('=') ? [] : odd.map(([name, value = '']) => `${name}=${value}`);
  const names = carried.map((_, index) => `EVIDENCE_CARRIED_${index}`);
  const words = ['/usr/bin/env', ...names.map((name) => `-u ${name}`), '--', ...names.map((name) => `"$${name}"`)];
  return {
    prefix: names.length > 0 ? words.join(' ') : '',
    variables: Object.fromEntries(names.map((name, index) => [name, carried[index]])),
  };
}

/** The trap on EXIT runs only if `exec` fails. */
const scriptWith = (prefix: string) => `trap : HUP INT QUIT TERM
(trap 'echo ${NOT_STARTED.trim()} >&${MARK_DESCRIPTOR}' EXIT; exec ${prefix} "$@" >&3 2>&4 3>&- 4>&-)
echo $?`;

async function endingOf(shell: Shell): Promise<Ending> {
  const exit = once(shell, 'exit') as Promise<[number | null, string | null]>;
  const [status, remark, [, ownSignal]] = await Promise.all([text(shell.stdout), text(shell.stderr), exit]);
  if (!/^\d+\n$/.test(status)) return { exit_code: null, signal: ownSignal ?? 'SIGRT' };
  // Only its remark, such as "Killed", tells a signal from `exit 137`. It makes none for SIGINT and SIGPIPE.
  const code = Number(status);
  return code > 128 && remark ? { exit_code: null, signal: signalName(code % 128) } : { exit_code: code, signal: null };
}

function start(request: LaunchRequest, folder: string, variable: string) {
  const at = (name: string) => join(folder, name);
  const forProgram: number[] = [];
  const open = (name: string, flags: string | number) => {
    const descriptor = openSync(at(name), flags);
    forProgram.push(descriptor);
    return descriptor;
  };
  const reader = (name: string) =>
    new Socket({ fd: openSync(at(name), constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  // Input is a file: nothing waits if it is never read, and `/dev/stdin` opens at any time.
  writeFileSync(at('stdin'), request.input ?? '');
  const [stdout, stderr] = [reader('stdout'), reader('stderr')];
  try {
    const stdio = new Array<number | 'pipe' | 'ignore'>(MARK_DESCRIPTOR).fill('ignore');
    const input = request.input === undefined ? 'ignore' : open('stdin', 'r');
    stdio.splice(0, 5, input, 'pipe', 'pipe', open('stdout', 'w'), open('stderr', 'w'));
    stdio.push(open('mark', 'a'));
    const { prefix, variables } = carryOddNames(request);
    const first = request.name.startsWith('-') || request.name.includes('=') ? request.path : request.name;
    const shell = spawn('/bin/sh', ['-c', scriptWith(prefix), 'ao-evidence', first, ...request.args], {
      cwd: request.cwd,
      env: { ...request.env, ...variables, [variable]: '1' },
      detached: true,
      stdio,
    }) as Shell;
    return { shell, stdout, stderr };
  } catch (error) {
    for (const stream of [stdout, stderr]) stream.destroy();
    throw error;
  } finally {
    forProgram.forEach((descriptor) => closeSync(descriptor));
  }
}

async function prepare(variable: string): Promise<{ folder: string; watchdog: Watchdog }> {
  let folder: string | undefined;
  try {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'ao-evidence-program-')));
    return { folder, watchdog: await startWatchdog(folder, variable) };
  } catch (error) {
    if (folder) rmSync(folder, { recursive: true, force: true });
    throw cannotWrite(tmpdir(), error, `in the temporary folder ${JSON.stringify(tmpdir())}`);
  }
}

export async function launchOnPosix(request: LaunchRequest): Promise<Launch> {
  const variable = `EVIDENCE_LAUNCH_${randomBytes(8).toString('hex')}`;
  const { folder, watchdog } = await prepare(variable);
  const cleanUp = async () => {
    rmSync(folder, { recursive: true, force: true });
    await watchdog.dismiss();
  };
  try {
    const { shell, stdout, stderr } = start(request, folder, variable);
    if (shell.pid === undefined) throw (await once(shell, 'error'))[0];
    const marks = { leader: shell.pid, variable, file: join(folder, 'mark') };
    watchdog.watch(marks.leader);
    const ended = endingOf(shell).then((ending) => {
      const hasStarted = statSync(marks.file, { throwIfNoEntry: false })?.size !== NOT_STARTED.length;
      if (hasStarted || !ending.exit_code) return ending;
      const hint = 'If it is a script, check that its first line names a program that is there, and ends in LF.';
      throw cannotRun(request.name, 'the system could not start it.', ending.exit_code === 127, hint);
    });
    return {
      stdout,
      stderr,
      ended,
      signal: (name) => void signalDescendants(marks, name),
      close: () => endDescendants(marks).finally(cleanUp),
    };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
