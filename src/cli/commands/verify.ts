// The commands that verify, share and sign evidence.
import { Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { markdownOption, once, siteOption, withExample, type FlagsOf } from '../options.ts';

const EXIT_CODES = `
Exit codes:
  0  consistent, and every verdict is PASS
  1  inconsistent: a check failed
  2  unchecked: no evidence was read, or the command was used wrongly
  3  incomplete: nothing failed, and something could not be checked
  4  consistent, and a verdict is FAIL or NOT_PROVEN`;

export function withResultFlags<Args extends unknown[], Flags extends OptionValues>(command: Command<Args, Flags>) {
  return command
    .option('--json', 'print the report as JSON')
    .addOption(markdownOption('print a summary for a review comment'))
    .option('--html <file>', 'also write the result, with the diff, as one page that needs no site', once)
    .addOption(siteOption())
    .addHelpText('after', EXIT_CODES);
}

function digest(value: string, earlier?: string): string {
  if (!/^[0-9a-f]{64}$/i.test(value)) throw new InvalidArgumentError('Give the verdict’s digest: 64 hex digits.');
  return once(value, earlier);
}

export const verifyCommand = withExample(
  withResultFlags(
    new Command('verify')
      .description('check that verdicts, intents, manifests and files agree')
      .argument('<input...>', 'files, folders, archives and review links, in any order; - is standard input')
      .option('--root <path>', 'the folder or archive to compare with the manifest', once)
      .addOption(
        new Option('--commit <rev>', 'compare with this commit of the current repository')
          .argParser(once)
          .conflicts('root'),
      )
      .option('--intent <file>', 'the only file to try as the intent', once)
      .option('--expect <digest>', 'the verdict that is meant', digest)
      .option(
        '--changed <file>',
        'paths that must be in the manifest’s scope, as `git diff --name-only` lists them',
        once,
      )
      .option('--signers <file>', 'an OpenSSH allowed-signers file; each verdict must be signed by a key in it', once),
  ),
  'ao-evidence verify evidence.tar.gz --root . --intent intent.md',
);
export type VerifyFlags = FlagsOf<typeof verifyCommand>;

export const linkCommand = withExample(
  new Command('link')
    .description('print a review link that holds a bundle’s evidence')
    .argument('<bundle...>', 'a bundle, or any evidence that `verify` takes')
    .option('--files', 'in the project: add both sides of the changed files, so that the link shows the diff')
    .addOption(siteOption()),
  'ao-evidence link .evidence/1f2e3d4c5b6a.tar.gz',
);
export type LinkFlags = FlagsOf<typeof linkCommand>;

export const signCommand = withExample(
  new Command('sign')
    .description('add an SSH signature to a bundle whose evidence holds')
    .argument('<bundle>', 'the bundle, which is rewritten')
    .requiredOption('--key <key>', 'a private key’s file, or the public key of one in your SSH agent', once),
  'ao-evidence sign .evidence/1f2e3d4c5b6a.tar.gz --key ~/.ssh/id_ed25519',
);
export type SignFlags = FlagsOf<typeof signCommand>;
