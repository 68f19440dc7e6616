// What the commands' definitions share.
import { InvalidArgumentError, Option, type CommandUnknownOpts } from 'commander';

/** The flags that a command's action is given, as Commander infers them from its definition. */
export type FlagsOf<Defined extends CommandUnknownOpts> = ReturnType<Defined['opts']>;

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

export function withExample<Defined extends CommandUnknownOpts>(command: Defined, ...lines: string[]): Defined {
  return command.addHelpText('after', `\nExample:\n${lines.map((line) => `  ${line}`).join('\n')}`);
}

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

export const siteOption = () =>
  new Option('--site <url>', 'the site that links lead to, in place of the settings’').env('AO_EVIDENCE_SITE');

export const baseOption = () =>
  new Option('--base <ref>', 'the target branch (default: the remote’s default branch, main or master)').argParser(
    once,
  );

export const storeOption = () =>
  new Option(
    '--evidence-root <dir>',
    'the store (default: AO_EVIDENCE_ROOT, or a folder in your state directory)',
  ).argParser(once);

export const outputOption = () =>
  new Option('-o, --output <format>', 'the same as --json').choices(['json']).implies({ json: true });

export const requestOption = (meaning = 'text that takes the place of an intent, such as an issue') =>
  new Option('--request <text>', `${meaning}; - is standard input`).argParser<string | undefined>(once);

export const keptOption = () =>
  new Option('--kept <number>', 'also use the verdicts that CI keeps under refs/ao-evidence/NUMBER/').argParser(
    (text) => {
      if (/^\d+$/.test(text)) return text;
      throw new InvalidArgumentError('Give the pull request’s number.');
    },
  );

export const JSON_FLAG = ['--json', 'print the result as JSON'] as const;

export const ANNOTATIONS_FLAG = [
  '--github-annotations',
  'also write each problem to standard error as a GitHub Actions annotation',
] as const;

export const markdownOption = (meaning = 'print it as Markdown') => new Option('--markdown', meaning).conflicts('json');
