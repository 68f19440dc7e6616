import type { CheckSetting } from '../../lib/contracts/settings.ts';
import { mayRunTests } from '../../lib/experiment/test-files.ts';
import type { CheckRun } from '../../lib/loop/callbacks.ts';
import type { FileChange } from '../change/subject.ts';
import type { CommandContext } from '../project/context.ts';
import { runLogged } from './logged.ts';
import { mayBeChangesFault } from './programs.ts';
import { programOf } from './runner.ts';

/** Runs a check among the user's own files. */
export function runInPlace(
  context: CommandContext,
  check: CheckSetting,
  subject: FileChange,
  round: number,
): Promise<CheckRun> {
  const { top } = context.project;
  const judged = { root: top, paths: subject.changedPaths };
  const program = { ...programOf(check, top, context.env), judged, countsTests: mayRunTests(check) };
  const step = { kind: 'check', name: check.id, round } as const;
  return runLogged(context, step, program, mayBeChangesFault(check, top, subject.changedPaths));
}
