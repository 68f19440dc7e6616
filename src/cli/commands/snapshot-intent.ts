import { Command } from 'commander';
import { readArgument } from '../arguments.ts';
import { sha256 } from '../../node/disk/hasher.ts';
import { given } from '../failure.ts';
import { withExample, withStoreFlags, withUpstreamFlags, type StoreFlags } from '../options.ts';
import { intentItem } from '../store/layout.ts';
import { Store } from '../store/store.ts';
import { printJson, warn } from '../terminal/streams.ts';

async function run(flags: StoreFlags & { source: string }) {
  const store = new Store(flags);
  const intent = intentItem(await readArgument('--source', flags.source));
  if (intent.content.length === 0) warn(`${given('--source', flags.source)} is empty.`);
  const idempotent = await store.put(intent);
  printJson({ acceptance_digest: sha256(intent.content), idempotent, intent_ref: store.locate(intent.path) });
}

const command = new Command('snapshot-intent')
  .description('store an intent’s exact bytes under their digest')
  .requiredOption('--source <file>', 'the intent; - is standard input')
  .action(run);

export const snapshotIntentCommand = withExample(
  withUpstreamFlags(withStoreFlags(command)),
  'ao-evidence snapshot-intent --source intent.md --evidence-root ../evidence',
);
