// Puts the commands together. Nothing here may load more than their definitions.
import { Command, Help, type CommandUnknownOpts, type OptionValues } from 'commander';
import { version } from '../../package.json';
import { visibleText } from '../lib/wording.ts';
import { dispatchCommand } from './commands/dispatch.ts';
import { explainCommand } from './commands/explain.ts';
import { auditCommand, gateCheckCommand, gateCommand, gatePrCommand } from './commands/gate.ts';
import { githubCommand } from './commands/github.ts';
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
import {
  initCommand,
  runCommand,
  statusCommand,
  testCommand,
  validateCommand,
  waiveCommand,
} from './commands/workflow.ts';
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

const workflowActions = () => import('./actions/workflow.ts');
const stepActions = () => import('./actions/steps.ts');
const memoryActions = () => import('./actions/memory.ts');
const provenanceActions = () => import('./actions/provenance.ts');

withAction(gateCheckCommand, () => import('./actions/gate-check.ts'));
withAction(gatePrCommand, () => import('./actions/gate-pr.ts'));
withAction(memory.check, memoryActions, 'check');
withAction(memory.recall, memoryActions, 'recall');
withAction(memory.mine, memoryActions, 'mine');
withAction(memory.curate, memoryActions, 'curate');
withAction(memory.retire, memoryActions, 'retire');
withAction(provenance.add, provenanceActions, 'add');
withAction(provenance.list, provenanceActions, 'list');
withAction(provenance.show, provenanceActions, 'show');
withAction(provenance.position, provenanceActions, 'position');
withAction(provenance.verify, provenanceActions, 'verify');
withAction(provenance.exportChain, provenanceActions, 'exportChain');

const STEPS = 'Making evidence step by step:';

const GROUPS: Record<string, CommandUnknownOpts[]> = {
  'Everyday commands:': [
    withAction(initCommand, () => import('./actions/init.ts')),
    withAction(testCommand, workflowActions, 'test'),
    withAction(runCommand, workflowActions),
    withAction(validateCommand, workflowActions, 'validate'),
    withAction(statusCommand, () => import('./actions/status.ts')),
    withAction(verifyCommand, () => import('./actions/verify.ts')),
    withAction(linkCommand, () => import('./actions/link.ts')),
    withAction(signCommand, () => import('./actions/sign.ts')),
    gateCommand,
    withAction(auditCommand, () => import('./actions/audit.ts')),
    withAction(explainCommand, () => import('./actions/explain.ts')),
  ],
  [STEPS]: [
    withAction(snapshotIntentCommand, stepActions, 'snapshot'),
    withAction(manifestCommand, () => import('./actions/manifest.ts')),
    withAction(verifyManifestCommand, stepActions, 'verifyManifest'),
    withAction(changedCommand, stepActions, 'changed'),
    withAction(checkCommand, stepActions, 'check'),
    withAction(storeVerdictCommand, stepActions, 'bindVerdict'),
    withAction(bundleCommand, stepActions, 'bundle'),
  ],
  'Other commands:': [
    withAction(waiveCommand, workflowActions, 'waive'),
    withAction(githubCommand, () => import('./actions/github.ts')),
    memory.memoryCommand,
    provenance.provenanceCommand,
    withAction(dispatchCommand, () => import('./actions/dispatch.ts')),
  ],
};

/** AgentOps's commands exit 1 on an error, and so do those that stand in for them. The others need 1 for a result. */
export function errorExitOf(command: CommandUnknownOpts): number {
  if (command === checkCommand) return 125;
  return command === provenance.provenanceCommand || GROUPS[STEPS]?.includes(command) ? 1 : 2;
}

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
    for (const command of commands) {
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
