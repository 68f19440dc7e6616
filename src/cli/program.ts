// Puts the commands together. Nothing here may load more than their definitions.
import { Command, Help } from 'commander';
import { version } from '../../package.json';
import { visibleText } from '../lib/wording.ts';
import { bundleCommand } from './commands/bundle.ts';
import { changedCommand } from './commands/changed.ts';
import { checkCommand } from './commands/check.ts';
import { initCommand } from './commands/init.ts';
import { manifestCommand } from './commands/manifest.ts';
import { reviewCommands } from './commands/review-commands.ts';
import { runtimeCommands } from './commands/runtime-commands.ts';
import { snapshotIntentCommand } from './commands/snapshot-intent.ts';
import { storeVerdictCommand } from './commands/store-verdict.ts';
import { verifyManifestCommand } from './commands/verify-manifest.ts';
import { verifyCommand } from './commands/verify.ts';
import { workflowCommands } from './commands/workflow-commands.ts';
import { withExample } from './options.ts';
import { toStdout } from './terminal/streams.ts';

type Listed = [command: Command, errorExit: number];

const EVERYDAY: Listed[] = [[initCommand, 2], [verifyCommand, 2], ...workflowCommands, ...reviewCommands];
const EVERYDAY_ORDER = ['init', 'run', 'validate', 'status', 'verify', 'link', 'sign', 'gate'];
const placeOf = ([command]: Listed) => EVERYDAY_ORDER.indexOf(command.name()) + 1 || Infinity;

/** Each with its exit code for an error. `verify` and `check` need 1 for their results. */
const GROUPS: Record<string, Listed[]> = {
  'Everyday commands:': EVERYDAY.sort((a, b) => placeOf(a) - placeOf(b)),
  'Making evidence step by step:': [
    [snapshotIntentCommand, 1],
    [manifestCommand, 1],
    [verifyManifestCommand, 1],
    [changedCommand, 1],
    [checkCommand, 125],
    [storeVerdictCommand, 1],
    [bundleCommand, 1],
  ],
  'Other commands:': runtimeCommands,
};

export const ERROR_EXITS = new Map(Object.values(GROUPS).flat());

/** Commander passes settings on only to commands that are made after them. */
function inherit(command: Command, parent: Command, parentWords: string) {
  const words = `${parentWords} ${command.name()}`;
  command.copyInheritedSettings(parent).showHelpAfterError(`hint: \`${words} --help\` has the options and an example.`);
  if (command.commands.length > 0) command.helpCommand(true);
  for (const nested of command.commands) inherit(nested, command, words);
}

export function createProgram(): Command {
  const program = new Command('ao-evidence')
    .description('Take a change from an intent to a verdict, and verify the evidence. It never commits or pushes.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: toStdout, outputError: (text, write) => write(visibleText(text)) })
    .configureHelp({
      // One spelling for each flag. `--output json` is upstream's for `--json`.
      visibleOptions: (command) => new Help().visibleOptions(command).filter(({ long }) => long !== '--output'),
      optionTerm: (option) => option.flags.replace(/^-\w, /, ''),
      subcommandTerm: (command) => new Help().subcommandTerm(command).replace(' [options]', ''),
    })
    .showHelpAfterError('hint: `ao-evidence --help` lists the commands.');
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const [command] of commands) {
      inherit(command, program, program.name());
      program.addCommand(command);
    }
  }
  program.helpCommand('help [command]', 'show a command’s options');
  return withExample(
    program,
    'ao-evidence init',
    'ao-evidence run intent.md',
    'ao-evidence verify evidence.tar.gz --root .',
  );
}
