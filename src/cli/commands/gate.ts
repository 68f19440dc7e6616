import { Command } from 'commander';
import { once, withExample } from '../options.ts';
import { gatePrCommand } from './gate-pr.ts';
import { baseOption, type GateCheckFlags } from './workflow-options.ts';

const EXIT_CODES = `
Exit codes:
  0  every blocking check that ran passed
  1  a blocking check failed, or could not be started
  2  the settings, the scope or the command is wrong, or Git failed`;

const check = new Command('check')
  .description('run the working copy’s checks for the changed paths; it makes no verdict')
  .option('--fast', 'run the fast checks that the changed paths select, as is the default')
  .option('--full', 'run every check of both tiers, whatever has changed')
  .option('--scope <scope>', 'change (the default), head, staged, worktree, upstream or range:A..B', once)
  .addOption(baseOption())
  .option('--fail-fast', 'stop at the first blocking check that fails')
  .option('--dry-run', 'say what would run, and run nothing')
  .option('--github-annotations', 'also write each failure to standard error as a GitHub Actions annotation')
  .option('--json', 'print the result as JSON')
  .addHelpText('after', EXIT_CODES)
  .action(async (flags: GateCheckFlags) => (await import('./gate-check-action.ts')).run(flags));

export const gateCommand = withExample(
  new Command('gate')
    .description('run the project’s checks, or decide on a pull request')
    .addCommand(withExample(check, 'ao-evidence gate check --scope staged'))
    .addCommand(gatePrCommand),
  'ao-evidence gate check',
);
