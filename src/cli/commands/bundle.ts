import { Command, InvalidArgumentError } from 'commander';
import { packTar } from 'modern-tar';
import { basename, resolve } from 'node:path';
import { gzip } from 'pako';
import { uniqueBy } from '../../lib/collections.ts';
import { citationsOf } from '../../lib/contracts/references.ts';
import { compareCodePoints } from '../../lib/encoding/canonical.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import { addressIn } from '../../lib/paths.ts';
import type { FolderInput } from '../../lib/sources/input.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import { quote } from '../../lib/wording.ts';
import { folderArgument } from '../arguments.ts';
import { Failure, given } from '../failure.ts';
import { refuseDryRun, withExample, withUpstreamFlags } from '../options.ts';
import { followChain, isReceiptReference } from '../store/chain.ts';
import { intentItem, manifestItem, receiptItem, verdictItem, type Item } from '../store/layout.ts';
import { publish } from '../store/publish.ts';
import { printJson, warn } from '../terminal/streams.ts';

interface Flags {
  evidenceRoot: string;
  verdict: string;
  out: string;
  dryRun?: boolean;
}

function verdictDigest(value: string): string {
  const digest = DIGEST.test(value.toLowerCase()) ? value.toLowerCase() : addressIn(basename(value), 'json');
  if (!digest) throw new InvalidArgumentError('Give the artifact_digest or the path that store-verdict printed.');
  return digest;
}

function archiveName(value: string): string {
  if (!/\.(tar\.gz|tgz)$/i.test(value)) throw new InvalidArgumentError('The name must end in .tar.gz or .tgz.');
  return value;
}

/** The engine finds each file by digest and follows no link, so nothing comes from outside the store. */
async function gather(store: FolderInput, digest: string): Promise<Item[]> {
  const { record, problems } = await followChain(store, digest);
  if (!record) {
    const hint = 'List the verdicts in it with `ao-evidence verify` on that folder.';
    throw new Failure(`${given('--evidence-root', store.name)} holds no verdict ${digest}.`, hint);
  }
  const { verdict, intent, cited } = record;
  const { manifest, base } = record.manifest ?? {};
  if (problems.length > 0 || !verdict || !intent || !manifest) {
    const hint = 'Copy the intact file into --evidence-root. A manifest may have any name that ends in .json.';
    const checks = problems.map((check) => ({ ...check, hint: undefined }));
    throw new Failure('The store does not hold this verdict’s whole chain, so no bundle was written.', hint, checks);
  }
  const read = async (label: string) => (await store.open(label.slice(store.name.length + 1))).read();
  const items = [verdictItem(verdict), intentItem(await read(intent.file)), manifestItem(manifest)];
  if (base) items.push(manifestItem(base));
  for (const { reference } of citationsOf(verdict)) {
    const found = cited.find((each) => each.reference === reference);
    if (!found?.receipt && !isReceiptReference(reference)) continue;
    if (found) items.push(receiptItem(await read(found.file)));
    else warn(`The store has no receipt for ${quote(reference)}, so the reference stays a claim.`);
  }
  return uniqueBy(items, (item) => item.path).sort((a, b) => compareCodePoints(a.path, b.path));
}

/** No time, owner or mode of this machine goes in. pako, unlike Node's zlib, gives the same bytes on every processor. */
async function pack(items: readonly Item[]): Promise<Uint8Array> {
  const entries = items.map(({ path, content }) => ({
    header: { name: path, size: content.length, mode: 0o600, mtime: new Date(0) },
    body: content,
  }));
  return gzip(await packTar(entries), { level: 9 });
}

export async function makeBundle(flags: Flags) {
  refuseDryRun(flags);
  const items = await gather(folderArgument('--evidence-root', flags.evidenceRoot), flags.verdict);
  const content = await pack(items);
  const { problems } = await followChain(memoryFile(flags.out, content), flags.verdict);
  if (problems.length > 0) {
    throw new Failure('The bundle would not verify, so it was not written.', undefined, problems);
  }
  const path = resolve(flags.out);
  const idempotent = await publish(path, { content });
  const files = items.map((item) => item.path);
  return { artifact_digest: flags.verdict, bytes: content.length, files, idempotent, path };
}

const command = new Command('bundle')
  .description('pack one verdict with its intent, manifests and cited receipts')
  .requiredOption('--evidence-root <dir>', 'the store to read')
  .requiredOption('--verdict <digest>', 'the verdict’s digest, or its path in the store', verdictDigest)
  .requiredOption('--out <file>', 'the .tar.gz to write', archiveName)
  .action(async (flags: Flags) => printJson(await makeBundle(flags)));

export const bundleCommand = withExample(
  withUpstreamFlags(command),
  'ao-evidence bundle --evidence-root ../evidence --verdict "$digest" \\',
  '  --out ../evidence.tar.gz',
);
