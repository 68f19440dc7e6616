import { CommanderError } from 'commander';
import { EvidenceError, type ErrorCode } from '../lib/errors.ts';
import { exitCodeForSignal, Interrupted } from '../node/process/signals.ts';
import { codeOf } from '../node/system-errors.ts';
import { checkCommand } from './commands/steps.ts';
import { createProgram, errorExitOf } from './program.ts';
import { printError } from './terminal/checks.ts';
import { cannotPrint, toStderr } from './terminal/streams.ts';

/** As a shell reports them. Only `check` exits as the program that it runs would. */
const CHECK_EXITS: Partial<Record<ErrorCode, number>> = { 'program.not-runnable': 126, 'program.not-found': 127 };

let [errorExit, isCheck] = [2, false];

const program = createProgram().hook('preSubcommand', (_, command) => {
  errorExit = errorExitOf(command);
  isCheck = command === checkCommand;
});

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : errorExit;
  if (error instanceof Interrupted) {
    toStderr(`${error.message}${isCheck ? ' No receipt was stored.' : ''}\n`);
    return exitCodeForSignal(error.signal);
  }
  printError(error);
  return (isCheck && error instanceof EvidenceError ? CHECK_EXITS[error.code] : undefined) ?? errorExit;
}

// A reader that stops early, as `head` does, changes no result.
process.stdout.on('error', (error) => {
  if (codeOf(error) === 'EPIPE') return;
  const code = report(cannotPrint(error));
  process.once('exit', () => (process.exitCode = code));
});
process.stderr.on('error', () => process.stderr.emit('drain'));

program.parseAsync().catch((error: unknown) => (process.exitCode = report(error)));
