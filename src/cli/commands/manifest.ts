import { Command } from 'commander';
import { fstatSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { gitMetadataValue, isLive, type Manifest } from '../../lib/contracts/manifest-schema.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { isObject } from '../../lib/encoding/json-object.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import { pathFault } from '../../lib/paths.ts';
import type { ScopeDeclaration } from '../../lib/contracts/scope.ts';
import { quote } from '../../lib/wording.ts';
import { folderArgument, readBaseArgument } from '../arguments.ts';
import { deriveManifest } from '../derive.ts';
import { sha256 } from '../../node/disk/hasher.ts';
import { Failure, given } from '../failure.ts';
import { normalPaths, repeated, withExample, withStoreFlags, withUpstreamFlags, type StoreFlags } from '../options.ts';
import { documentBytes } from '../store/layout.ts';
import { Store } from '../store/store.ts';
import { printJson, warn } from '../terminal/streams.ts';

interface Flags extends Partial<StoreFlags> {
  root: string;
  include: string[];
  exclude?: string[];
  baseManifest?: string;
  gitMetadataJson?: string;
  out?: string;
}

function parseMetadata(text: string | undefined): Manifest['git_metadata'] {
  if (!text) return undefined;
  const { value, problems } = parseJson(utf8(text));
  const isValid = isObject(value) && Object.values(value).every((each) => gitMetadataValue.safeParse(each).success);
  if (isValid && problems.length === 0) {
    return Object.keys(value).length > 0 ? (value as Manifest['git_metadata']) : undefined;
  }
  const message = `--git-metadata-json is not a JSON object of strings and nulls. ${problems[0]?.message ?? ''}`;
  throw new Failure(message.trim(), `Give the JSON itself, such as '{"commit":"e1fae0d"}'.`);
}

function destinationOf({ out, evidenceRoot, ...flags }: Flags, scope: ScopeDeclaration) {
  if (out === undefined) {
    if (evidenceRoot !== undefined) warn('Without --out, nothing is written to --evidence-root.');
    return undefined;
  }
  if (evidenceRoot === undefined) {
    throw new Failure('--out needs --evidence-root.', 'Name the store, or redirect standard output to a file.');
  }
  const fault = out === '.' ? 'is the store itself' : pathFault(out);
  if (fault)
    throw new Failure(`${given('--out', out)} ${fault}.`, 'Give a path within --evidence-root, such as base.json.');
  const store = new Store({ ...flags, evidenceRoot });
  store.checkWayTo(out);
  store.refuseInScope(out, flags.root, scope);
  return { store, path: out };
}

/** After `> manifest.json` the shell has made an empty file, and a manifest that lists it could never match. */
function refuseOwnOutput(root: string, { entries }: Manifest) {
  const output = fstatSync(1, { bigint: true });
  if (!output.isFile()) return;
  const empty = sha256(new Uint8Array());
  for (const entry of entries) {
    if (!isLive(entry) || entry.digest !== empty) continue;
    const stats = lstatSync(join(root, entry.path), { bigint: true, throwIfNoEntry: false });
    if (stats?.ino !== output.ino || stats.dev !== output.dev) continue;
    const message = `The output goes to ${quote(entry.path)}, which is in the manifest’s own scope.`;
    throw new Failure(message, 'Write it outside --root, or leave it out with --exclude.');
  }
}

export async function makeManifest(flags: Flags): Promise<Manifest> {
  const folder = folderArgument('--root', flags.root);
  const scope = {
    declared_roots: normalPaths('--include', flags.include),
    exclusions: normalPaths('--exclude', flags.exclude),
  };
  const metadata = parseMetadata(flags.gitMetadataJson);
  const destination = destinationOf(flags, scope);
  const derived = await deriveManifest(folder, scope, await readBaseArgument(flags.baseManifest));
  const manifest = { ...derived, ...(metadata && { git_metadata: metadata }) };
  refuseOwnOutput(flags.root, manifest);
  await destination?.store.put({ path: destination.path, content: documentBytes(manifest) });
  return manifest;
}

const command = new Command('manifest')
  .description('derive a subject-manifest.v1 from a folder')
  .requiredOption('--root <dir>', 'the top of the subject')
  .requiredOption('--include <path>', 'a file or folder to cover, taken literally (repeatable)', repeated)
  .option('--exclude <pattern>', 'a path or pattern to skip (repeatable)', repeated)
  .option('--base-manifest <file>', 'the manifest from before the change, for deletions')
  .option('--git-metadata-json <json>', 'notes to attach, as an object of strings and nulls')
  .option('--out <path>', 'also store the manifest, at this path within --evidence-root')
  .action(async (flags: Flags) => printJson(await makeManifest(flags)));

export const manifestCommand = withExample(
  withUpstreamFlags(withStoreFlags(command, { optional: true })),
  'ao-evidence manifest --root . --include . --exclude .git \\',
  '  --evidence-root ../evidence --out base.json',
);
