// Launches one agent by the `AO_*` protocol, and decides what it has given: an answer, or the words for why there is none.
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Brief } from '../../lib/contracts/agent-protocol.ts';
import { describeEnding, hasPassed } from '../../lib/contracts/receipt-ending.ts';
import { checkLogReference } from '../../lib/contracts/references.ts';
import type { Role } from '../../lib/contracts/settings-schema.ts';
import { worstClaimed } from '../../lib/create/result.ts';
import { hasCode } from '../../lib/errors.ts';
import { answerEnding, parseAnswer } from '../../lib/loop/answer.ts';
import type { AgentLaunch, AgentResult } from '../../lib/loop/callbacks.ts';
import { readClaim } from '../../lib/loop/claim.ts';
import { findVerdict } from '../../lib/loop/find-verdict.ts';
import { instructionsFor } from '../../lib/loop/instructions.ts';
import { shorten } from '../../lib/wording.ts';
import { runProgram, type ProgramRequest, type ProgramRun } from '../process/run-program.ts';
import { Tail } from '../process/tail.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { PLAIN_OUTPUT, type Preset, type PresetLaunch, type PresetName, type Reply } from './preset.ts';
import { withoutLocalPaths, withoutModelKeys, type LocalPaths } from './redact.ts';

const MOST_ANSWER_BYTES = 2 ** 24;

/** A path of two names or more, which `/login` is not, and nor is the end of a URL. */
const ABSOLUTE_PATH = /(?<![\w:/.~-])(?:file:\/\/|[A-Za-z]:)?[/\\]+[^\s"'/\\]+[/\\][^\s"']*/g;

/** What was written to `AO_RESULT` is the answer. Otherwise that is in what the program printed. */
function readAnswer(role: Role, resultPath: string, printed: string): AgentResult {
  const stats = statSync(resultPath, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MOST_ANSWER_BYTES)) {
    return { failure: 'left no file of a usable size at AO_RESULT.' };
  }
  const written = stats ? new TextDecoder().decode(readFileSync(resultPath)).trim() : '';
  const found = (role === 'validate' ? findVerdict : answerEnding)(written || printed);
  // Where a file has no answer at all, reading it whole says best what is wrong with it.
  return written && 'answer' in found && found.answer === undefined ? parseAnswer(written) : found;
}

function isDoubtful(result: AgentResult): boolean {
  const claim = readClaim(result);
  return 'answer' in claim && worstClaimed(claim.answer) !== 'PASS';
}

/** The program's reason may reach a verdict, and may name any file of this machine. */
function failureOf(run: ProgramRun, error = ''): AgentResult {
  const ending = hasPassed(run) ? 'reported an error' : describeEnding(run);
  const reason = run.timed_out || run.cancelled ? '' : error.replace(ABSOLUTE_PATH, '…').replace(/\s+/g, ' ').trim();
  const failure = reason ? `${ending}: ${shorten(reason, 400).replace(/(?<![.!?…])$/, '.')}` : `${ending}.`;
  return { failure, timedOut: run.timed_out };
}

export function agentResultOf(role: Role, run: ProgramRun, reply: Reply, resultPath: string): AgentResult {
  const { text, drafts = [], error } = reply;
  // A validator's doubt counts, whatever followed it and however the program ended.
  const doubts = role === 'validate' ? drafts.filter((draft) => isDoubtful(findVerdict(draft))) : [];
  if (doubts.length > 0) return findVerdict([...doubts, text].join('\n'));
  const result = readAnswer(role, resultPath, text);
  if (role === 'validate' && isDoubtful(result)) return result;
  if (!hasPassed(run) || error !== undefined) return failureOf(run, error);
  // An implementer need give no answer, so what it wrote that is none is no failure.
  return role === 'implement' && 'failure' in result ? { answer: undefined } : result;
}

/** Each says how to start one fresh session of its program. Only `implement` may edit files. Call it once for each launch. */
export const PRESETS: Record<PresetName, Preset> = { claude, codex, gemini };

/** A preset, or a program and its arguments. */
export type AgentProgram = { preset: PresetName; model?: string } | string[];

export interface AgentRequest extends Pick<ProgramRequest, 'signal' | 'timeoutSeconds' | 'onOutput'> {
  program: AgentProgram;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Where the launch gets a folder of its own, which is removed when it ends. */
  scratch: string;
  /** Writes the change to the file. Without it the diff is empty. */
  writeDiff?: (file: string) => Promise<void>;
  /** The commands that a preset lets the implementer run without asking. */
  checkCommands?: readonly (readonly string[])[];
  /** More paths that must not reach a verdict. */
  localPaths: LocalPaths;
}

/** `model` is the one that the program reported. */
type AgentEnding = AgentResult & { model?: string };

async function writeFiles({ task, brief }: AgentLaunch, request: AgentRequest, folder: string) {
  const [intentPath, briefPath] = [join(folder, 'intent.md'), join(folder, 'brief.json')];
  const diff = join(folder, 'change.diff');
  // A preset's program may read only the project and this folder.
  const checks = brief.checks.map((check, index) => {
    if (Array.isArray(request.program) || !check.log || !existsSync(check.log)) return check;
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

function howToStart({ program, cwd, env, checkCommands }: AgentRequest, role: Role, folder: string): PresetLaunch {
  if (Array.isArray(program)) return { command: program, cwd, env: {}, ...PLAIN_OUTPUT };
  return PRESETS[program.preset](role, { root: cwd, folder, env, checks: checkCommands, model: program.model });
}

async function launchIn(folder: string, launch: AgentLaunch, request: AgentRequest): Promise<AgentEnding> {
  const { cwd, signal, timeoutSeconds, onOutput } = request;
  const { role, round, contextId } = launch;
  const files = await writeFiles(launch, request, folder);
  const program = howToStart(request, role, folder);
  const variables = {
    AO_ROLE: role,
    AO_ROUND: String(round),
    AO_CONTEXT_ID: contextId,
    AO_INTENT: files.intentPath,
    AO_BRIEF: files.briefPath,
    AO_RESULT: files.resultPath,
  };
  const printed = { stdout: new Tail(MOST_ANSWER_BYTES), stderr: new Tail(MOST_ANSWER_BYTES) };
  const decoder = new TextDecoder();
  const run = await runProgram({
    command: program.command,
    cwd: program.cwd,
    env: { ...request.env, ...program.env, ...variables },
    input: instructionsFor(role, files),
    signal,
    timeoutSeconds,
    onOutput(chunk, stream) {
      printed[stream].add(chunk);
      if (stream === 'stderr') return onOutput?.(chunk, stream);
      return onOutput?.(Buffer.from(program.display(decoder.decode(chunk, { stream: true }))), stream);
    },
  });
  const reply = program.read({ stdout: printed.stdout.text, stderr: printed.stderr.text, hasPassed: hasPassed(run) });
  const logs = files.brief.checks.flatMap(({ log, id }) => (log ? [[log, checkLogReference(id)] as const] : []));
  const localPaths = [
    ...request.localPaths,
    ...logs,
    ...[request.scratch, folder, cwd].map((path) => [path, ''] as const),
  ];
  // A home folder's name may have a space, at which the search for other paths in a reason would stop.
  const error = withoutLocalPaths(reply.error, localPaths);
  const result = withoutModelKeys(agentResultOf(role, run, { ...reply, error }, files.resultPath), request.env);
  if (role !== 'validate') return result;
  return withoutLocalPaths({ ...result, model: reply.model || undefined }, localPaths);
}

/** Resolves to a failure, and does not throw, if the program cannot be started. */
export async function launchAgent(launch: AgentLaunch, request: AgentRequest): Promise<AgentEnding> {
  const folder = mkdtempSync(join(request.scratch, `${launch.role}-`));
  try {
    return await launchIn(folder, launch, request);
  } catch (error) {
    // The message may hold a local path, so it is shown and not stored.
    if (!hasCode(error, 'program.not-found', 'program.not-runnable')) throw error;
    await request.onOutput?.(Buffer.from(`${error.message} ${error.hint ?? ''}\n`), 'stderr');
    return { failure: 'could not be started.' };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
