import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cannotWrite } from '../system-errors.ts';
import { PLAIN_OUTPUT, plainCommands, type Preset } from './preset.ts';

type Rule = Record<string, string | number | string[]>;

const READ_ONLY: Rule[] = [
  { toolName: '*', decision: 'deny', priority: 900 },
  {
    toolName: ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'],
    decision: 'allow',
    priority: 901,
  },
];

/** With no terminal, a model that leaves Gemini's plan mode is allowed everything. So no role may enter it. */
const NO_PLAN_MODE: Rule = { toolName: ['enter_plan_mode', 'exit_plan_mode'], decision: 'deny', priority: 902 };

/** These values are written the same in JSON and TOML. */
const toToml = (rule: Rule) =>
  `[[rule]]\n${Object.entries(rule)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('')}`;

export const gemini: Preset = (role, context) => {
  const checks = plainCommands(context).map((commandPrefix) => ({
    toolName: 'run_shell_command',
    commandPrefix,
    decision: 'allow',
    priority: 100,
  }));
  const policy = join(context.folder, `gemini-${role}.toml`);
  try {
    writeFileSync(policy, [NO_PLAN_MODE, ...(role === 'implement' ? checks : READ_ONLY)].map(toToml).join('\n'));
  } catch (error) {
    throw cannotWrite(policy, error);
  }
  return {
    command: [
      ...['gemini', '--skip-trust', '--approval-mode', role === 'implement' ? 'auto_edit' : 'default'],
      ...['--policy', policy, '--include-directories', context.folder],
      ...['--prompt', 'Follow the instructions above.'],
    ],
    env: {},
    ...PLAIN_OUTPUT,
  };
};
