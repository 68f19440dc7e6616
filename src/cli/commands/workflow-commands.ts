import type { Command } from 'commander';
import { gateCommand } from './gate.ts';
import { runCommand } from './run.ts';
import { statusCommand } from './status.ts';
import { validateCommand } from './validate.ts';

/** Each command with its exit code for an error. */
export const workflowCommands: [Command, number][] = [
  [runCommand, 2],
  [validateCommand, 2],
  [statusCommand, 2],
  [gateCommand, 2],
];
