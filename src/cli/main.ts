#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { visibleText } from '../lib/wording.ts';
import { bundleCommand } from './commands/bundle.ts';
import { changedCommand } from './commands/changed.ts';
import { checkCommand } from './commands/check.ts';
import { manifestCommand } from './commands/manifest.ts';
import { snapshotIntentCommand } from './commands/snapshot-intent.ts';
import { storeVerdictCommand } from './commands/store-verdict.ts';
import { verifyManifestCommand } from './commands/verify-manifest.ts';
import { verifyCommand } from './commands/verify.ts';
import { reviewCommands } from './commands/review-commands.ts';
import { runtimeCommands } from './commands/runtime-commands.ts';
import { workflowCommands } from './commands/workflow-commands.ts';
import { codeOf, Failure, reasonOf } from './failure.ts';
import { withExample } from './options.ts';
import { printError } from './terminal/checks.ts';

/** Each with its exit code for an error. `verify` and `check` need 1 for their results. */
const COMMANDS = new Map([
  ...workflowCommands,
  [verifyCommand, 2],
  ...reviewCommands,
  [snapshotIntentCommand, 1],
  [manifestCommand, 1],
  [verifyManifestCommand, 1],
  [changedCommand, 1],
  [checkCommand, 125],
  [storeVerdictCommand, 1],
  [bundleCommand, 1],
  ...runtimeCommands,
]);

let errorCode = 2;

const program = withExample(
  new Command('ao-evidence')
    .description('Produce and verify AgentOps evidence. It never judges, retries or runs Git.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(visibleText(text)) })
    .showHelpAfterError('hint: `ao-evidence --help` lists the commands.')
    .hook('preSubcommand', (_, command) => void (errorCode = COMMANDS.get(command) ?? errorCode)),
  'ao-evidence verify evidence.tar.gz --root .',
  'ao-evidence manifest --help',
);

for (const command of COMMANDS.keys()) {
  const hint = `hint: \`ao-evidence ${command.name()} --help\` has the options and an example.`;
  program.addCommand(command.copyInheritedSettings(program).showHelpAfterError(hint));
}

function fail(error: unknown) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : errorCode;
    return;
  }
  printError(error);
  process.exitCode = (error instanceof Failure ? error.exitCode : undefined) ?? errorCode;
}

// A reader that stops early, as `head` does, changes no result.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') fail(new Failure(`Cannot write to standard output: ${reasonOf(error)}`));
});
process.stderr.on('error', () => process.stderr.emit('drain'));

program.parseAsync().catch(fail);
