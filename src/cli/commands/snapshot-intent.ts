import { Command } from 'commander';
import { withExample, withStoreFlags, withUpstreamFlags, type StoreFlags } from '../options.ts';
import { printJson, warn } from '../terminal/streams.ts';

async function run(flags: StoreFlags & { source: string }) {
  const { readArgument } = await import('../arguments.ts');
  const { openStore } = await import('../steps.ts');
  const { snapshotIntent } = await import('../../node/create/snapshot-intent.ts');
  const store = openStore(flags);
  const intent = await readArgument('--source', flags.source);
  const { digest, existed, path, warnings } = await snapshotIntent({ store, intent });
  warnings.forEach(warn);
  printJson({ acceptance_digest: digest, idempotent: existed, intent_ref: path });
}

const command = new Command('snapshot-intent')
  .description('store an intent’s exact bytes under their digest')
  .requiredOption('--source <file>', 'the intent; - is standard input')
  .action(run);

export const snapshotIntentCommand = withExample(
  withUpstreamFlags(withStoreFlags(command)),
  'ao-evidence snapshot-intent --source intent.md --evidence-root ../evidence',
);
