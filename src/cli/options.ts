// What the commands' definitions share.
import { Command, InvalidArgumentError, Option } from 'commander';
import { EvidenceError } from '../lib/errors.ts';

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

/** Commander would let the last of two values win in silence. */
export function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('The option can be given only once.');
  return value;
}

/** A timer set further ahead fires at once. */
const LONGEST_SECONDS = Math.floor(2 ** 31 / 1000);

export function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= LONGEST_SECONDS) return value;
  throw new InvalidArgumentError(`Give a number of seconds, above 0 and at most ${LONGEST_SECONDS}.`);
}

export const printOption = (...fields: string[]) =>
  new Option('--print <field>', 'print only this field of the result').choices(fields).conflicts('json');

export function withExample(command: Command, ...lines: string[]): Command {
  return command.addHelpText('after', `\nExample:\n${lines.map((line) => `  ${line}`).join('\n')}`);
}

function helperVersion(version: string): string {
  if (version !== '1') throw new InvalidArgumentError('Only version 1 is supported.');
  return version;
}

/** The flags that scripts written for `ao provenance` pass to every command. */
export function withUpstreamFlags(command: Command, json = 'print JSON, as is the default'): Command {
  return command
    .option('--json', json)
    .addOption(new Option('-o, --output <format>', 'the same as --json').choices(['json']).implies({ json: true }))
    .option('--dry-run', 'refuse to write anything')
    .option('--helper-version <version>', 'stop unless this is 1', helperVersion);
}

export interface StoreFlags {
  evidenceRoot: string;
  excludeGitRoot?: string[];
  dryRun?: boolean;
}

export function withStoreFlags(command: Command, { optional = false } = {}): Command {
  const root = new Option('--evidence-root <dir>', 'the store: an existing folder outside any Git repository');
  return command
    .addOption(root.makeOptionMandatory(!optional))
    .option('--exclude-git-root <dir>', 'Git storage that the store must not overlap (repeatable)', repeated);
}

export function refuseDryRun({ dryRun }: { dryRun?: boolean }) {
  if (!dryRun) return;
  const hint = 'Leave out --dry-run.';
  throw new EvidenceError('request.invalid', 'This command writes a file, which --dry-run forbids.', { hint });
}
