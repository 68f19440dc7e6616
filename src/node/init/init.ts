import { closeSync, existsSync, lstatSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  COPY_ATTRIBUTES_FILE,
  EXAMPLE_INTENT_FILE,
  SIGNERS_FILE,
  SKILL_FOLDERS,
  skillPath,
} from '../../lib/contracts/init-files.ts';
import { PRESET_NAMES, setupCommandOf } from '../../lib/contracts/settings-schema.ts';
import { readSettings, type Settings } from '../../lib/contracts/settings.ts';
import { COMMAND_COPY_FILE, SETTINGS_FILE, WORKFLOW_FILE } from '../../lib/contracts/store-layout.ts';
import type { Warned } from '../../lib/create/options.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { attempt, invalidRequest } from '../../lib/errors.ts';
import type { PresetName } from '../agents/preset.ts';
import { fieldsOf, tryGit } from '../git/command.ts';
import { isFile } from '../paths.ts';
import { findProgram } from '../process/find-program.ts';
import { projectFiles } from '../project/project-files.ts';
import type { Project } from '../project/project.ts';
import { proposeSetup } from '../project/propose-setup.ts';
import { writing } from '../system-errors.ts';
import { makeCiKey, ownKey } from './keys.ts';
import { proposeChecks } from './propose-checks.ts';
import SKILL from './skill.md?raw';
import { COPY_ATTRIBUTES, EXAMPLE_INTENT, settingsText, signersText, type ProposedSettings } from './templates.ts';
import { requireActionAddress, workflowWithAction, workflowWithCopy } from './workflow-template.ts';

export interface InitRequest extends Pick<Project, 'top' | 'repository'> {
  /** The command as one file. */
  copy: string;
  /** The first preset on the PATH unless given. */
  agent?: PresetName;
  judge?: Settings['judge'];
  skills?: boolean;
  /** False for no workflow and no copy. */
  workflow?: boolean;
  /** What the workflow's `uses:` names, in place of the project's copy. */
  action?: string;
  env?: NodeJS.ProcessEnv;
}

export interface InitResult extends Warned {
  written: string[];
  /** Those that were there already. */
  kept: string[];
  /** Undefined if the project had settings. */
  settings?: ProposedSettings;
  /** The user's key, as `--sign` takes it, if it was put on the list. */
  listedKey?: string;
  /** The file of the private key that was made for CI. */
  ciKey?: string;
  /** The project's settings as they are now, if they can be read. */
  inForce?: Settings;
}

export const presetsOnPath = (env?: NodeJS.ProcessEnv) => PRESET_NAMES.filter((name) => findProgram(name, { env }));

/** Returns false if anything has the name, even a link to nothing. A file that was cut short is not left behind. */
export function writeNew(path: string, text: string | Uint8Array): boolean {
  return writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    if (lstatSync(path, { throwIfNoEntry: false })) return false;
    closeSync(openSync(path, 'wx'));
    try {
      writeFileSync(path, text);
      return true;
    } catch (error) {
      rmSync(path);
      throw error;
    }
  });
}

async function proposeSettings(request: InitRequest, agent: string | undefined, warnings: string[]) {
  const files = await projectFiles(request);
  const { checks, warnings: passedOver } = proposeChecks(files);
  const setup = request.repository ? proposeSetup(files, [...new Set(checks.map(({ cwd = '.' }) => cwd))]) : [];
  const commands = [
    ...setup.map(setupCommandOf),
    ...checks.map(({ run }) => run),
    agent && request.judge !== 'ci' ? [agent] : [],
  ];
  const programs = [...new Set(commands.flatMap(([program]) => program ?? []))];
  const missing = programs.filter(
    (name) => !name.includes('/') && !findProgram(name, { cwd: request.top, env: request.env }),
  );
  warnings.push(...passedOver, ...missing.map((name) => `${name} is not on the PATH.`));
  return {
    setup,
    checks,
    agent,
    judge: request.judge ?? 'author',
    usesPrettier: files.text('.', 'package.json').includes('prettier'),
  };
}

function gateFiles(
  { top, repository, workflow, action, copy }: InitRequest,
  settings = readSettings(utf8('{}')),
): [string, string][] {
  if (action !== undefined) return [[WORKFLOW_FILE, workflowWithAction(action)]];
  if (!repository || workflow === false) return [];
  const copyFiles: [string, string][] = [
    [COMMAND_COPY_FILE, copy],
    [COPY_ATTRIBUTES_FILE, COPY_ATTRIBUTES],
  ];
  const has = (path: string) => existsSync(join(top, path));
  if (has('.gitlab-ci.yml') && !has(dirname(WORKFLOW_FILE))) return copyFiles;
  // A workflow that uses the Action has no use for a copy.
  const file = join(top, WORKFLOW_FILE);
  const needsCopy = !isFile(file) || readFileSync(file, 'utf8').includes(COMMAND_COPY_FILE);
  return [[WORKFLOW_FILE, workflowWithCopy(top, settings)], ...(needsCopy ? copyFiles : [])];
}

/** `git add -A` would leave these out, and say nothing. */
async function warnOfIgnored({ repository }: InitRequest, paths: readonly string[]): Promise<string[]> {
  if (!repository || paths.length === 0) return [];
  const { stdout } = await tryGit(repository, ['check-ignore', '-z', '--stdin'], paths.join('\0'));
  return fieldsOf(stdout).map((path) => `Git ignores ${path}. Add it with \`git add --force\`.`);
}

/** Writes the files that a project lacks, and overwrites nothing. */
export async function initProject(request: InitRequest): Promise<InitResult> {
  const { top, repository, action, judge = 'author' } = request;
  if (judge !== 'author' && (!repository || action !== undefined))
    throw invalidRequest(`--judge ${judge} needs a Git repository, and does not work with --action.`);
  if (action !== undefined) requireActionAddress(action);
  // CI installs its own agent.
  const agent = request.agent ?? presetsOnPath(request.env)[0] ?? (judge === 'ci' ? 'claude' : undefined);
  const result: InitResult = { written: [], kept: [], warnings: [] };
  const write = (path: string, text: string) => {
    const isWritten = writeNew(join(top, path), text);
    (isWritten ? result.written : result.kept).push(path);
    return isWritten;
  };

  // The example and the list come only with the settings: someone who has deleted one does not want it back.
  if (existsSync(join(top, SETTINGS_FILE))) {
    result.kept.push(SETTINGS_FILE);
  } else {
    result.settings = await proposeSettings(request, agent, result.warnings);
    const ciKey = judge === 'ci' ? await makeCiKey(request.env) : undefined;
    const key = repository && (judge === 'author' ? await ownKey(repository) : { line: ciKey?.line });
    result.ciKey = ciKey?.file;
    write(SETTINGS_FILE, settingsText(result.settings, repository !== undefined));
    if (judge === 'author') write(EXAMPLE_INTENT_FILE, EXAMPLE_INTENT);
    if (key && write(SIGNERS_FILE, signersText(key.line))) {
      result.listedKey = key.key;
      if (key.fault) result.warnings.push(`Git’s user.signingkey was not listed. ${key.fault}`);
    } else if (ciKey) {
      result.warnings.push(`Make this the only line of ${SIGNERS_FILE}: ${ciKey.line}`);
    }
  }
  result.inForce = attempt(() => readSettings(readFileSync(join(top, SETTINGS_FILE))));
  if (request.judge && judge !== result.inForce?.judge)
    result.warnings.push('--judge was not used. Add --update to change it.');
  for (const [path, text] of gateFiles(request, result.inForce)) write(path, text);
  if (action !== undefined && result.kept.includes(WORKFLOW_FILE))
    result.warnings.push(`--action was not used. Delete ${WORKFLOW_FILE}, and run this again.`);
  const skillFolder = agent === 'claude' ? SKILL_FOLDERS.claude : SKILL_FOLDERS.shared;
  if (request.skills) write(skillPath(skillFolder), SKILL);
  result.warnings.push(...(await warnOfIgnored(request, result.written)));
  return result;
}

/** Makes the project's copy of the command this one, and says whether that changed it. */
export function renewCopy({ top, copy }: Pick<InitRequest, 'top' | 'copy'>): boolean {
  const file = join(top, COMMAND_COPY_FILE);
  if (isFile(file) && readFileSync(file, 'utf8') === copy) return false;
  // Removed first, so that nothing is written through a link.
  writing(file, () => rmSync(file, { force: true }));
  writeNew(file, copy);
  writeNew(join(top, COPY_ATTRIBUTES_FILE), COPY_ATTRIBUTES);
  return true;
}
