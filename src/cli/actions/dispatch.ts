import { dispatchToProgram } from '../../node/dispatch/to-program.ts';
import { readArgument } from '../arguments.ts';
import type { DispatchFlags } from '../commands/dispatch.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { printJson, programEcho } from '../terminal/streams.ts';

export async function run(file: string, command: string[], { jobs, timeout }: DispatchFlags) {
  const echo = programEcho();
  const outcomes = await dispatchToProgram(await readArgument('', file), {
    command,
    jobs,
    timeoutSeconds: timeout,
    signal: abortOnInterrupt(),
    onStderr: (chunk) => echo(chunk, 'stderr'),
  });
  printJson(outcomes);
  if (outcomes.some((outcome) => 'error' in outcome)) process.exitCode = 1;
}
