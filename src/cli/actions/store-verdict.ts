import { storePath } from '../../lib/contracts/store-layout.ts';
import { invalidDraft } from '../../lib/create/draft.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import { storeVerdict } from '../../node/create/store-verdict.ts';
import { given } from '../../node/system-errors.ts';
import { readArgument } from '../arguments.ts';
import type { StoreVerdictFlags } from '../commands/steps.ts';
import { openStore, readBaseArgument, readManifestArgument, stepOptions } from '../steps.ts';
import { printResult, warn } from '../terminal/streams.ts';

async function readDraftArgument(path: string): Promise<unknown> {
  const { value, problems } = parseJson(await readArgument('--draft', path));
  if (problems.length === 0) return value;
  const checks = problems.map((check) => ({ ...check, file: path }));
  throw invalidDraft(given('--draft', path), checks);
}

export async function run(flags: StoreVerdictFlags) {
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
