import { Command } from 'commander';
import { repeated, withExample, withStoreFlags, withUpstreamFlags } from '../options.ts';
import type { Flags } from './manifest-action.ts';

const command = new Command('manifest')
  .description('derive a subject-manifest.v1 from a folder')
  .requiredOption('--root <dir>', 'the top of the subject')
  .requiredOption('--include <path>', 'a file or folder to cover, taken literally (repeatable)', repeated)
  .option('--exclude <pattern>', 'a path or pattern to skip (repeatable)', repeated)
  .option('--base-manifest <file>', 'the manifest from before the change, for deletions')
  .option('--git-metadata-json <json>', 'notes to attach, as an object of strings and nulls')
  .option('--out <path>', 'also store the manifest, at this path within --evidence-root')
  .action(async (flags: Flags) => (await import('./manifest-action.ts')).run(flags));

export const manifestCommand = withExample(
  withUpstreamFlags(withStoreFlags(command, { optional: true })),
  'ao-evidence manifest --root . --include . --exclude .git \\',
  '  --evidence-root ../evidence --out base.json',
);
