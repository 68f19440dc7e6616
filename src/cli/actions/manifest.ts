import { fstatSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { gitMetadataValue, isLive, type Manifest } from '../../lib/contracts/manifest-schema.ts';
import type { ScopeDeclaration } from '../../lib/contracts/scope.ts';
import { storedBytes } from '../../lib/contracts/store-layout.ts';
import { deriveManifest } from '../../lib/create/folder.ts';
import { scopeFor } from '../../lib/create/manifest.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { isObject } from '../../lib/encoding/json-object.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import { invalidRequest } from '../../lib/errors.ts';
import { pathFault } from '../../lib/paths.ts';
import { quote } from '../../lib/wording.ts';
import { openFolder } from '../../node/disk/folder.ts';
import { sha256 } from '../../node/disk/hasher.ts';
import { given } from '../../node/system-errors.ts';
import type { ManifestFlags } from '../commands/steps.ts';
import { openStore, readBaseArgument, stepOptions } from '../steps.ts';
import { printJson, warn } from '../terminal/streams.ts';

function parseMetadata(text: string | undefined): Manifest['git_metadata'] {
  if (!text) return undefined;
  const { value, problems } = parseJson(utf8(text));
  const isValid = isObject(value) && Object.values(value).every((each) => gitMetadataValue.safeParse(each).success);
  if (isValid && problems.length === 0) return value as Manifest['git_metadata'];
  const message = `--git-metadata-json is not a JSON object of strings and nulls. ${problems[0]?.message ?? ''}`;
  throw invalidRequest(message.trim(), `Give the JSON itself, such as '{"commit":"e1fae0d"}'.`);
}

function destinationOf({ out, evidenceRoot, ...flags }: ManifestFlags, scope: ScopeDeclaration) {
  if (out === undefined) {
    if (evidenceRoot !== undefined) warn('Without --out, nothing is written to --evidence-root.');
    return undefined;
  }
  if (evidenceRoot === undefined) {
    throw invalidRequest('--out needs --evidence-root.', 'Name the store, or redirect standard output to a file.');
  }
  const fault = out === '.' ? 'is the store itself' : pathFault(out);
  if (fault)
    throw invalidRequest(`${given('--out', out)} ${fault}.`, 'Give a path within --evidence-root, such as base.json.');
  const store = openStore({ ...flags, evidenceRoot });
  store.refuseInScope(out, flags.root, scope);
  store.checkWritable(out);
  return { store, path: out };
}

/** After `> manifest.json` the shell has made an empty file, and a manifest that lists it could never match. */
function refuseOwnOutput(root: string, { entries }: Manifest) {
  const output = fstatSync(1, { bigint: true });
  if (!output.isFile()) return;
  const empty = sha256('');
  for (const entry of entries) {
    if (!isLive(entry) || entry.digest !== empty) continue;
    const stats = lstatSync(join(root, entry.path), { bigint: true, throwIfNoEntry: false });
    if (stats?.ino !== output.ino || stats.dev !== output.dev) continue;
    const message = `The output goes to ${quote(entry.path)}, which is in the manifest’s own scope.`;
    throw invalidRequest(message, 'Write it outside --root, or leave it out with --exclude.');
  }
}

export async function run(flags: ManifestFlags) {
  const options = stepOptions();
  const root = openFolder(flags.root, '--root');
  const request = { include: flags.include, exclude: flags.exclude, gitMetadata: parseMetadata(flags.gitMetadataJson) };
  const destination = destinationOf(flags, scopeFor(request, options));
  const base = await readBaseArgument(flags.baseManifest);
  const { manifest, warnings } = await deriveManifest({ ...request, root, base }, options);
  warnings.forEach(warn);
  refuseOwnOutput(flags.root, manifest);
  await destination?.store.put({ path: destination.path, content: storedBytes(manifest) });
  printJson(manifest);
}
