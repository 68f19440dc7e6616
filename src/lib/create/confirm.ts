// Confirms that a folder, and a base, are still what a manifest describes.
import { subjectChecks } from '../checks/subject/checks.ts';
import { compareSubject, matches } from '../checks/subject/compare.ts';
import { explain } from '../checks/subject/explain.ts';
import { deletionsFrom } from '../contracts/changes.ts';
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { canonicalJson } from '../encoding/canonical.ts';
import { EvidenceError } from '../errors.ts';
import { listScope } from '../inputs/list-scope.ts';
import { problemsAmong, withoutHint } from '../rules/check.ts';
import { RunContext } from '../run-context.ts';
import { FolderTree } from '../sources/folder.ts';
import type { Input } from '../sources/input.ts';
import { quote } from '../wording.ts';
import { requireFolder } from './derive-manifest.ts';
import { namesOf, type CreateOptions } from './options.ts';
import { kindOfRoot } from './roots.ts';

interface Confirmation {
  root: Input;
  manifest: Manifest;
  /** Follows the folder's name in the error's message. */
  complaint?: string;
  hint?: string;
}

/**
 * Reads the folder afresh, and rejects with `subject.changed` and every difference unless it matches the manifest.
 *
 * @example
 * ```ts
 * import { confirmSubject, deriveManifest } from 'agentops-evidence';
 * import { diskInput } from 'agentops-evidence/node';
 *
 * const { manifest } = await deriveManifest({ root: diskInput('.'), include: ['src'] });
 * await confirmSubject({ root: diskInput('.'), manifest });
 * ```
 */
export async function confirmSubject(
  { root, manifest, complaint = 'does not match the manifest', hint }: Confirmation,
  options: CreateOptions = {},
): Promise<void> {
  const label = namesOf(options).root;
  const context = new RunContext(options);
  const place = { tree: new FolderTree(requireFolder(root, label)), top: '' };
  const comparison = await compareSubject(place, manifest, await listScope(place, manifest, context), context);
  if (matches(comparison)) {
    for (const each of manifest.declared_roots) await kindOfRoot(place.tree, each);
    return;
  }
  const problems = problemsAmong(subjectChecks(comparison, await explain(comparison, context)));
  throw new EvidenceError('subject.changed', `${label} ${quote(root.name)} ${complaint}.`, {
    hint: hint ?? 'Restore the files, or make a new manifest of them.',
    // The other hints speak of a verdict, which has not been made yet.
    checks: problems.map((check) => (check.cause ? check : withoutHint(check))),
  });
}

export function confirmBase(manifest: Manifest, base: Manifest | undefined, options: CreateOptions = {}) {
  const label = namesOf(options).base;
  const refuse = (message: string, hint: string) => new EvidenceError('manifest.base', message, { hint });
  const wanted = manifest.base_manifest_digest;
  if (wanted !== base?.canonical_manifest_digest) {
    if (!wanted) throw refuse('The manifest was not derived against a base.', `Leave out ${label}.`);
    const message = base
      ? `${label} has the digest ${base.canonical_manifest_digest}, and is not the manifest’s base.`
      : `The manifest was derived against a base, and ${label} is missing.`;
    throw refuse(message, `Give ${label} the manifest whose digest is ${wanted}.`);
  }
  const recorded = manifest.entries.filter((entry) => !isLive(entry));
  if (base && canonicalJson(recorded) !== canonicalJson(deletionsFrom(base, manifest, manifest.entries))) {
    throw refuse('The manifest’s deletions are not those that follow from its base.', `Make it again with ${label}.`);
  }
}
