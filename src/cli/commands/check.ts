import { Command, InvalidArgumentError } from 'commander';
import { constants } from 'node:os';
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { folderArgument, readManifestArgument } from '../arguments.ts';
import { sha256 } from '../../node/disk/hasher.ts';
import { Failure } from '../failure.ts';
import { withExample, withStoreFlags, withUpstreamFlags, type StoreFlags } from '../options.ts';
import { runCheck, type Run } from '../run-check.ts';
import { documentBytes, receiptItem, receiptPath } from '../store/layout.ts';
import { Store } from '../store/store.ts';
import { confirmSubject } from '../subject.ts';
import { printJson, toStdout, warn } from '../terminal/streams.ts';

interface Flags extends StoreFlags {
  root: string;
  manifest: string;
  timeout?: number;
  json?: boolean;
}

/** A timer set further ahead fires at once. */
const LONGEST_SECONDS = Math.floor(2 ** 31 / 1000);

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= LONGEST_SECONDS) return value;
  throw new InvalidArgumentError(`Give a number of seconds, above 0 and at most ${LONGEST_SECONDS}.`);
}

/** As a shell and `timeout` report them. */
function exitCodeOf({ timed_out, exit_code, signal }: Run): number {
  return timed_out ? 124 : (exit_code ?? 128 + constants.signals[signal as NodeJS.Signals]);
}

async function run(command: string[], flags: Flags) {
  if (command[0] === '') throw new Failure('The program’s name is empty.', 'Name it after --.');
  const store = new Store(flags);
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  const anyReceipt = receiptPath('0'.repeat(64));
  folderArgument('--root', flags.root);
  store.checkWayTo(anyReceipt);
  store.refuseInScope(anyReceipt, flags.root, manifest);

  await confirmSubject(flags.root, manifest, 'does not match the manifest, so the check was not run');
  const facts = await runCheck(command, flags.root, flags.timeout);
  const hint = 'Have the check write elsewhere, or derive the manifest with an --exclude for what it writes.';
  await confirmSubject(flags.root, manifest, 'changed while the check ran, so no receipt was stored', hint);

  const receipt: Receipt = {
    schema_version: 'ao-evidence-check.v1',
    ...facts,
    subject_manifest_digest: manifest.canonical_manifest_digest,
  };
  const item = receiptItem(documentBytes(receipt));
  await store.put(item);
  const reference = `check-receipt:${item.path}#sha256=${sha256(item.content)}`;
  if (facts.timed_out) warn('The check ran past --timeout and was stopped.');
  process.exitCode = exitCodeOf(facts);
  if (flags.json) printJson({ reference, path: store.locate(item.path), receipt });
  else toStdout(`${reference}\n`);
}

const EXIT_CODES = `
Exit codes:
  The program's own, or 128 plus the signal that ended it; 124 after --timeout.
  With no receipt: 125, or 126 if it cannot be run, or 127 if it is not found.`;

const command = new Command('check')
  .description('run one check on a subject, and store a receipt to cite')
  .usage('[options] -- <command...>')
  .argument('<command...>', 'the program and its arguments, run in --root with no shell')
  .requiredOption('--root <dir>', 'the top of the subject')
  .requiredOption('--manifest <file>', 'the manifest that the subject must match before and after')
  .option('--timeout <seconds>', 'stop the program after this long', seconds)
  .passThroughOptions()
  .addHelpText('after', EXIT_CODES)
  .action(run);

export const checkCommand = withExample(
  withUpstreamFlags(withStoreFlags(command), 'print the reference, the path and the receipt as JSON'),
  'ao-evidence check --root . --manifest ../evidence/subject.json \\',
  '  --evidence-root ../evidence --timeout 600 -- npm test',
);
