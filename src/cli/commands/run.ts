import { Command, InvalidArgumentError } from 'commander';
import { withExample } from '../options.ts';
import { withWorkflowFlags, type RunFlags } from './workflow-options.ts';

function rounds(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 0 or more.');
}

const command = new Command('run')
  .description('have an agent make the change, then check, judge and repair it')
  .option('--repair-rounds <n>', 'the repairs that this intent may have in all (default: the settings’, or 2)', rounds)
  .option('--accept-plan', 'for an intent with no criteria, accept the planner’s proposal')
  .action(async (intent: string, flags: RunFlags) => (await import('./workflow-action.ts')).run(intent, flags));

export const runCommand = withExample(withWorkflowFlags(command), 'ao-evidence run intent.md');
