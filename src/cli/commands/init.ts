import { Command, Option } from 'commander';
import { withExample } from '../options.ts';
import type { Flags } from './init-action.ts';

const AGENTS: NonNullable<Flags['agent']>[] = ['claude', 'codex', 'gemini'];

export const initCommand = withExample(
  new Command('init')
    .description('set up a project: settings, an example intent and a CI workflow')
    .addOption(new Option('--agent <name>', 'the agent to use; by default, one on the PATH').choices(AGENTS))
    .option('--skills', 'also install the agents’ instructions as Agent Skills')
    .option('--action <address>', 'where the workflow finds the GitHub Action, as OWNER/REPOSITORY@COMMIT')
    .addOption(new Option('--no-workflow', 'write no GitHub workflow').conflicts('action'))
    .option('-y, --yes', 'ask nothing, as in a script')
    .addHelpText('after', '\nIt overwrites nothing, so it is safe to run again.')
    .action(async (flags: Flags) => (await import('./init-action.ts')).run(flags)),
  'ao-evidence init --agent codex --skills',
);
