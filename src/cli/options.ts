// What the commands' definitions share.
import { Command, InvalidArgumentError, Option } from 'commander';
import { posix } from 'node:path';
import { compareCodePoints } from '../lib/encoding/canonical.ts';
import { pathFault } from '../lib/paths.ts';
import { Failure, given } from './failure.ts';

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

/** Commander would let the last of two values win in silence. */
export function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('The option can be given only once.');
  return value;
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
  if (dryRun) throw new Failure('This command writes a file, which --dry-run forbids.', 'Leave out --dry-run.');
}

/** Paths and patterns as a manifest holds them: normal, unique and sorted. A backslash is Windows's separator. */
export function normalPaths(flag: string, values: readonly string[] = []): string[] {
  const paths = values.map((value) => {
    const slashed = value.replaceAll('\\', '/');
    const isLeaving = slashed === '' || slashed.split('/').includes('..');
    const path = isLeaving ? slashed : posix.normalize(slashed).replace(/(?<=.)\/$/, '');
    const fault = pathFault(path);
    if (!fault) return path;
    throw new Failure(
      `${given(flag, value)} ${fault}.`,
      'Give a path from the top of the subject, or "." for all of it.',
    );
  });
  return [...new Set(paths)].sort(compareCodePoints);
}
