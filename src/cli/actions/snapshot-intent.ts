import { snapshotIntent } from '../../node/create/snapshot-intent.ts';
import { readArgument } from '../arguments.ts';
import type { SnapshotIntentFlags } from '../commands/steps.ts';
import { openStore } from '../steps.ts';
import { printJson, warn } from '../terminal/streams.ts';

export async function run(flags: SnapshotIntentFlags) {
  const store = openStore(flags);
  const intent = await readArgument('--source', flags.source);
  const { digest, existed, path, warnings } = await snapshotIntent({ store, intent });
  warnings.forEach(warn);
  printJson({ acceptance_digest: digest, idempotent: existed, intent_ref: path });
}
