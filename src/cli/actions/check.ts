import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { runCheck } from '../../node/create/run-check.ts';
import { exitCodeForSignal } from '../../node/process/signals.ts';
import type { CheckFlags } from '../commands/steps.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { openStore, readManifestArgument, stepOptions } from '../steps.ts';
import { programEcho } from '../terminal/program-output.ts';
import { printJson, toStdout, warn } from '../terminal/streams.ts';

/** As a shell and `timeout` report them. */
function exitCodeOf({ timed_out, exit_code, signal }: Receipt): number {
  return timed_out ? 124 : (exit_code ?? exitCodeForSignal(signal ?? ''));
}

export async function run(command: string[], flags: CheckFlags) {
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
