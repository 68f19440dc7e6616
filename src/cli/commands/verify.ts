import { Command, InvalidArgumentError, Option } from 'commander';
import { once, withExample } from '../options.ts';
import { withResultFlags, type VerifyFlags } from './result-options.ts';

function digest(value: string, earlier?: string): string {
  if (!/^[0-9a-f]{64}$/i.test(value)) throw new InvalidArgumentError('Give the verdict’s digest: 64 hex digits.');
  return once(value, earlier);
}

const command = new Command('verify')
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
  .option('--changed <file>', 'paths that must be in the manifest’s scope, as `git diff --name-only` lists them', once)
  .option('--signers <file>', 'an OpenSSH allowed-signers file; each verdict must be signed by a key in it', once)
  .action(async (inputs: string[], flags: VerifyFlags) => (await import('./verify-action.ts')).run(inputs, flags));

export const verifyCommand = withExample(
  withResultFlags(command),
  'ao-evidence verify evidence.tar.gz --root . --intent intent.md',
);
