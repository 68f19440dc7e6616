// The one way in which a check is run: by `check`, `gate check`, `validate` and `run` alike.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckSetting } from '../../lib/contracts/settings.ts';
import { attempt, EvidenceError, hasCode } from '../../lib/errors.ts';
import { OutputReader } from '../../lib/experiment/counts.ts';
import { reportedBy, type Reported } from '../../lib/experiment/reported.ts';
import { withChangeTimes } from '../disk/change-times.ts';
import { withScratch } from '../disk/scratch.ts';
import { emptyRun, runProgram, type ProgramRequest, type ProgramRun } from '../process/run-program.ts';
import { Tail } from '../process/tail.ts';
import { watchReports } from './report-files.ts';

const TAIL = { bytes: 4096, lines: 15 };
const REPORT = '{report}';

export interface CheckProgram extends ProgramRequest {
  /** Files that it must not write, even to put them back: their top, and their paths from there. */
  judged?: { root: string; paths: readonly string[] };
  /** The check of the settings that this is, and the top of the files that it runs among. */
  setting?: { check: CheckSetting; top: string };
  /** The real project's top, which is taken out of the tests' names. */
  projectTop?: string;
  /** Whether to read its tests, from its report or else from its output. */
  countsTests?: boolean;
  /** On a base only tests are counted, since a change is held to passing as many as it had. */
  isBase?: boolean;
}

interface CheckOutcome {
  run: ProgramRun;
  /** The last lines of its output. */
  tail: string;
  reported?: Reported;
  /** The judged files that it wrote. */
  touched: string[];
  /** It is set if the program could not be started. It has then failed, with the exit code that a shell would give. */
  startFailure?: EvidenceError;
}

/** How to run one of the settings' checks in a project's top, or in a copy of it. */
export function programOf(check: CheckSetting, top: string, env: NodeJS.ProcessEnv): CheckProgram {
  // With CI set, no runner waits in watch mode.
  const variables = { ...env, CI: 'true', ...check.env };
  return {
    command: check.run,
    cwd: join(top, check.cwd ?? '.'),
    env: variables,
    timeoutSeconds: check.timeout,
    setting: { check, top },
  };
}

function notStarted(command: readonly string[], { code }: EvidenceError): ProgramRun {
  return { ...emptyRun(command), exit_code: code === 'program.not-runnable' ? 126 : 127 };
}

/** The command in the outcome keeps `{report}` as it is written, so that no local path gets into a receipt. */
export async function runCheckProgram(program: CheckProgram): Promise<CheckOutcome> {
  const { run = [], env = {} } = program.setting?.check ?? {};
  if (![...run, ...Object.values(env)].some((text) => text.includes(REPORT))) return runAndRead(program);
  return withScratch('ao-evidence-report-', async (folder) => {
    const file = join(folder, 'report.xml');
    const fill = (text: string) => text.split(REPORT).join(file);
    const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)]));
    const outcome = await runAndRead(
      { ...program, command: run.map(fill), env: { ...program.env, ...variables } },
      file,
    );
    return { ...outcome, run: { ...outcome.run, command: [...run] } };
  });
}

async function runAndRead(
  { judged, setting, projectTop, countsTests, isBase, ...program }: CheckProgram,
  reportFile?: string,
): Promise<CheckOutcome> {
  const tail = new Tail(TAIL.bytes);
  const output = countsTests ? new OutputReader() : undefined;
  const hasReport = output && setting && (reportFile ?? setting.check.report?.length);
  const readReports = hasReport ? watchReports(setting.check, setting.top, reportFile) : undefined;
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  const onOutput: ProgramRequest['onOutput'] = (chunk, stream) => {
    tail.add(chunk);
    output?.add(decoders[stream].decode(chunk, { stream: true }), stream);
    return program.onOutput?.(chunk, stream);
  };
  try {
    const start = () => runProgram({ ...program, onOutput });
    const { result: run, touched } = await withChangeTimes(judged?.root ?? '', judged?.paths ?? [], start);
    const lines = tail.text.trimEnd().split('\n');
    const folders = [setting?.top, projectTop].flatMap((top) =>
      top ? [top, attempt(() => realpathSync(top)) ?? top] : [],
    );
    const reported = output && reportedBy(output, await readReports?.(), folders, isBase);
    return { run, tail: lines.slice(-TAIL.lines).join('\n'), reported, touched };
  } catch (error) {
    if (!hasCode(error, 'program.not-found', 'program.not-runnable', 'file.unreadable')) throw error;
    const text = `${error.message} ${error.hint ?? ''}`.trim();
    return { run: notStarted(program.command, error), tail: text, touched: [], startFailure: error };
  }
}
