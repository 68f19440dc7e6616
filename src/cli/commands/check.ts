import { Command } from 'commander';
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { exitCodeForSignal } from '../../node/process/signals.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { seconds, withExample, withStoreFlags, withUpstreamFlags, type StoreFlags } from '../options.ts';
import { programEcho } from '../terminal/program-output.ts';
import { printJson, toStdout, warn } from '../terminal/streams.ts';

interface Flags extends StoreFlags {
  root: string;
  manifest: string;
  timeout?: number;
  json?: boolean;
}

/** As a shell and `timeout` report them. */
function exitCodeOf({ timed_out, exit_code, signal }: Receipt): number {
  return timed_out ? 124 : (exit_code ?? exitCodeForSignal(signal ?? ''));
}

async function run(command: string[], flags: Flags) {
  const { openStore, readManifestArgument, stepOptions } = await import('../steps.ts');
  const { runCheck } = await import('../../node/create/run-check.ts');
  const store = openStore(flags);
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  const { reference, path, receipt, warnings } = await runCheck(
    { command, root: flags.root, manifest, store, timeoutSeconds: flags.timeout, onOutput: programEcho() },
    { ...stepOptions(), signal: abortOnInterrupt() },
  );
  warnings.forEach(warn);
  process.exitCode = exitCodeOf(receipt);
  if (flags.json) printJson({ reference, path, receipt });
  else toStdout(`${reference}\n`);
}

const EXIT_CODES = `
Exit codes:
  The program's own, or 128 plus the signal that ended it; 124 after --timeout.
  With no receipt: 125, or 126 if it cannot be run, or 127 if it is not found,
  or 128 plus the signal that cancelled this command.`;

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
