import type { Command } from 'commander';
import { gatePrCommand } from './gate-pr.ts';
import { gateCommand } from './gate.ts';
import { linkCommand } from './link.ts';
import { signCommand } from './sign.ts';

gateCommand.addCommand(gatePrCommand);

/** Each command with its exit code for an error. */
export const reviewCommands: [Command, number][] = [
  [linkCommand, 2],
  [signCommand, 2],
];
