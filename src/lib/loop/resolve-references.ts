// Whether what a validator cites exists.
import { groupBy } from '../collections.ts';
import { isLive } from '../contracts/manifest-schema.ts';
import {
  checkLogReference,
  checkReference,
  isCheckReceipt,
  isFactsReference,
  isReceiptReference,
  parseCitation,
  sourceLocationsOf,
} from '../contracts/references.ts';
import { fileName, pathFault } from '../paths.ts';
import type { PathInfo, Subject } from './callbacks.ts';
import { referenceTo, type RanCheck } from './test-results.ts';

/** `false` is a claim to a receipt or a digest that is not so, which would keep the verdict from verifying. */
export type ResolvedReference = RanCheck | 'source' | 'not-found' | 'false';

/** The diff that the validator is handed, which is no file of the project. */
const GIVEN_DIFF = /^(?:\S*\/)?change\.diff(?:[:#]L?\d+(?:-L?\d+)?)?$/;

type LookUp = (path: string) => Promise<PathInfo | undefined>;

function checkNamed(reference: string, checks: readonly RanCheck[]): RanCheck | undefined {
  const text = reference.replaceAll('`', '').trim();
  return checks.find((each) => {
    const { id } = each.check;
    const isInLog = text.replace(/[:#]L?\d+(-L?\d+)?$/, '') === checkLogReference(id);
    return isInLog || [referenceTo(each), id, checkReference(id)].includes(text);
  });
}

function isFalse(reference: string, { manifest }: Subject): boolean {
  const citation = parseCitation(reference);
  if (!citation) return isCheckReceipt(reference);
  const sameName = manifest.entries.filter(isLive).filter(({ path }) => fileName(path) === citation.name);
  const hasWrongDigest = sameName.length > 0 && sameName.every(({ digest }) => digest !== citation.digest);
  return hasWrongDigest || isReceiptReference(reference) || isFactsReference(reference);
}

async function isInProject(reference: string, byName: Map<string, string[]>, lookUp: LookUp): Promise<boolean> {
  for (const [index, { path: written, firstLine = 0, lastLine }] of sourceLocationsOf(reference).entries()) {
    const path = written.replace(/\/$/, '');
    if (path === '.' || pathFault(path)) continue;
    const [only, ...others] = byName.get(path) ?? [];
    const found = (await lookUp(path)) ?? (only !== undefined && others.length === 0 ? await lookUp(only) : undefined);
    // A folder counts only as the whole reference, or "src looks fine" would.
    if (found?.kind === 'folder' && index === 0) return true;
    if (found?.kind === 'file') return lastLine === undefined || (firstLine >= 1 && firstLine <= found.lines);
  }
  return false;
}

/** Without `lookUp` the project cannot be seen, and any place in it is taken to exist. */
export async function resolveReferences(
  references: Iterable<string>,
  { subject, checks }: { subject: Subject; checks: readonly RanCheck[] },
  lookUp?: LookUp,
): Promise<Map<string, ResolvedReference>> {
  const byName = groupBy(subject.changedPaths, fileName);
  async function resolve(reference: string): Promise<ResolvedReference> {
    const check = checkNamed(reference, checks);
    if (check) return check;
    if (GIVEN_DIFF.test(reference)) return 'source';
    if (isFalse(reference, subject)) return 'false';
    return !lookUp || (await isInProject(reference, byName, lookUp)) ? 'source' : 'not-found';
  }
  const resolved = new Map<string, ResolvedReference>();
  for (const reference of new Set(references)) resolved.set(reference, await resolve(reference));
  return resolved;
}
