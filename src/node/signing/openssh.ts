import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { EvidenceError } from '../../lib/errors.ts';
import { systemProgram } from '../process/find-program.ts';
import { codeOf } from '../system-errors.ts';

export type SshResult = Awaited<ReturnType<typeof runOpenSsh>>;

/** With `mayPrompt` it has the terminal, if there is one, to ask for a passphrase, a PIN or a touch. */
export async function runOpenSsh(
  program: 'ssh-keygen' | 'ssh-add',
  args: string[],
  { mayPrompt = false, signal }: { mayPrompt?: boolean; signal?: AbortSignal } = {},
) {
  const input = mayPrompt && process.stdin.isTTY ? 'inherit' : 'ignore';
  const child = spawn(systemProgram(program), args, {
    stdio: [input, 'pipe', mayPrompt && process.stderr.isTTY ? 'inherit' : 'pipe'],
    signal,
  });
  try {
    const [, output, errors] = await Promise.all([
      once(child, 'close'),
      child.stdout ? text(child.stdout) : '',
      child.stderr ? text(child.stderr) : '',
    ]);
    // Its error messages go on one line, unless they went to the terminal.
    return { isSuccess: child.exitCode === 0, output, errors: errors.replace(/[@\s]{2,}|\n/g, ' ').trim() };
  } catch (cause) {
    signal?.throwIfAborted();
    const isMissing = codeOf(cause) === 'ENOENT';
    throw new EvidenceError(
      isMissing ? 'program.not-found' : 'program.not-runnable',
      `Signing needs ${program}, which ${isMissing ? 'is not on PATH' : 'could not be started'}.`,
      { hint: 'Install OpenSSH 8.2 or later (`openssh-client` on Debian and Ubuntu).', cause },
    );
  }
}
