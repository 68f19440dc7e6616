import { packTar } from 'modern-tar';
import { gzip } from 'pako';
import { uniqueBy } from '../collections.ts';
import { EvidenceError, invalidRequest } from '../errors.ts';
import { byPath, pathFault, pathsOf } from '../paths.ts';
import { isFailed, isIn, isOk, withoutHint, type Check } from '../rules/check.ts';
import type { RuleId } from '../rules/table.ts';
import { memoryFile } from '../sources/memory.ts';
import { verify } from '../verify.ts';
import { quote } from '../wording.ts';
import type { CreateOptions } from './options.ts';
import type { StoredFile } from './stored-files.ts';

export interface Bundle {
  /** A `.tar.gz`. The same files always give the same bytes. */
  content: Uint8Array<ArrayBuffer>;
  /** What it holds, in order. */
  paths: string[];
}

/** No time, owner or mode of this machine goes in. pako, unlike Node's zlib, gives the same bytes on every processor. */
export async function packBundle(files: readonly StoredFile[]): Promise<Bundle> {
  const sorted = uniqueBy(files, (file) => file.path).sort(byPath);
  const entries = sorted.map(({ path, content }) => {
    const fault = pathFault(path);
    if (fault) throw invalidRequest(`The path ${quote(path)} ${fault}.`);
    return { header: { name: path, size: content.length, mode: 0o600, mtime: new Date(0) }, body: content };
  });
  const tar = await packTar(entries);
  // A large bundle is mostly digests, which the slower levels hardly shrink.
  const content = gzip(tar, { level: tar.length > 2 ** 20 ? 1 : 9 });
  return { content, paths: pathsOf(sorted) };
}

const NEEDED: readonly RuleId[] = ['chain.expected', 'chain.intent', 'chain.manifest', 'chain.base'];

/** The subject's files are no part of a bundle, and a cited file may be absent. */
const breaksBundle = (check: Check) =>
  !isIn(check, 'subject') && (isFailed(check) || (!isOk(check) && NEEDED.includes(check.rule)));

/**
 * Packs a verdict's files as a bundle, and rejects with `store.incomplete` if that would not verify. The files may
 * include signatures, and earlier verdicts with their own files.
 *
 * @example
 * ```ts
 * import { createBundle, createVerdict, type VerdictRequest } from 'agentops-evidence';
 *
 * declare const request: VerdictRequest;
 * const { verdict, files } = await createVerdict(request);
 * const { content } = await createBundle({ verdict: verdict.artifact_digest, files });
 * ```
 */
export async function createBundle(
  { verdict, files }: { verdict: string; files: readonly StoredFile[] },
  options: CreateOptions = {},
): Promise<Bundle> {
  const bundle = await packBundle(files);
  const { hasher, signal } = options;
  const request = { inputs: [memoryFile('bundle.tar.gz', bundle.content)], expect: verdict };
  const problems = (await verify(request, { hasher, signal })).checks.filter(breaksBundle);
  if (problems.length === 0) return bundle;
  throw new EvidenceError('store.incomplete', 'The verdict’s evidence does not hold, so no bundle was made.', {
    hint: 'Put the intact file in the store. A manifest may have any name that ends in .json.',
    checks: problems.map(withoutHint),
  });
}
