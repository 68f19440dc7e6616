// The agents that a project's settings name.
import { basename } from 'node:path';
import type { AgentKey } from '../../lib/contracts/settings-schema.ts';
import { SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { EvidenceError } from '../../lib/errors.ts';
import type { AgentLaunch, AgentResult } from '../../lib/loop/callbacks.ts';
import type { Difference } from '../../lib/policy/change.ts';
import { quote } from '../../lib/wording.ts';
import { requireProgram } from '../process/find-program.ts';
import type { CommandContext } from '../project/context.ts';
import type { ChosenSettings } from '../project/settings.ts';
import { homeOf } from '../user-folder.ts';
import { launchAgent, type AgentProgram, type AgentRequest } from './launch.ts';
import { PinnedCommand } from './pinned-files.ts';

function programFor({ agents }: Settings, key: AgentKey): AgentProgram {
  const agent = agents[key] ?? (key === 'plan' || key === 'helper' ? agents.validate : undefined);
  if (Array.isArray(agent)) return { kind: 'command', words: agent };
  if (typeof agent === 'string') return { kind: 'preset', name: agent };
  if (agent) return { kind: 'preset', name: agent.preset, model: agent.model };
  const hint = `Add one to ${SETTINGS_FILE}, such as "agents": { "${key}": "claude" }, or a program and its arguments.`;
  throw new EvidenceError('settings.invalid', `The settings name no agent for the role ${quote(key)}.`, { hint });
}

/** What a reviewer is told: the program and its script, with no folder and no other argument, since those may be private. */
function publicName(program: AgentProgram): string {
  if (program.kind === 'preset') return program.name;
  const [first = '', ...rest] = program.words;
  const script = rest.find((word) => !word.startsWith('-'));
  const isFile = script !== undefined && /^[^\s=]*\.\w{1,4}$/.test(script);
  return [first, ...(isFile ? [script] : [])].map((word) => basename(word)).join(' ');
}

/** What a launch needs besides what the loop gives. */
export interface LaunchPlace extends Pick<AgentRequest, 'writeDiff' | 'checkCommands'> {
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

export class Agents {
  readonly #context: AgentContext;
  readonly #pinned = new Map<AgentKey, PinnedCommand>();

  private constructor(context: AgentContext) {
    this.#context = context;
  }

  /** Throws unless each key has a program that can be found. `validate` brings `second` with it, where that is set. */
  static async prepare(context: AgentContext, keys: readonly AgentKey[]): Promise<Agents> {
    const agents = new Agents(context);
    const hasSecond = keys.includes('validate') && agents.hasSecondValidator;
    for (const key of hasSecond ? [...keys, 'second' as const] : keys) await agents.#prepare(key);
    return agents;
  }

  get hasSecondValidator(): boolean {
    return this.#context.settings.agents.second !== undefined;
  }

  async #prepare(key: AgentKey) {
    const { project, env, commandFolder } = this.#context;
    const written = programFor(this.#context.settings, key);
    if (written.kind === 'command' && key !== 'implement' && !commandFolder) {
      this.#pinned.set(key, await PinnedCommand.of(written.words, project, this.#context.settingsTree));
    }
    const program = await this.#programFor(key);
    try {
      requireProgram(program.kind === 'preset' ? program.name : (program.words[0] ?? ''), {
        cwd: commandFolder ?? project.top,
        env,
      });
    } catch (error) {
      if (!(error instanceof EvidenceError)) throw error;
      throw new EvidenceError(error.code, `agents.${key} in ${SETTINGS_FILE}: ${error.message}`, { hint: error.hint });
    }
  }

  async #programFor(key: AgentKey): Promise<AgentProgram> {
    const words = await this.#pinned.get(key)?.prepare(this.#context.scratch);
    return words ? { kind: 'command', words } : programFor(this.#context.settings, key);
  }

  get #validators(): PinnedCommand[] {
    return (['validate', 'second'] as const).flatMap((key) => this.#pinned.get(key) ?? []);
  }

  /** The project's files that a validator's command names, and that are taken from the disk. */
  get uncommittedJudgeFiles(): string[] {
    return this.#validators.flatMap((command) => command.uncommittedPaths);
  }

  /** Throws if a validator would run a file that the change itself supplies. */
  refuseOwnJudge(changedPaths: readonly string[]): void {
    const [path] = this.#validators.flatMap((command) => command.suppliedBy(changedPaths) ?? []);
    if (!path) return;
    const message = `The validator’s command names ${quote(path)}, which only this change supplies.`;
    const hint = `A change cannot bring its own judge. Put that file on ${this.#context.target?.name ?? 'the base'} first.`;
    throw new EvidenceError('settings.invalid', message, { hint });
  }

  /** The changed files that a validator's command names, or that one of those may load. */
  async judgeFilesEditedBy(differences: readonly Difference[]): Promise<string[]> {
    const edited = await Promise.all(this.#validators.map((command) => command.editedBy(differences)));
    return [...new Set(edited.flat())];
  }

  async launch(
    launch: AgentLaunch,
    { presetFolder, env, copies = [], ...place }: LaunchPlace = {},
  ): Promise<AgentResult> {
    const { project, store, scratch, signal, observer, settings, commandFolder } = this.#context;
    const key = launch.isSecond ? 'second' : launch.role;
    const written = programFor(settings, key);
    const name = written.kind === 'preset' ? [written.name, written.model ?? []].flat() : written.words;
    const view = observer?.step?.({ kind: launch.role, round: launch.round, name: name.join(' ') });
    const { model: reported, ...result } = await launchAgent(launch, {
      ...place,
      program: await this.#programFor(key),
      cwd: (written.kind === 'preset' ? presetFolder : commandFolder) ?? project.top,
      env: { ...this.#context.env, AO_PROJECT: project.top, ...env },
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
    const model = reported ?? (written.kind === 'preset' ? written.model : undefined);
    return { ...result, agent: { program: publicName(written), model } };
  }
}
