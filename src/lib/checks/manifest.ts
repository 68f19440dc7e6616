import { deletionsFrom } from '../contracts/changes.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import type { ManifestEvidence, ManifestPart } from '../discover/evidence.ts';
import { inFile } from '../inputs/load-files.ts';
import { failed, ok, problemsOrOk, unchecked, type Check } from '../rules/check.ts';
import { count, quote } from '../wording.ts';

const NAMES = { 'chain.manifest': 'manifest that was judged', 'chain.base': 'base that the manifest names' };

function notFound(rule: keyof typeof NAMES, expected: string, { offered, digestMismatch }: ManifestPart<unknown>) {
  const name = NAMES[rule];
  if (offered.length > 0) {
    return offered.map(({ label: file, reading: { digest: found } }) =>
      found
        ? failed(rule, `This is not the ${name}.`, { file, expected, found })
        : failed(rule, `This manifest’s own digest does not hold, so it cannot be the ${name}.`, { file, expected }),
    );
  }
  if (!digestMismatch) return [unchecked(rule, `The ${name} was not supplied.`, { expected })];
  const message = `The ${name} was not found. This file states its digest, but its content does not have it.`;
  return [unchecked(rule, message, { file: digestMismatch.label, expected })];
}

export function checkManifest(part: ManifestPart<ManifestEvidence>, expected: string): Check[] {
  if (!part.found) return notFound('chain.manifest', expected, part);
  const { file } = part.found;
  const checks = [ok('chain.manifest', 'The manifest has the digest in the verdict.')];
  const entries = file.reading.manifest?.entries.length;
  if (entries) checks.push(ok('chain.nonempty', `The manifest has ${count(entries, 'entry', 'entries')}.`));
  if (entries === 0)
    checks.push(
      failed('chain.nonempty', 'The manifest lists nothing, so nothing was judged.', { pointer: '/entries' }),
    );
  return inFile(file, checks);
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

export function checkBase({ file, base }: ManifestEvidence): Check[] {
  const { manifest } = file.reading;
  const expected = manifest?.base_manifest_digest;
  if (!manifest || !expected) return [];
  if (!base.found) return notFound('chain.base', expected, base);
  const before = base.found.reading.manifest;
  if (!before)
    return inFile(base.found, [unchecked('chain.base', 'The base is malformed, so the deletions cannot be derived.')]);
  const holds = 'This is the manifest’s base, and the deletions follow from it.';
  return inFile(file, problemsOrOk('chain.base', deletionProblems(manifest, before), holds));
}
