// Runs a check or a command of `setup` for a verdict. Its output may hold secrets, so it goes to a log in the store,
// which no bundle or link includes.
import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describeEnding, hasPassed } from '../../lib/contracts/receipt-ending.ts';
import { SETTINGS_FILE, type CheckSetting } from '../../lib/contracts/settings.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { mayRunTests } from '../../lib/experiment/test-files.ts';
import type { CheckRun } from '../../lib/loop/callbacks.ts';
import { quote } from '../../lib/wording.ts';
import type { Step } from '../observer.ts';
import type { CommandContext } from '../project/context.ts';
import type { Store } from '../store/store.ts';
import { writing } from '../system-errors.ts';
import { programOf, runCheckProgram, type CheckProgram } from './runner.ts';

const LOG_FOLDER = 'logs';

function openLog(store: Store) {
  const name = `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}-${randomBytes(4).toString('hex')}`;
  const file = store.locate(`${LOG_FOLDER}/${name}.log`);
  writing(file, () => mkdirSync(store.locate(LOG_FOLDER), { recursive: true, mode: 0o700 }));
  const descriptor = writing(file, () => openSync(file, 'wx', 0o600));
  const add = (chunk: Buffer | string) => writing(file, () => writeFileSync(descriptor, chunk));
  return { file, add, close: () => closeSync(descriptor) };
}

/** A program that is not there is a fault of the settings or the machine, and no verdict on the change. */
export function notFoundError(what: string, { code, message, hint }: EvidenceError): EvidenceError {
  return new EvidenceError(code, `${what} in ${SETTINGS_FILE}: ${message}`, {
    hint: `${hint ?? ''} The settings are read from the target branch, so a correction counts once it is merged.`.trim(),
  });
}

/** Whether the change may be why a program is missing: it touches the program's file, or has removed its folder. */
export function mayBeChangesFault(
  { run, cwd = '.' }: Pick<CheckSetting, 'run' | 'cwd'>,
  top: string,
  changedPaths: readonly string[],
): boolean {
  if (!existsSync(join(top, cwd))) return changedPaths.some((path) => path.startsWith(`${cwd}/`));
  return changedPaths.includes(posix.join(cwd, run[0] ?? ''));
}

export const describeStep = ({ kind, name }: Pick<Step, 'kind' | 'name'>) =>
  kind === 'setup' ? '"setup"' : `The check ${quote(name)}`;

/**
 * It rejects if the signal stops the program. It also rejects if the program is not found, unless `mayBeMissing` says
 * that the files under test could be the cause.
 */
export async function runLogged(
  { project, store, signal, observer }: CommandContext,
  step: Step,
  program: CheckProgram,
  mayBeMissing: boolean,
): Promise<CheckRun> {
  signal.throwIfAborted();
  const log = openLog(store);
  try {
    const view = observer?.step?.(step);
    const { run, tail, reported, touched, startFailure } = await runCheckProgram({
      ...program,
      projectTop: project.top,
      signal,
      onOutput: log.add,
    });
    if (startFailure) log.add(`${tail}\n`);
    const isFatal = startFailure && startFailure.code !== 'program.not-runnable' && !mayBeMissing;
    const failure = startFailure ? 'could not be started' : describeEnding(run);
    view?.end?.({ failure: hasPassed(run) ? undefined : failure, log: isFatal ? undefined : { tail, file: log.file } });
    signal.throwIfAborted();
    if (isFatal) throw notFoundError(describeStep(step), startFailure);
    return { ...run, ...reported, log: log.file, altered: touched.length > 0 ? touched : undefined };
  } finally {
    log.close();
  }
}

/** Runs a check among the user's own files. */
export function runInPlace(
  context: CommandContext,
  check: CheckSetting,
  changedPaths: readonly string[],
  round: number,
): Promise<CheckRun> {
  const { top } = context.project;
  const judged = { root: top, paths: changedPaths };
  const program = { ...programOf(check, top, context.env), judged, countsTests: mayRunTests(check) };
  const step = { kind: 'check', name: check.id, round } as const;
  return runLogged(context, step, program, mayBeChangesFault(check, top, changedPaths));
}
