// Describes every command from its definition in Commander, in the words of `--help`.
import type { CommandUnknownOpts } from 'commander';
import { createProgram } from '../../src/cli/program.ts';
import type { DescribedCommand } from '../../src/site/reference/described.ts';

const EXAMPLE = /^Examples?:\n/;

/** Commander has no way to read the text that `addHelpText` adds, except by printing it. */
function paragraphsAfterFlags(command: CommandUnknownOpts): string[] {
  let printed = '';
  command.configureOutput({ writeOut: (text) => (printed += text), getOutHasColors: () => false }).outputHelp();
  const added = printed.replace(command.helpInformation(), '').trim();
  return added ? added.split(/\n{2,}/) : [];
}

function describe(command: CommandUnknownOpts, name: string, group: string): DescribedCommand {
  const help = command.createHelp();
  const flags = help.visibleOptions(command).filter(({ long }) => long !== '--help');
  const paragraphs = paragraphsAfterFlags(command);
  const example = paragraphs.find((text) => EXAMPLE.test(text)) ?? '';
  return {
    name,
    group,
    usage: help.commandUsage(command),
    summary: command.description(),
    terms: Object.fromEntries([
      ...help
        .visibleArguments(command)
        .map((argument) => [`<${argument.name()}>`, help.argumentDescription(argument)] as const),
      ...flags.map(
        (flag) =>
          [help.optionTerm(flag), help.optionDescription(flag) + (flag.mandatory ? ' (required)' : '')] as const,
      ),
    ]),
    notes: paragraphs.filter((text) => text !== example),
    example: example.replace(EXAMPLE, '').replace(/^ {2}/gm, ''),
  };
}

function describeWithin(command: CommandUnknownOpts, name: string, group: string): DescribedCommand[] {
  if (command.commands.length === 0) return [describe(command, name, group)];
  return command.commands.flatMap((nested) => describeWithin(nested, `${name} ${nested.name()}`, group));
}

export function describeCommands(): DescribedCommand[] {
  return createProgram().commands.flatMap((command) =>
    describeWithin(command, command.name(), command.helpGroup().replace(/:$/, '')),
  );
}
