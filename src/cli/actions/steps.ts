// What the step-by-step commands do when they run. `manifest` has a file of its own.
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { confirmBase, confirmSubject } from '../../lib/create/folder.ts';
import { invalidDraft } from '../../lib/create/draft.ts';
import { judgeChanges } from '../../lib/create/write-scope.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import { runCheck } from '../../node/create/run-check.ts';
import { snapshotIntent } from '../../node/create/snapshot-intent.ts';
import { storeVerdict } from '../../node/create/store-verdict.ts';
import { openFolder } from '../../node/disk/folder.ts';
import { exitCodeForSignal } from '../../node/process/signals.ts';
import { writeBundle } from '../../node/store/collect.ts';
import { given } from '../../node/system-errors.ts';
import { readArgument } from '../arguments.ts';
import type {
  BundleFlags,
  ChangedFlags,
  CheckFlags,
  SnapshotIntentFlags,
  StoreVerdictFlags,
  VerifyManifestFlags,
} from '../commands/steps.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { openStore, readBaseArgument, readManifestArgument, refuseDryRun, stepOptions } from '../steps.ts';
import { printJson, printResult, programEcho, toStdout, warn } from '../terminal/streams.ts';

export async function snapshot(flags: SnapshotIntentFlags) {
  const store = openStore(flags);
  const intent = await readArgument('--source', flags.source);
  const { digest, existed, path, warnings } = await snapshotIntent({ store, intent });
  warnings.forEach(warn);
  printJson({ acceptance_digest: digest, idempotent: existed, intent_ref: path });
}

export async function verifyManifest(flags: VerifyManifestFlags) {
  const options = stepOptions();
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  confirmBase(manifest, await readBaseArgument(flags.baseManifest), options);
  await confirmSubject({ root: openFolder(flags.root, '--root'), manifest }, options);
  printJson({ result: 'PASS', reason: 'The folder matches the manifest.' });
}

export async function changed(flags: ChangedFlags) {
  const base = await readManifestArgument('--base-manifest', flags.baseManifest);
  const manifest = await readManifestArgument('--manifest', flags.manifest);
  const judgment = judgeChanges({ base, manifest, writeScope: flags.writeScope }, stepOptions());
  if (flags.print && judgment.scope_result !== 'PASS') warn(judgment.reason);
  printResult({ ...judgment }, flags.print);
}

/** As a shell and `timeout` report them. */
function exitCodeOf({ timed_out, exit_code, signal }: Receipt): number {
  return timed_out ? 124 : (exit_code ?? exitCodeForSignal(signal ?? ''));
}

export async function check(command: string[], flags: CheckFlags) {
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

async function readDraftArgument(path: string): Promise<unknown> {
  const { value, problems } = parseJson(await readArgument('--draft', path));
  if (problems.length === 0) return value;
  const checks = problems.map((check) => ({ ...check, file: path }));
  throw invalidDraft(given('--draft', path), checks);
}

export async function bindVerdict(flags: StoreVerdictFlags) {
  const store = openStore(flags);
  const { verdict, path, existed, warnings } = await storeVerdict(
    {
      store,
      root: flags.root,
      manifest: await readManifestArgument('--subject-manifest', flags.subjectManifest),
      base: await readBaseArgument(flags.baseManifest),
      intent: await readArgument('--intent-source', flags.intentSource),
      draft: await readDraftArgument(flags.draft),
      facts: flags,
    },
    stepOptions({ draft: given('--draft', flags.draft), manifest: given('--subject-manifest', flags.subjectManifest) }),
  );
  warnings.forEach(warn);
  const intentPath = storePath('intent', verdict.acceptance_digest);
  const result = {
    acceptance_digest: verdict.acceptance_digest,
    artifact_digest: verdict.artifact_digest,
    idempotent: existed.includes(storePath('verdict', verdict.artifact_digest)),
    intent_ref: store.locate(intentPath),
    intent_snapshot_idempotent: existed.includes(intentPath),
    path,
    verdict: verdict.verdict,
  };
  printResult(result, flags.print);
}

export async function bundle(flags: BundleFlags) {
  refuseDryRun(flags);
  const { evidenceRoot: store, verdict, out } = flags;
  const { content, paths, existed, path, warnings } = await writeBundle({ store, verdict, out }, stepOptions());
  warnings.forEach(warn);
  printJson({ artifact_digest: verdict, bytes: content.length, files: paths, idempotent: existed, path });
}
