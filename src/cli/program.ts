// Puts the commands together. Nothing here may load more than their definitions.
import { Command, Help, type CommandUnknownOpts, type OptionValues } from 'commander';
import { version } from '../../package.json';
import { visibleText } from '../lib/wording.ts';
import { dispatchCommand } from './commands/dispatch.ts';
import { auditCommand, gateCheckCommand, gateCommand, gatePrCommand } from './commands/gate.ts';
import * as memory from './commands/memory.ts';
import * as provenance from './commands/provenance.ts';
import {
  bundleCommand,
  changedCommand,
  checkCommand,
  manifestCommand,
  snapshotIntentCommand,
  storeVerdictCommand,
  verifyManifestCommand,
} from './commands/steps.ts';
import { linkCommand, signCommand, verifyCommand } from './commands/verify.ts';
import { initCommand, runCommand, statusCommand, validateCommand, waiveCommand } from './commands/workflow.ts';
import { withExample } from './options.ts';
import { toStderr, toStdout } from './terminal/streams.ts';

/** The action's module is loaded only when its command runs, so that no command pays for loading another. */
function withAction<Args extends unknown[], Flags extends OptionValues, Name extends string = 'run'>(
  command: Command<Args, Flags>,
  load: () => Promise<NoInfer<Record<Name, (...args: [...Args, Flags, Command<Args, Flags>]) => void | Promise<void>>>>,
  name = 'run' as Name,
) {
  return command.action(async (...args) => (await load())[name](...args));
}

withAction(gateCheckCommand, () => import('./actions/gate-check.ts'));
withAction(gatePrCommand, () => import('./actions/gate-pr.ts'));
withAction(memory.check, () => import('./actions/memory/check.ts'));
withAction(memory.recall, () => import('./actions/memory/recall.ts'));
withAction(memory.mine, () => import('./actions/memory/mine.ts'));
withAction(memory.curate, () => import('./actions/memory/curate.ts'));
withAction(memory.retire, () => import('./actions/memory/retire.ts'));
withAction(provenance.add, () => import('./actions/provenance.ts'), 'add');
withAction(provenance.list, () => import('./actions/provenance.ts'), 'list');
withAction(provenance.show, () => import('./actions/provenance.ts'), 'show');
withAction(provenance.position, () => import('./actions/provenance.ts'), 'position');
withAction(provenance.verify, () => import('./actions/provenance.ts'), 'verify');
withAction(provenance.exportChain, () => import('./actions/provenance.ts'), 'exportChain');

type Listed = [command: CommandUnknownOpts, errorExit: number];

/** Each with its exit code for an error. `verify` and `check` need 1 for their results. */
const GROUPS: Record<string, Listed[]> = {
  'Everyday commands:': [
    [withAction(initCommand, () => import('./actions/init.ts')), 2],
    [withAction(runCommand, () => import('./actions/workflow.ts')), 2],
    [withAction(validateCommand, () => import('./actions/workflow.ts'), 'validate'), 2],
    [withAction(statusCommand, () => import('./actions/status.ts')), 2],
    [withAction(verifyCommand, () => import('./actions/verify.ts')), 2],
    [withAction(linkCommand, () => import('./actions/link.ts')), 2],
    [withAction(signCommand, () => import('./actions/sign.ts')), 2],
    [gateCommand, 2],
    [withAction(auditCommand, () => import('./actions/audit.ts')), 2],
  ],
  'Making evidence step by step:': [
    [withAction(snapshotIntentCommand, () => import('./actions/snapshot-intent.ts')), 1],
    [withAction(manifestCommand, () => import('./actions/manifest.ts')), 1],
    [withAction(verifyManifestCommand, () => import('./actions/verify-manifest.ts')), 1],
    [withAction(changedCommand, () => import('./actions/changed.ts')), 1],
    [withAction(checkCommand, () => import('./actions/check.ts')), 125],
    [withAction(storeVerdictCommand, () => import('./actions/store-verdict.ts')), 1],
    [withAction(bundleCommand, () => import('./actions/bundle.ts')), 1],
  ],
  'Other commands:': [
    [withAction(waiveCommand, () => import('./actions/waive.ts')), 2],
    [memory.memoryCommand, 2],
    [provenance.provenanceCommand, 1],
    [withAction(dispatchCommand, () => import('./actions/dispatch.ts')), 2],
  ],
};

export const ERROR_EXITS = new Map(Object.values(GROUPS).flat());

/** Commander passes settings on only to commands that are made after them. */
function inherit(command: CommandUnknownOpts, parent: CommandUnknownOpts, parentWords: string) {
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
    .configureOutput({ writeOut: toStdout, writeErr: toStderr, outputError: (text, write) => write(visibleText(text)) })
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
