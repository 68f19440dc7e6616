// Node gives a child sockets, on which `> /dev/stderr` fails, and reports death by a real-time signal as exit 0. So the
// output goes to named pipes, and a shell waits for the program. The shell never reads the command as text.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { cannotWrite } from '../system-errors.ts';
import { endDescendants, MARK_DESCRIPTOR, signalDescendants, startTimeOf } from './descendants.ts';
import { cannotRun } from './find-program.ts';
import type { ProgramExit, Launch, LaunchRequest } from './launch.ts';
import { readNamedPipe } from './named-pipe.ts';
import { signalName } from './signals.ts';
import { startWatchdog } from './watchdog.ts';

type Shell = ChildProcessByStdio<null, Readable, null>;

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

/** If `exec` fails, dash runs the trap. bash may not, but goes on to the next line if it is outside a subshell. */
const starter = (prefix: string) => `[ "$BASH_VERSION" ] && shopt -s execfail
fail() { status=$?; trap - EXIT; echo ${NOT_STARTED.trim()} >&${MARK_DESCRIPTOR}; exit $status; }
trap fail EXIT
exec ${prefix} "$@" >&3 2>&4 3>&- 4>&-
fail`;

/**
 * Its arguments are a shell that runs `starter`. In POSIX mode bash would not remark on a signal. What a shell says as it
 * starts, such as that the locale is missing, must not be taken for that remark.
 */
const WAITER = `command set +o posix
exec 2>&1
trap : HUP INT QUIT TERM
(exec "$@" 2>/dev/null)
echo $?`;

async function endingOf(shell: Shell): Promise<ProgramExit> {
  const exit = once(shell, 'exit') as Promise<[number | null, string | null]>;
  const [said, [, ownSignal]] = await Promise.all([text(shell.stdout), exit]);
  const [, remark, status] = /^([^]*\n)?(\d+)\n$/.exec(said) ?? [];
  if (!status) return { exit_code: null, signal: ownSignal ?? 'SIGRT' };
  // Only its remark, such as "Killed", tells a signal from `exit 137`. It makes none for SIGINT and SIGPIPE.
  const code = Number(status);
  return code > 128 && remark ? { exit_code: null, signal: signalName(code % 128) } : { exit_code: code, signal: null };
}

function start(request: LaunchRequest, sh: string, folder: string, variable: string) {
  const at = (name: string) => join(folder, name);
  const forProgram: number[] = [];
  const open = (name: string, flags: string) => {
    const descriptor = openSync(at(name), flags);
    forProgram.push(descriptor);
    return descriptor;
  };
  // Input is a file: nothing waits if it is never read, and `/dev/stdin` opens at any time.
  if (request.input !== undefined) writeFileSync(at('stdin'), request.input);
  const [stdout, stderr] = [readNamedPipe(at('stdout')), readNamedPipe(at('stderr'))];
  try {
    const stdio = new Array<number | 'pipe' | 'ignore'>(MARK_DESCRIPTOR).fill('ignore');
    const input = request.input === undefined ? 'ignore' : open('stdin', 'r');
    stdio.splice(0, 5, input, 'pipe', 'ignore', open('stdout', 'w'), open('stderr', 'w'));
    stdio.push(open('mark', 'a'));
    const { prefix, variables } = carryOddNames(request);
    const first = request.name.startsWith('-') || request.name.includes('=') ? request.path : request.name;
    const starting = [sh, '-c', starter(prefix), 'ao-evidence', first, ...request.args];
    const shell = spawn(sh, ['-c', WAITER, 'ao-evidence', ...starting], {
      cwd: request.cwd,
      env: { ...request.env, ...variables, [variable]: '1' },
      detached: true,
      stdio,
    }) as Shell;
    return { shell, stdout, stderr };
  } catch (error) {
    for (const { stream } of [stdout, stderr]) stream.destroy();
    throw error;
  } finally {
    forProgram.forEach((descriptor) => closeSync(descriptor));
  }
}

async function prepare(variable: string) {
  let folder: string | undefined;
  try {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'ao-evidence-program-')));
    return { folder, watchdog: await startWatchdog(folder, variable) };
  } catch (error) {
    if (folder) rmSync(folder, { recursive: true, force: true });
    throw cannotWrite(tmpdir(), error, `in the temporary folder ${JSON.stringify(tmpdir())}`);
  }
}

export async function launchOnPosix(request: LaunchRequest, sh = '/bin/sh'): Promise<Launch> {
  const variable = `EVIDENCE_LAUNCH_${randomBytes(8).toString('hex')}`;
  const { folder, watchdog } = await prepare(variable);
  const cleanUp = () => {
    rmSync(folder, { recursive: true, force: true });
    watchdog.dismiss();
  };
  try {
    const { shell, stdout, stderr } = start(request, sh, folder, variable);
    if (shell.pid === undefined) throw (await once(shell, 'error'))[0];
    const marks = { leader: shell.pid, since: startTimeOf(shell.pid), variable, file: join(folder, 'mark') };
    watchdog.watch(marks.leader);
    const ended = endingOf(shell).then((ending) => {
      for (const pipe of [stdout, stderr]) pipe.watchForEnd();
      const hasStarted = statSync(marks.file, { throwIfNoEntry: false })?.size !== NOT_STARTED.length;
      if (hasStarted || !ending.exit_code) return ending;
      const hint = 'If it is a script, check that its first line names a program that is there, and ends in LF.';
      throw cannotRun(request.name, 'the system could not start it.', ending.exit_code === 127, hint);
    });
    return {
      stdout: stdout.stream,
      stderr: stderr.stream,
      ended,
      signal: (name) => void signalDescendants(marks, name),
      close: () => endDescendants(marks).finally(cleanUp),
    };
  } catch (error) {
    cleanUp();
    throw error;
  }
}
