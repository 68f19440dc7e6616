import { failed, ok, problemsOrOk, unchecked, type Check } from '../rules/check.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { standIns, type Cast } from '../discover/resolve.ts';
import type { ManifestFile } from '../discover/evidence-index.ts';
import type { SuppliedVerdict } from '../discover/select-verdicts.ts';
import { inFile, isOfKind } from '../inputs/load-files.ts';
import { deletionsFrom } from '../contracts/changes.ts';
import { count, quote } from '../wording.ts';

const NAMES = { 'chain.manifest': 'manifest that was judged', 'chain.base': 'base that the manifest names' };

function notFound(rule: keyof typeof NAMES, expected: string, cast: Cast, others: ManifestFile[]): Check[] {
  const checks = others.map(({ label: file, reading: { digest: found } }) =>
    found
      ? failed(rule, `This is not the ${NAMES[rule]}.`, { file, expected, found })
      : failed(rule, `This manifest’s own digest does not hold, so it cannot be the ${NAMES[rule]}.`, {
          file,
          expected,
        }),
  );
  if (checks.length > 0) return checks;
  const pretender = cast.partners.pretenders.get(expected);
  if (!pretender) return [unchecked(rule, `The ${NAMES[rule]} was not supplied.`, { expected })];
  const message = `The ${NAMES[rule]} was not found. This file states its digest, but its content does not have it.`;
  return [unchecked(rule, message, { file: pretender.label, expected })];
}

const otherManifests = (cast: Cast, supplied?: SuppliedVerdict) =>
  standIns(cast, supplied, 'manifest').filter(isOfKind('manifest'));

export function linkManifest(
  cast: Cast,
  supplied: SuppliedVerdict,
  verdict: Verdict,
): { file?: ManifestFile; checks: Check[] } {
  const expected = verdict.subject_manifest_digest;
  const file = cast.partners.manifests.get(expected);
  if (!file) return { checks: notFound('chain.manifest', expected, cast, otherManifests(cast, supplied)) };
  const checks = [ok('chain.manifest', 'The manifest has the digest in the verdict.')];
  const entries = file.reading.manifest?.entries.length;
  if (entries) checks.push(ok('chain.nonempty', `The manifest has ${count(entries, 'entry', 'entries')}.`));
  if (entries === 0)
    checks.push(
      failed('chain.nonempty', 'The manifest lists nothing, so nothing was judged.', { pointer: '/entries' }),
    );
  return { file, checks: inFile(file, checks) };
}

function deletionProblems(manifest: Manifest, base: Manifest): Check[] {
  const due = new Map(deletionsFrom(base, manifest, manifest.entries).map((entry) => [entry.path, entry.executable]));
  const hint =
    'The manifest was not derived from this base as it stands. Derive it again with `--base-manifest` and have it judged.';
  const problem = (message: string, path: string, pointer: string) =>
    failed('chain.base', message, { path, pointer, hint });
  const problems = manifest.entries.flatMap(({ path, kind, executable }, index) => {
    const wasExecutable = due.get(path);
    due.delete(path);
    if (kind !== 'deletion' || wasExecutable === executable) return [];
    return wasExecutable === undefined
      ? problem(
          `${quote(path)} is recorded as deleted, but the base has no such entry in scope.`,
          path,
          `/entries/${index}`,
        )
      : problem(
          `The deletion of ${quote(path)} does not repeat the base’s execute bit.`,
          path,
          `/entries/${index}/executable`,
        );
  });
  const unrecorded = Array.from(due.keys(), (path) =>
    problem(`The base lists ${quote(path)}, which is neither here nor recorded as deleted.`, path, '/entries'),
  );
  return [...problems, ...unrecorded];
}

/** `supplied` is the verdict that names the manifest, if there is one. */
export function linkBase(
  cast: Cast,
  of: ManifestFile,
  supplied?: SuppliedVerdict,
): { file?: ManifestFile; checks: Check[] } {
  const { manifest, digest } = of.reading;
  const expected = manifest?.base_manifest_digest;
  if (!manifest || !expected) return { checks: [] };
  const file = cast.partners.manifests.get(expected);
  if (!file) {
    const others = otherManifests(cast, supplied).filter((other) => other.reading.digest !== digest);
    return { checks: notFound('chain.base', expected, cast, others) };
  }
  const base = file.reading.manifest;
  if (!base)
    return {
      file,
      checks: [
        unchecked('chain.base', 'The base is malformed, so the deletions cannot be derived.', { file: file.label }),
      ],
    };
  const holds = 'This is the manifest’s base, and the deletions follow from it.';
  return { file, checks: inFile(of, problemsOrOk('chain.base', deletionProblems(manifest, base), holds)) };
}
