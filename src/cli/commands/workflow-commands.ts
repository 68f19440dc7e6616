import type { Command } from 'commander';

/** Each command with its exit code for an error. */
export const workflowCommands: [Command, number][] = [];
