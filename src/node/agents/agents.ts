// The agents that a project's settings name.
import { basename } from 'node:path';
import type { AgentKey } from '../../lib/contracts/settings-schema.ts';
import { SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { invalidSettings, ownError } from '../../lib/errors.ts';
import type { AgentLaunch, AgentResult } from '../../lib/loop/callbacks.ts';
import type { Difference } from '../../lib/policy/change.ts';
import { quote } from '../../lib/wording.ts';
import { notFoundError } from '../checks/logged.ts';
import { homeOf } from '../paths.ts';
import { requireProgram } from '../process/find-program.ts';
import type { CommandContext } from '../project/context.ts';
import type { ChosenSettings } from '../project/settings.ts';
import { launchAgent, type AgentProgram, type AgentRequest } from './launch.ts';
import { pinCommand, type PinnedCommand } from './pinned-files.ts';

function programFor({ agents }: Settings, key: AgentKey): AgentProgram {
  const agent = agents[key] ?? (key === 'plan' || key === 'helper' ? agents.validate : undefined);
  if (agent) return typeof agent === 'string' ? { preset: agent } : agent;
  const hint = `Add one to ${SETTINGS_FILE}, such as "agents": { "${key}": "claude" }, or a program and its arguments.`;
  throw invalidSettings(`The settings name no agent for the role ${quote(key)}.`, hint);
}

const wordsFor = (program: AgentProgram) =>
  Array.isArray(program) ? program : [program.preset, program.model ?? []].flat();

/** What a reviewer is told: the program and its script, with no folder and no other argument, since those may be private. */
function publicName(program: AgentProgram): string {
  if (!Array.isArray(program)) return program.preset;
  const [first = '', ...rest] = program;
  const script = rest.find((word) => !word.startsWith('-'));
  const isFile = script !== undefined && /^[^\s=]*\.\w{1,4}$/.test(script);
  return [first, ...(isFile ? [script] : [])].map((word) => basename(word)).join(' ');
}

/** What a launch needs besides what the loop gives. */
export interface LaunchOptions extends Pick<AgentRequest, 'writeDiff' | 'checkCommands'> {
  /** The one folder that a preset can reach, in place of the project. A command still starts in the project's top. */
  presetFolder?: string;
  env?: NodeJS.ProcessEnv;
  /** More folders whose paths are to become relative. */
  copies?: string[];
}

export interface AgentContext extends CommandContext, ChosenSettings {
  /** Where an agent's own command starts, in place of the project's top. Its files are then not pinned. */
  commandFolder?: string;
}

export type Agents = Awaited<ReturnType<typeof prepareAgents>>;

/** Throws unless each key has a program that can be found. `validate` brings `second` with it, where that is set. */
export async function prepareAgents(context: AgentContext, keys: readonly AgentKey[]) {
  const { project, store, scratch, signal, observer, settings, commandFolder } = context;
  const hasSecondValidator = settings.agents.second !== undefined;
  const pinned = new Map<AgentKey, PinnedCommand>();

  async function programToRun(key: AgentKey): Promise<AgentProgram> {
    return (await pinned.get(key)?.prepare(scratch)) ?? programFor(settings, key);
  }

  for (const key of keys.includes('validate') && hasSecondValidator ? [...keys, 'second' as const] : keys) {
    const written = programFor(settings, key);
    if (Array.isArray(written) && key !== 'implement' && !commandFolder)
      pinned.set(key, await pinCommand(written, project, context.settingsTree));
    const program = await programToRun(key);
    const [name = ''] = wordsFor(program);
    try {
      requireProgram(name, { cwd: commandFolder ?? project.top, env: context.env });
    } catch (error) {
      throw notFoundError(`agents.${key}`, ownError(error));
    }
  }
  const validators = (['validate', 'second'] as const).flatMap((key) => pinned.get(key) ?? []);

  return {
    hasSecondValidator,
    /** The project's files that a validator's command names, and that are taken from the disk. */
    uncommittedJudgeFiles: validators.flatMap((command) => command.uncommittedPaths),

    /** Throws if a validator would run a file that the change itself supplies. */
    refuseOwnJudge(changedPaths: readonly string[]) {
      const [path] = validators.flatMap((command) => command.suppliedBy(changedPaths) ?? []);
      if (!path) return;
      const message = `The validator’s command names ${quote(path)}, which only this change supplies.`;
      const hint = `A change cannot bring its own judge. Put that file on ${context.target?.name ?? 'the base'} first.`;
      throw invalidSettings(message, hint);
    },

    /** The changed files that a validator's command names, or that one of those may load. */
    async judgeFilesEditedBy(differences: readonly Difference[]) {
      const edited = await Promise.all(validators.map((command) => command.editedBy(differences)));
      return [...new Set(edited.flat())];
    },

    async launch(
      launch: AgentLaunch,
      { presetFolder, env, copies = [], ...options }: LaunchOptions = {},
    ): Promise<AgentResult> {
      const key = launch.isSecond ? 'second' : launch.role;
      const written = programFor(settings, key);
      const preset = Array.isArray(written) ? undefined : written;
      const view = observer?.step?.({ kind: launch.role, round: launch.round, name: wordsFor(written).join(' ') });
      const { model: reported, ...result } = await launchAgent(launch, {
        ...options,
        program: await programToRun(key),
        cwd: (preset ? presetFolder : commandFolder) ?? project.top,
        env: { ...context.env, AO_PROJECT: project.top, ...env },
        scratch,
        signal,
        timeoutSeconds: settings.agent_timeout,
        onOutput: view?.output,
        localPaths: [
          [store.root, 'store'],
          [homeOf(project), '~'],
          ...[project.top, ...copies].map((folder) => [folder, ''] as const),
        ],
      });
      // A program's own reason follows a colon, and has just been shown with its output.
      view?.end?.({ failure: 'failure' in result ? result.failure.replace(/: .*|\.$/, '') : undefined });
      const model = reported ?? preset?.model;
      return { ...result, agent: { program: publicName(written), model } };
    },
  };
}
