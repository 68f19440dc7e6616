// Makes a folder's manifest, and confirms that a folder and a base are still what a manifest describes.
import { subjectChecks } from '../checks/subject/checks.ts';
import { compareSubject, matches } from '../checks/subject/compare.ts';
import { explain } from '../checks/subject/explain.ts';
import { deletionsFrom } from '../contracts/changes.ts';
import { isLive, type LiveEntry, type Manifest } from '../contracts/manifest-schema.ts';
import { canonicalJson } from '../encoding/canonical.ts';
import { errorMaker, EvidenceError, invalidRequest, unsupportedSubject } from '../errors.ts';
import { listScope } from '../inputs/list-scope.ts';
import { foldersAbove, foundPathFault, pathsOf } from '../paths.ts';
import { problemsAmong, withoutHint } from '../rules/check.ts';
import { RunContext } from '../run-context.ts';
import { FolderTree } from '../sources/folder.ts';
import { isUnreadable, type Child, type FolderInput, type Input } from '../sources/input.ts';
import type { Tree } from '../sources/tree.ts';
import { quote, someOf } from '../wording.ts';
import { assembleManifest, kindOfRoot, scopeFor, type ManifestRequest, type ManifestResult } from './manifest.ts';
import { namesOf, type ArgumentNames, type CreateOptions } from './options.ts';

const MOST_NAMED = 20;

export function requireFolder(input: Input, label: string): FolderInput {
  if (input.type === 'folder') return input;
  throw invalidRequest(`${label} ${quote(input.name)} is a file.`, 'Name a folder.');
}

function refuseUnsupported(found: Map<string, Child['kind']>, names: ArgumentNames) {
  const faults: string[] = [];
  for (const [path, kind] of found) {
    const fault = kind === 'other' ? 'is a pipe, socket or device' : foundPathFault(path);
    if (fault) faults.push(`${quote(path)} ${fault}`);
  }
  if (faults.length === 0) return;
  const hint = `Rename or remove it, or leave it out with ${names.exclude}, where \`?\` stands for any one character.`;
  const message = `A manifest cannot hold every path in scope: ${someOf(faults, MOST_NAMED)}.`;
  throw unsupportedSubject(message, hint);
}

function refuseUnread(failures: [path: string, reason: string][], names: ArgumentNames) {
  if (failures.length === 0) return;
  const named = failures.map(([path, reason]) => `${quote(path || '.')} (${reason.replace(/\.$/, '')})`);
  const hint = `Make it readable and stop whatever writes to it, or leave it out with ${names.exclude}.`;
  throw new EvidenceError('file.unreadable', `Could not read ${someOf(named, MOST_NAMED)}.`, { hint });
}

async function rootWarnings(tree: Tree, { declared_roots, entries }: Manifest, names: ArgumentNames) {
  const paths = pathsOf(entries);
  const reached = new Set([...paths, ...foldersAbove(paths)]);
  const warnings: string[] = [];
  for (const root of declared_roots) {
    const kind = await kindOfRoot(tree, root);
    const given = `${names.include} ${quote(root)}`;
    if (root === '.' ? paths.length === 0 : !reached.has(root)) {
      const absent = /[*?[]/.test(root) ? 'an include is a literal path, not a pattern' : 'there is no such path';
      warnings.push(`${given} matches nothing: ${kind ? 'it is empty or excluded' : absent}.`);
    } else if (kind === 'symlink') {
      warnings.push(`${given} is a link. The manifest holds its target text, not what it points to.`);
    }
  }
  return warnings;
}

/**
 * Reads a folder and makes its manifest. Links are recorded, and never followed.
 *
 * @example
 * ```ts
 * import { deriveManifest } from 'agentops-evidence';
 * import { diskInput } from 'agentops-evidence/node';
 *
 * const { manifest, warnings } = await deriveManifest({ root: diskInput('.'), include: ['.'], exclude: ['.git'] });
 * ```
 */
export async function deriveManifest(
  request: ManifestRequest & { root: Input },
  options: CreateOptions = {},
): Promise<ManifestResult> {
  const names = namesOf(options);
  const folder = requireFolder(request.root, names.root);
  const declared = scopeFor(request, options);
  const [tree, context] = [new FolderTree(folder), new RunContext(options)];
  const { found, unreadable } = await listScope({ tree, top: '' }, declared, context);
  const failures = Array.from(unreadable, ([path, failure]): [string, string] => [path, failure.unreadable]);
  refuseUnread(failures, names);
  refuseUnsupported(found, names);

  const entries: LiveEntry[] = [];
  for (const [path, fileHash] of await tree.hashFiles([...found.keys()], context)) {
    if (isUnreadable(fileHash)) {
      failures.push([path, fileHash.unreadable]);
      continue;
    }
    const kind = found.get(path) === 'symlink' ? 'symlink' : 'file';
    entries.push({ path, kind, executable: fileHash.executable ?? kind === 'symlink', digest: fileHash.digest });
  }
  refuseUnread(failures, names);

  const { manifest, warnings } = await assembleManifest(declared, entries, request, options);
  if (folder.blind.includes('modes')) {
    warnings.push('This folder cannot show execute bits, so every file is recorded as not executable.');
  }
  return { manifest, warnings: [...(await rootWarnings(tree, manifest, names)), ...warnings] };
}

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
  const refuse = errorMaker('manifest.base');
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
