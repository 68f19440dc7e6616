import { InvalidArgumentError, type Command } from 'commander';

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

/** Gives a group its commands once it has its own settings from the program, which they must share. */
export function withCommands(group: Command, commands: readonly Command[]): Command {
  for (const command of commands) group.addCommand(command);
  return group.hook('preSubcommand', (_, command) => {
    const hint = `hint: \`ao-evidence ${group.name()} ${command.name()} --help\` has the options and an example.`;
    command.copyInheritedSettings(group).showHelpAfterError(hint);
  });
}
