import type { Command } from 'commander';
import { dispatchCommand } from './dispatch.ts';
import { memoryCommand } from './memory/command.ts';
import { provenanceCommand } from './provenance/command.ts';

/** Each command with its exit code for an error. */
export const runtimeCommands: [Command, number][] = [
  [memoryCommand, 2],
  [provenanceCommand, 1],
  [dispatchCommand, 2],
];
