// Confirms that a folder is still what a manifest describes.
import { isOk } from '../lib/rules/check.ts';
import { isLive, type Manifest } from '../lib/contracts/manifest-schema.ts';
import { canonicalJson } from '../lib/encoding/canonical.ts';
import { FolderTree } from '../lib/sources/folder.ts';
import { deletionsFrom } from '../lib/contracts/changes.ts';
import { subjectChecks } from '../lib/checks/subject/checks.ts';
import { compareSubject, matches, scopeWalker } from '../lib/checks/subject/compare.ts';
import { explain } from '../lib/checks/subject/explain.ts';
import { RunContext } from '../lib/run-context.ts';
import { folderArgument } from './arguments.ts';
import { Failure, given } from './failure.ts';
import { kindOfRoot } from './roots.ts';
import { runOptions } from './terminal/streams.ts';

/** Reads the folder afresh, and throws with every difference. `complaint` follows the folder's name. */
export async function confirmSubject(root: string, manifest: Manifest, complaint: string, hint?: string) {
  const context = new RunContext(runOptions());
  const place = { tree: new FolderTree(folderArgument('--root', root)), top: '' };
  const comparison = await compareSubject(place, manifest, await scopeWalker(place, context)(manifest), context);
  if (matches(comparison)) {
    for (const each of manifest.declared_roots) await kindOfRoot(place.tree, each);
    return;
  }
  const problems = subjectChecks(comparison, await explain(comparison, context)).filter((check) => !isOk(check));
  // The engine's general hints speak of a judgment, which has not been made yet.
  const checks = problems.map((check) => (check.cause ? check : { ...check, hint: undefined }));
  const fix = hint ?? 'Restore the files, or derive a new manifest with `ao-evidence manifest`.';
  throw new Failure(`${given('--root', root)} ${complaint}.`, fix, checks);
}

export function confirmBase(manifest: Manifest, base: Manifest | undefined) {
  const wanted = manifest.base_manifest_digest;
  if (wanted !== base?.canonical_manifest_digest) {
    if (!wanted) throw new Failure('The manifest was not derived against a base.', 'Leave out --base-manifest.');
    const message = base
      ? `--base-manifest has the digest ${base.canonical_manifest_digest}, and is not the manifest’s base.`
      : 'The manifest was derived against a base, and --base-manifest is missing.';
    throw new Failure(message, `Give --base-manifest the manifest whose digest is ${wanted}.`);
  }
  const recorded = manifest.entries.filter((entry) => !isLive(entry));
  if (base && canonicalJson(recorded) !== canonicalJson(deletionsFrom(base, manifest, manifest.entries))) {
    const hint = 'Derive it again with `ao-evidence manifest --base-manifest`.';
    throw new Failure('The manifest’s deletions are not those that follow from its base.', hint);
  }
}
