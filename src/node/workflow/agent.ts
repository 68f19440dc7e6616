// Launches one agent by the `AO_*` protocol, and reads its answer.
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Brief } from '../../lib/contracts/agent-protocol.ts';
import { hasPassed } from '../../lib/contracts/receipt-ending.ts';
import type { AgentSetting } from '../../lib/contracts/settings.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { answerEnding, parseAnswer, type AgentResult } from '../../lib/loop/answer.ts';
import type { AgentLaunch } from '../../lib/loop/callbacks.ts';
import { instructionsFor } from '../../lib/loop/instructions.ts';
import { PLAIN_OUTPUT } from '../agents/preset.ts';
import { presetLaunch, type PresetLaunch } from '../agents/presets.ts';
import { runProgram, type ProgramRequest } from '../process/run-program.ts';
import { endingOf, Tail } from './checks.ts';
import { withoutLocalPaths } from './local-paths.ts';

export interface AgentRequest extends Pick<ProgramRequest, 'signal' | 'timeoutSeconds' | 'onOutput'> {
  /** A preset's name, or a program and its arguments. */
  agent: AgentSetting;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Where the launch gets a folder of its own, which is removed when it ends. */
  scratch: string;
  /** Writes the change to the file. Without it the diff is empty. */
  writeDiff?: (file: string) => Promise<void>;
  /** The commands that a preset lets the implementer run without asking. */
  checkCommands?: readonly (readonly string[])[];
  /** More paths that must not reach a verdict, each with the name to put in its place. */
  localPaths?: Iterable<[path: string, name: string]>;
}

const MOST_ANSWER_BYTES = 2 ** 24;

async function writeFiles({ task, brief }: AgentLaunch, request: AgentRequest, folder: string) {
  const [intentPath, briefPath, diff] = ['intent.md', 'brief.json', 'change.diff'].map((name) =>
    join(folder, name),
  ) as [string, string, string];
  // A preset's program may read only the project and this folder.
  const checks = brief.checks.map((check, index) => {
    if (typeof request.agent !== 'string' || !existsSync(check.log)) return check;
    const log = join(folder, `check-${index + 1}.log`);
    copyFileSync(check.log, log);
    return { ...check, log };
  });
  const whole: Brief = { ...brief, diff, checks };
  writeFileSync(intentPath, task.bytes);
  writeFileSync(briefPath, `${JSON.stringify(whole, null, 2)}\n`);
  writeFileSync(diff, '');
  await request.writeDiff?.(diff);
  return { intentPath, briefPath, resultPath: join(folder, 'result.json'), brief: whole };
}

function writtenAnswer(file: string): AgentResult | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile() || stats.size > MOST_ANSWER_BYTES)
    return { failure: 'left no file of a usable size at AO_RESULT.' };
  const bytes = readFileSync(file);
  return bytes.toString().trim() === '' ? undefined : parseAnswer(bytes);
}

async function launchIn(folder: string, launch: AgentLaunch, request: AgentRequest): Promise<AgentResult> {
  const { agent, cwd, signal, timeoutSeconds, onOutput } = request;
  const { role, round, contextId } = launch;
  const files = await writeFiles(launch, request, folder);
  const program: PresetLaunch =
    typeof agent === 'string'
      ? presetLaunch(agent, role, { root: cwd, folder, checks: request.checkCommands })
      : { command: agent, cwd, env: {}, ...PLAIN_OUTPUT };
  const variables = {
    AO_ROLE: role,
    AO_ROUND: String(round),
    AO_CONTEXT_ID: contextId,
    AO_INTENT: files.intentPath,
    AO_BRIEF: files.briefPath,
    AO_RESULT: files.resultPath,
  };
  const [stdout, decoder] = [new Tail(MOST_ANSWER_BYTES), new TextDecoder()];
  const run = await runProgram({
    ...{ command: program.command, cwd: program.cwd, signal, timeoutSeconds },
    env: { ...request.env, ...program.env, ...variables },
    input: instructionsFor(role, files),
    onOutput(chunk, stream) {
      if (stream === 'stderr') return onOutput?.(chunk, stream);
      stdout.add(chunk);
      return onOutput?.(Buffer.from(program.display(decoder.decode(chunk, { stream: true }))), stream);
    },
  });
  if (!hasPassed(run)) return { failure: `${endingOf(run)}.`, timedOut: run.timed_out };

  const result = writtenAnswer(files.resultPath) ?? answerEnding(program.answerText(stdout.text));
  // An implementer need give no answer, so what it wrote that is none is no failure.
  if ('failure' in result) return role === 'implement' ? { answer: undefined } : result;
  if (role !== 'validate') return result;
  const logs = files.brief.checks.map(({ log, id }): [string, string] => [log, `check-log:${id}`]);
  const names = new Map([...(request.localPaths ?? []), ...logs, [request.scratch, ''], [folder, ''], [cwd, '']]);
  return { answer: withoutLocalPaths(result.answer, names) };
}

/** Resolves to a failure, and does not throw, if the program cannot be started. */
export async function launchAgent(launch: AgentLaunch, request: AgentRequest): Promise<AgentResult> {
  const folder = mkdtempSync(join(request.scratch, `${launch.role}-`));
  try {
    return await launchIn(folder, launch, request);
  } catch (error) {
    // The message may hold a local path, so it is shown and not stored.
    if (!(error instanceof EvidenceError) || !error.code.startsWith('program.')) throw error;
    await request.onOutput?.(Buffer.from(`${error.message} ${error.hint ?? ''}\n`), 'stderr');
    return { failure: 'could not be started.' };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
