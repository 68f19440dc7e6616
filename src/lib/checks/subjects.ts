// Compares the subject with each manifest, and with the list of changed paths.
import type { Manifest } from '../contracts/manifest-schema.ts';
import { isBundlePath } from '../contracts/store-layout.ts';
import type { SubjectChoice, SubjectSearch } from '../discover/evidence.ts';
import type { Discovery } from '../discover/resolve.ts';
import { listScope } from '../inputs/list-scope.ts';
import { manifestsAmong, type ManifestFile } from '../inputs/load-files.ts';
import { pathsOf } from '../paths.ts';
import { unchecked, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import type { Place } from '../sources/tree.ts';
import { quote, someQuoted } from '../wording.ts';
import { checkCoverage } from './subject/changed-paths.ts';
import { subjectChecks } from './subject/checks.ts';
import { bundlesAmong, compareSubject, differs, matches, type Comparison } from './subject/compare.ts';
import { explain } from './subject/explain.ts';
import { deeperFolder, givenInPlaceOfParent, SUPPLY_DEEPER } from './subject/hints.ts';

export interface SubjectResult {
  readonly checks: readonly Check[];
  /** Undefined where no tree was compared. */
  readonly matches?: boolean;
  /** The files have changed since this manifest, which is not the latest. */
  readonly isOutdated?: boolean;
}

const cannotCompare = (message: string, hint: string): SubjectResult => ({
  checks: [unchecked('subject.content', message, { hint })],
});

export const WITHOUT_MANIFEST = cannotCompare(
  'The files cannot be compared without a sound manifest.',
  'Add the manifest, and the folder or archive that it describes.',
);

const CHOOSE = 'press “Compare with” on the page, or give it to `--root`';

async function askForSubject(
  subject: Exclude<SubjectSearch, { kind: 'found' }>,
  manifest: Manifest,
  context: RunContext,
): Promise<SubjectResult> {
  if (subject.kind === 'unusable')
    return cannotCompare('The chosen subject cannot be used.', 'Supply it again, whole, or choose another.');
  if (subject.kind === 'two-tops') {
    const { input, tops } = subject.tree;
    const folder = quote(`${tops.at(-1) ?? ''}/`);
    return cannotCompare(
      `Everything in ${quote(input.name)} is inside ${folder}. Is that folder the project, or a folder in it? The files match in only one of the two cases.`,
      'Make the archive again from the project’s top with `git archive --prefix=export/ --output ../project.tar HEAD`, or unpack it and supply the project’s folder.',
    );
  }
  const { kind, trees } = subject;
  if (kind === 'several') {
    const names = someQuoted(trees.map((tree) => tree.input.name));
    return cannotCompare(
      `More than one tree could be the project: ${names}. Which is meant?`,
      `Choose one: ${CHOOSE}.`,
    );
  }
  const paths = someQuoted(pathsOf(manifest.entries.slice(0, 2)));
  const suchAs = paths && `, such as ${paths}`;
  if (trees.length === 0) {
    const hint = 'Add the folder that holds the listed paths, or a tar or zip of it.';
    return cannotCompare(`The judged files were not supplied${suchAs}.`, hint);
  }
  for (const tree of trees) {
    const folder = await deeperFolder({ tree, top: '' }, manifest, context);
    if (folder) return cannotCompare(`The listed files seem to lie deeper, in ${quote(folder)}.`, SUPPLY_DEEPER);
  }
  const child = givenInPlaceOfParent(trees, manifest);
  const guess = child ? ` ${quote(child.input.name)} may have been given in place of the folder above it.` : '';
  return cannotCompare(
    `No tree has any of the listed paths${suchAs}.${guess}`,
    `If this is the project and they were removed, compare it anyway: ${CHOOSE}. Otherwise add the folder that holds them.`,
  );
}

/** Undefined where the listing alone shows that an older manifest differs, which is all that is asked of it. */
async function compare(place: Place, manifest: Manifest, isDecisive: boolean, context: RunContext) {
  const listed = await listScope(place, manifest, context);
  const { entries } = manifest;
  const hasExtras = () =>
    listed.found.size > entries.length &&
    !entries.some((entry) => entry.kind === 'symlink') &&
    ![...listed.found.keys()].some(isBundlePath);
  return !isDecisive && hasExtras() ? undefined : compareSubject(place, manifest, listed, context);
}

/** Where the names in a wrapped archive fit both of its levels, its content must not be what decides between them. */
export async function withTieSettled(discovery: Discovery, context: RunContext): Promise<Discovery> {
  const { subject } = discovery.evidence;
  if (subject.kind !== 'found' || !subject.tiedWith) return discovery;
  const { place, tiedWith, decisive } = subject;
  for (const manifest of manifestsAmong([...decisive])) {
    const differsAt = async (level: Place) =>
      differs(await compareSubject(level, manifest, await listScope(level, manifest, context), context));
    if ((await differsAt(place)) === (await differsAt(tiedWith))) continue;
    return {
      ...discovery,
      evidence: { ...discovery.evidence, subject: { kind: 'two-tops', tree: place.tree, decisive } },
    };
  }
  return discovery;
}

const outdated = (file: ManifestFile): SubjectResult => ({
  matches: false,
  isOutdated: true,
  checks: [
    unchecked('subject.content', 'This manifest describes other content than the subject has now.', {
      file: file.label,
      hint: 'That is normal in a history. To gate on one verdict, pin it with `--expect` or supply it as a loose file.',
    }),
  ],
});

/** Differences are failures only for the decisive manifests. */
export async function checkSubjects(
  subject: SubjectChoice,
  files: readonly ManifestFile[],
  changed: readonly string[] | undefined,
  context: RunContext,
): Promise<ReadonlyMap<ManifestFile, SubjectResult>> {
  const { place, decisive } = subject;
  const comparisons = new Map<ManifestFile, Comparison | undefined>();
  for (const file of files) {
    const { manifest } = file.reading;
    if (manifest && place) comparisons.set(file, await compare(place, manifest, decisive.has(file), context));
  }
  // Of verdicts from the same instant, one that the subject matches counts as the latest.
  const isSettled = [...decisive].some((file) => {
    const comparison = comparisons.get(file);
    return comparison && !differs(comparison);
  });

  async function resultOf(file: ManifestFile): Promise<SubjectResult> {
    const { manifest } = file.reading;
    const comparison = comparisons.get(file);
    if (!manifest) return WITHOUT_MANIFEST;
    if (subject.kind !== 'found') return askForSubject(subject, manifest, context);
    if (!comparison || (differs(comparison) && (isSettled || !decisive.has(file)))) return outdated(file);
    const checks = subjectChecks(comparison, await explain(comparison, context), changed);
    return { matches: matches(comparison), checks };
  }

  const results = new Map<ManifestFile, SubjectResult>();
  for (const file of files) results.set(file, await resultOf(file));
  return results;
}

export async function checkChangedPaths(
  { place, decisive }: SubjectChoice,
  results: ReadonlyMap<ManifestFile, SubjectResult>,
  changed: readonly string[],
  context: RunContext,
): Promise<Check[]> {
  const matching = [...decisive].filter((file) => results.get(file)?.matches);
  const manifests = manifestsAmong(matching.length > 0 ? matching : [...decisive]);
  if (manifests.length === 0) {
    const hint = 'Add the manifest that was judged.';
    return [unchecked('subject.coverage', 'The changed paths cannot be checked without the manifest.', { hint })];
  }
  // A pull request adds its own bundle, which no manifest can list.
  const bundles = place && (await bundlesAmong(changed, place, context));
  const paths = changed.filter((path) => !bundles?.has(path));
  return (await Promise.all(manifests.map((manifest) => checkCoverage(manifest, paths, place)))).flat();
}
