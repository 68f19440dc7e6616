// Which differences between a base and a head are the change, and how a manifest records it. `validate`, `run` and the
// gate all decide that here, so that they cannot disagree.
import type { Intent } from '../contracts/intent.ts';
import { submoduleReference } from '../contracts/references.ts';
import { exemptMatcher, neverExempt, SETTINGS_FILE, type Exemptions } from '../contracts/settings.ts';
import { isBundlePath } from '../contracts/store-layout.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { readBundle, type BundleContent } from '../inputs/bundle.ts';

/** What is at a path. `id` names its content: Git's object id, or a digest where there is no Git. */
export interface PathEntry {
  mode: 'file' | 'executable' | 'symlink' | 'submodule';
  id: string;
}

/** A path that differs between a base and a head. A side is absent where the path is not there, or is a folder. */
export interface Difference {
  path: string;
  before?: PathEntry;
  after?: PathEntry;
}

/** The content on one side of a difference. */
export type ReadEntry = (entry: PathEntry, path: string) => Promise<Uint8Array>;

export const isRegular = (entry?: PathEntry): entry is PathEntry =>
  entry?.mode === 'file' || entry?.mode === 'executable';

export const isSameEntry = (a?: PathEntry, b?: PathEntry) => a?.id === b?.id && a?.mode === b?.mode;

export const isChanged = ({ before, after }: Difference) => !isSameEntry(before, after);

export const isSettingsFile = ({ path }: Difference) => path === SETTINGS_FILE;

export function kindOfChange({ before, after }: Difference): 'added' | 'modified' | 'deleted' {
  if (!before) return 'added';
  return after ? 'modified' : 'deleted';
}

/** Sets apart the bundles that were added or removed directly under `.evidence/`. An edited one is in `rest`. */
export async function separateBundles(differences: readonly Difference[], read: ReadEntry) {
  const added: (BundleContent & { path: string })[] = [];
  const rest: Difference[] = [];
  for (const difference of differences) {
    const { path, before, after } = difference;
    const only = before && after ? undefined : (before ?? after);
    const bundle = isBundlePath(path) && isRegular(only) ? await readBundle(await read(only, path)) : undefined;
    if (!bundle) rest.push(difference);
    else if (after) added.push({ path, ...bundle });
  }
  return { added, rest };
}

export interface ChangeOutline {
  /** The change: every difference but the intent's own file. */
  differences: Difference[];
  /** Those of them that are not exempt. */
  needingVerdict: Difference[];
  /** The intent's own file, if it was left out. */
  intentFile?: Difference;
  /** The manifest's roots, sorted. */
  roots: string[];
  /** The submodules that moved, came or went, among the differences that the roots stand for. */
  submodules: Difference[];
}

export const isSubmoduleChange = ({ before, after }: Difference) =>
  before?.mode === 'submodule' || after?.mode === 'submodule';

function rootsFor(difference: Difference): string[] {
  const { path, before, after } = difference;
  const [was, is] = [before, after].map((entry) => entry !== undefined && entry.mode !== 'submodule');
  return [
    ...(was || is ? [path] : []),
    // A deletion must match a root as a pattern, in which `[` would open a set.
    ...(was && !is ? [path.replaceAll('[', '[[]')] : []),
    ...(isSubmoduleChange(difference) ? ['.gitmodules'] : []),
  ];
}

/** `withoutBundles` is the `rest` of `separateBundles`. `intentPath` is from the project's top. */
export function outlineChange(
  withoutBundles: readonly Difference[],
  settings: Exemptions,
  intentPath?: string,
): ChangeOutline {
  const intentFile = withoutBundles.find(
    ({ path, before, after }) =>
      path === intentPath &&
      !neverExempt(settings).has(path) &&
      path.endsWith('.md') &&
      isRegular(after) &&
      (!before || (isRegular(before) && /intent/i.test(path))),
  );
  const isExempt = exemptMatcher(settings);
  const differences = withoutBundles.filter((difference) => difference !== intentFile);
  const needingVerdict = differences.filter(({ path }) => !isExempt(path));
  const recorded = needingVerdict.length > 0 ? needingVerdict : differences;
  const roots = [...new Set(recorded.flatMap(rootsFor))].sort(compareCodePoints);
  return { differences, needingVerdict, intentFile, roots, submodules: recorded.filter(isSubmoduleChange) };
}

export function referenceToSubmodule({ path, before, after }: Difference): string {
  return submoduleReference(path, after?.mode === 'submodule' ? after.id : undefined, before?.id.length ?? 40);
}

export type PathLists = Partial<Pick<Intent, 'writeScope' | 'testsThatMayChange'>>;

/** Undefined unless the intent has that list, and it can be read. */
export const patternsIn = (list?: PathLists[keyof PathLists]) => (list?.kind === 'paths' ? list.patterns : undefined);

/** The paths and patterns under "Tests that may change". */
export const listedTests = (intent?: PathLists) => patternsIn(intent?.testsThatMayChange) ?? [];
