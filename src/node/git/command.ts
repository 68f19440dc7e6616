// Runs the `git` program, with nothing that could make it show another history, run a hook or write to the repository.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { devNull } from 'node:os';
import { EvidenceError } from '../../lib/errors.ts';
import { exactText } from '../../lib/encoding/bytes.ts';
import { decodeName } from '../../lib/sources/archive/member.ts';
import { pathBytes } from '../disk/locate.ts';
import { systemProgram } from '../process/find-program.ts';

export interface GitPlace {
  /** Where Git runs. */
  top: string;
  env: NodeJS.ProcessEnv;
}

/** What Git sets for a hook. Passed on, it would point any other Git command at this repository and index. */
const REPOSITORY_VARIABLES = new Set([
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_COMMON_DIR',
  'GIT_INDEX_FILE',
  'GIT_PREFIX',
  'GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_QUARANTINE_PATH',
  'GIT_SHALLOW_FILE',
]);

export const withoutRepository = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.has(name)));

export const asOptions = (...settings: string[]) => settings.flatMap((setting) => ['-c', setting]);

const OPTIONS = asOptions(
  'core.useReplaceRefs=false',
  'core.fsmonitor=false',
  `core.hooksPath=${devNull}`,
  // In a partial clone, reading a file may fetch it, and a fetch would start maintenance.
  'maintenance.auto=false',
  'gc.auto=0',
);
const VARIABLES = {
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_GRAFT_FILE: `${devNull}/none`,
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

export function startGit({ top, env }: GitPlace, args: readonly string[]): ChildProcessWithoutNullStreams {
  // In a group of its own, so that Ctrl-C leaves it to finish and a cancelled run can still report on the files.
  const detached = process.platform !== 'win32';
  const child = spawn(systemProgram('git', env), [...OPTIONS, ...args], {
    cwd: top,
    env: { ...env, ...VARIABLES },
    detached,
  });
  // If Git stops reading, its exit code says why.
  child.stdin.on('error', () => undefined);
  return child;
}

interface GitResult {
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

export function tryGit(place: GitPlace, args: readonly string[], input?: Uint8Array | string): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = startGit(place, args);
    const [out, err]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk: Buffer) => out.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => err.push(chunk));
    child.on('error', (cause) => {
      const hint = 'Install Git, and put it on the PATH.';
      reject(new EvidenceError('git.failed', 'The `git` program could not be started.', { hint, cause }));
    });
    child.on('close', (code, signal) => {
      // Ctrl-C can reach Git before it has its own group. That cancels the command, whose report still needs the answer.
      if (signal === 'SIGINT' && process.emit('SIGINT', signal)) resolve(tryGit(place, args, input));
      else resolve({ code, stdout: Buffer.concat(out), stderr: Buffer.concat(err).toString() });
    });
    child.stdin.end(input);
  });
}

export function gitFailure(args: readonly string[], stderr: string): EvidenceError {
  const name = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c');
  return new EvidenceError(
    'git.failed',
    `\`git ${name ?? ''}\` failed: ${stderr.trim().replace(/\s*\n\s*/g, ' ') || 'it gave no reason.'}`,
  );
}

/** Standard output. It throws unless Git exits 0. */
export async function git(place: GitPlace, args: readonly string[], input?: Uint8Array | string): Promise<Buffer> {
  const { code, stdout, stderr } = await tryGit(place, args, input);
  if (code !== 0) throw gitFailure(args, stderr);
  return stdout;
}

/** What Git prints as its one answer, or undefined where it fails, as it does to say that there is none. */
export async function askGit(place: GitPlace, args: readonly string[]) {
  const { code, stdout } = await tryGit(place, args);
  return code === 0 ? stdout.toString().trim() : undefined;
}

export const linesOf = (output: Buffer) => output.toString().split('\n').filter(Boolean);

/** Output that may hold paths, as text. A name that is not UTF-8 is kept as the engine's `decodeName` keeps it. */
export function textOf(output: Buffer): string {
  const asName = (name: string) => decodeName(Buffer.from(name, 'latin1'));
  return exactText(output) ?? output.toString('latin1').replace(/[^\0/]+/g, asName);
}

/** The fields of `-z` output. */
export const fieldsOf = (output: Buffer) => textOf(output).split('\0').slice(0, -1);

export const nulTerminated = (fields: readonly string[]) => pathBytes(fields.map((field) => `${field}\0`).join(''));
