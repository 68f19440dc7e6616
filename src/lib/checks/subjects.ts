import { unchecked, type Check } from '../rules/check.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import type { Cast } from '../discover/resolve.ts';
import type { ManifestFile } from '../discover/evidence-index.ts';
import { checkCoverage } from './subject/changed-paths.ts';
import { subjectChecks } from './subject/checks.ts';
import { compareSubject, differs, matches, type Comparison } from './subject/compare.ts';
import { explain } from './subject/explain.ts';
import { givenInPlaceOfParent } from './subject/hints.ts';
import type { ManifestRecord } from '../verification.ts';
import { quote, someOf } from '../wording.ts';
import type { RunContext } from '../run-context.ts';

export interface SubjectLink {
  checks: Check[];
  /** Undefined where no tree was compared. */
  matches?: boolean;
}

const cannotCompare = (message: string, hint: string): SubjectLink => ({
  checks: [unchecked('subject.content', message, { hint })],
});

export const WITHOUT_MANIFEST = cannotCompare(
  'The files cannot be compared without a sound manifest.',
  'Add the manifest, and the folder or archive that it describes.',
);

function askForSubject({ subject, trees, storeTrees, request }: Cast, manifest: Manifest): SubjectLink {
  if (request.subject)
    return cannotCompare('The chosen subject cannot be used.', 'Supply it again, whole, or choose another.');
  if (subject.rivals.length > 0) {
    const names = someOf(subject.rivals.map((tree) => quote(tree.input.name)));
    return cannotCompare(
      `More than one tree has the listed paths: ${names}. Which is meant?`,
      'Choose one: “Use as subject” on the page, or `--root`.',
    );
  }
  const paths = someOf(manifest.entries.slice(0, 2).map((entry) => quote(entry.path)));
  const hint = 'Add the folder that holds the listed paths, or a tar or zip of it.';
  if (trees.every((tree) => storeTrees.has(tree)))
    return cannotCompare(`The judged files were not supplied${paths && `, such as ${paths}`}.`, hint);
  const child = givenInPlaceOfParent(trees, manifest);
  const guess = child ? ` ${quote(child.input.name)} may have been given in place of the folder above it.` : '';
  return cannotCompare(`No tree has any of the listed paths${paths && `, such as ${paths}`}.${guess}`, hint);
}

/** Undefined where the listing alone shows that an older manifest differs, which is all that is asked of it. */
async function compare(
  cast: Cast,
  manifest: Manifest,
  isDecisive: boolean,
  context: RunContext,
): Promise<Comparison | undefined> {
  const { place, listing } = cast.subject;
  if (!place || !listing) return undefined;
  const listed = await listing(manifest);
  const hasExtras =
    listed.found.size > manifest.entries.length && !manifest.entries.some((entry) => entry.kind === 'symlink');
  return hasExtras && !isDecisive ? undefined : compareSubject(place, manifest, listed, context);
}

const judgedOther = (file: ManifestFile): SubjectLink => ({
  matches: false,
  checks: [
    unchecked('subject.content', 'This manifest describes other content than the subject has now.', {
      file: file.label,
      hint: 'That is normal in a history. To gate on one verdict, pin it with `--expect` or supply it as a loose file.',
    }),
  ],
});

/** Compares the subject with each manifest. Differences are failures only for the decisive ones. */
export async function linkSubjects(
  cast: Cast,
  files: readonly ManifestFile[],
  context: RunContext,
): Promise<Map<ManifestFile, SubjectLink>> {
  const decisive = new Set(cast.decisive);
  const comparisons = new Map<ManifestFile, Comparison | undefined>();
  for (const file of files) {
    const { manifest } = file.reading;
    if (manifest) comparisons.set(file, await compare(cast, manifest, decisive.has(file), context));
  }
  // Of verdicts from the same instant, one that the subject matches counts as the newest.
  const isSettled = cast.decisive.some((file) => {
    const comparison = comparisons.get(file);
    return comparison && !differs(comparison);
  });

  async function linkOf(file: ManifestFile): Promise<SubjectLink> {
    const { manifest } = file.reading;
    const comparison = comparisons.get(file);
    if (!manifest) return WITHOUT_MANIFEST;
    if (!cast.subject.place) return askForSubject(cast, manifest);
    if (!comparison || (differs(comparison) && (isSettled || !decisive.has(file)))) return judgedOther(file);
    return { matches: matches(comparison), checks: subjectChecks(comparison, await explain(comparison, context)) };
  }

  const links = new Map<ManifestFile, SubjectLink>();
  for (const file of files) links.set(file, await linkOf(file));
  return links;
}

export async function checkChangedPaths(
  { request: { changed }, decisive, subject }: Cast,
  records: readonly ManifestRecord[],
): Promise<Check[]> {
  if (!changed) return [];
  const newest = decisive.flatMap((file) => file.reading.manifest ?? []);
  const matched = new Set(records.filter((record) => record.matchesSubject).map((record) => record.manifest));
  const matching = newest.filter((manifest) => matched.has(manifest));
  const manifests = matching.length > 0 ? matching : newest;
  const found = await Promise.all(manifests.map((manifest) => checkCoverage(manifest, changed, subject.place)));
  if (manifests.length > 0) return found.flat();
  return [
    unchecked('subject.coverage', 'The changed paths cannot be checked without the manifest.', {
      hint: 'Add the manifest that was judged.',
    }),
  ];
}
