import { Argument, Command } from 'commander';
import { withExample } from '../options.ts';

export const GITHUB_STEPS = ['prepare', 'test', 'needs-verdict', 'judge', 'keep', 'gate'] as const;

export const githubCommand = withExample(
  new Command('github')
    .description('do one step of the GitHub workflow that init writes')
    .addArgument(new Argument('<step>', 'the step; each job starts with prepare').choices(GITHUB_STEPS))
    .argument('[target]', 'for prepare: the target branch’s commit'),
  'ao-evidence github prepare origin/main',
);
