import { Command, Option } from 'commander';
import { uniqueBy } from '../../lib/collections.ts';
import { RESULTS } from '../../lib/contracts/fields.ts';
import { citationsOf } from '../../lib/contracts/references.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { memoryFolder } from '../../lib/sources/memory.ts';
import { quote } from '../../lib/wording.ts';
import { readArgument, readBaseArgument, readManifestArgument } from '../arguments.ts';
import { asNotProven, bindDraft, type RuntimeFacts } from '../bind.ts';
import { sha256 } from '../../node/disk/hasher.ts';
import { Failure, given } from '../failure.ts';
import { printOption, withExample, withStoreFlags, withUpstreamFlags, type StoreFlags } from '../options.ts';
import { followChain } from '../store/chain.ts';
import { intentItem, manifestItem, receiptPath, verdictItem, type Item } from '../store/layout.ts';
import { Clash } from '../store/publish.ts';
import { Store } from '../store/store.ts';
import { confirmBase, confirmSubject } from '../subject.ts';
import { printResult, warn } from '../terminal/streams.ts';

interface Flags extends StoreFlags, RuntimeFacts {
  root: string;
  draft: string;
  intentSource: string;
  subjectManifest: string;
  baseManifest?: string;
  print?: string;
}

/** A verdict that cites a damaged receipt, or one for another subject, would never verify. */
async function confirmReceipts(store: Store, verdict: Verdict, partners: Item[]) {
  const receipts = uniqueBy(citationsOf(verdict), ({ digest }) => digest).flatMap(({ reference, digest }) => {
    const path = receiptPath(digest);
    const content = store.read(path);
    if (!content && reference.startsWith('check-receipt:')) {
      warn(`The store has no receipt for ${quote(reference)}, so the reference stays a claim.`);
    }
    return content ? [{ path, content }] : [];
  });
  if (receipts.length === 0) return;
  const chain = memoryFolder(store.locate(''), [verdictItem(verdict), ...partners, ...receipts]);
  const { problems } = await followChain(chain, verdict.artifact_digest);
  if (problems.length === 0) return;
  const hint = 'Run `ao-evidence check` with this manifest, and cite the reference that it prints.';
  const checks = problems.map((check) => ({ ...check, hint: undefined }));
  throw new Failure('The draft cites a receipt that does not hold for this subject.', hint, checks);
}

/** What is at a verdict's address is left alone, and the doubt that it raises is stored as a verdict of its own. */
async function withFreeAddress(store: Store, verdict: Verdict): Promise<Verdict> {
  const item = verdictItem(verdict);
  try {
    await store.checkRoomFor(item);
    return verdict;
  } catch (error) {
    if (!(error instanceof Clash)) throw error;
  }
  const doubted = await asNotProven(verdict, `The store holds other content at ${item.path}.`);
  await store.checkRoomFor(verdictItem(doubted));
  return doubted;
}

export async function storeVerdict(flags: Flags) {
  const store = new Store(flags);
  const manifest = await readManifestArgument('--subject-manifest', flags.subjectManifest);
  if (manifest.entries.length === 0) {
    const message = `${given('--subject-manifest', flags.subjectManifest)} lists nothing, so there is nothing to judge.`;
    throw new Failure(message, 'Derive it again with an --include that matches the changed files.');
  }
  const base = await readBaseArgument(flags.baseManifest);
  confirmBase(manifest, base);
  const intent = intentItem(await readArgument('--intent-source', flags.intentSource));
  const bound = await bindDraft(flags.draft, flags, {
    acceptance_digest: sha256(intent.content),
    subject_manifest_digest: manifest.canonical_manifest_digest,
  });
  await confirmSubject(flags.root, manifest, 'no longer matches the manifest, so nothing was stored');

  const manifests = (base ? [base, manifest] : [manifest]).map(manifestItem);
  const partners = [intent, ...manifests];
  await confirmReceipts(store, bound, partners);
  for (const partner of partners) await store.checkRoomFor(partner);
  const verdict = await withFreeAddress(store, bound);
  const item = verdictItem(verdict);
  for (const { path } of [...partners, item]) store.refuseInScope(path, flags.root, manifest);

  // The verdict goes last, so that a store never holds one without its partners.
  const hadIntent = await store.put(intent);
  for (const each of manifests) await store.put(each);
  return {
    acceptance_digest: verdict.acceptance_digest,
    artifact_digest: verdict.artifact_digest,
    idempotent: await store.put(item),
    intent_ref: store.locate(intent.path),
    intent_snapshot_idempotent: hadIntent,
    path: store.locate(item.path),
    verdict: verdict.verdict,
  };
}

const oneOf = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices).makeOptionMandatory();

const command = new Command('store-verdict')
  .description('bind a validator’s draft to its intent and subject, and store the verdict')
  .requiredOption('--root <dir>', 'the top of the subject, which is checked again')
  .requiredOption('--draft <file>', 'the validator’s judgment, as JSON')
  .requiredOption('--intent-source <file>', 'the intent that was judged against')
  .requiredOption('--subject-manifest <file>', 'the manifest that was judged')
  .option('--base-manifest <file>', 'its base, if it was derived against one')
  .requiredOption('--author-context-id <id>', 'who made the change')
  .requiredOption('--validator-context-id <id>', 'who judged it')
  .addOption(
    oneOf('--freshness-source <source>', 'which side attests that the validator was fresh', ['runtime', 'caller']),
  )
  .requiredOption('--freshness-attester-id <id>', 'who attests it')
  .addOption(oneOf('--scope-result <result>', 'the scope_result of `changed`', RESULTS))
  .addOption(printOption('artifact_digest', 'path', 'verdict'))
  .action(async (flags: Flags) => printResult(await storeVerdict(flags), flags.print));

export const storeVerdictCommand = withExample(
  withUpstreamFlags(withStoreFlags(command)),
  'ao-evidence store-verdict --root . --evidence-root ../evidence \\',
  '  --draft ../draft.json --intent-source intent.md \\',
  '  --subject-manifest ../evidence/subject.json \\',
  '  --base-manifest ../evidence/base.json \\',
  '  --author-context-id author-1 --validator-context-id validator-1 \\',
  '  --freshness-source caller --freshness-attester-id ci --scope-result PASS',
);
