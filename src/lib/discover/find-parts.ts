// Finds the manifests, the subject, and then everything else that the verdicts name.
import { uniqueBy } from '../collections.ts';
import { citationsOf } from '../contracts/references.ts';
import { compareInstants } from '../contracts/timestamp.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { manifestsAmong, type ManifestFile } from '../inputs/load-files.ts';
import { allStores } from '../inputs/read-inputs.ts';
import { isStore } from '../inputs/stores.ts';
import type { RunContext } from '../run-context.ts';
import type { Tree } from '../sources/tree.ts';
import { chooseSubject } from './choose-subject.ts';
import { sealedAmong, selectedAmong, type SubjectChoice } from './evidence.ts';
import { indexWith, search, searchLocations, type EvidenceIndex } from './search.ts';
import type { Supplied } from './supplied.ts';

export interface Parts {
  readonly index: EvidenceIndex;
  /** Those of the selected verdicts or, with no verdict at all, the loose ones that are no base. */
  readonly manifests: readonly ManifestFile[];
  readonly subject: SubjectChoice;
}

const manifestDigests = (verdicts: readonly Verdict[]) => verdicts.map((each) => each.subject_manifest_digest);
const intentDigests = (verdicts: readonly Verdict[]) => verdicts.map((each) => each.acceptance_digest);
const citedDigests = (verdicts: readonly Verdict[]) => verdicts.flatMap(citationsOf).map(({ digest }) => digest);
const baseDigests = (files: readonly ManifestFile[]) =>
  manifestsAmong(files).flatMap((manifest) => manifest.base_manifest_digest ?? []);

export const manifestsOf = (verdicts: readonly Verdict[], index: EvidenceIndex) => [
  ...new Set(manifestDigests(verdicts).flatMap((digest) => index.manifests.get(digest) ?? [])),
];

function manifestsToCheck({ selection, sealed, looseManifests }: Supplied, index: EvidenceIndex) {
  if (selection.verdicts.length === 0) {
    const files = uniqueBy(looseManifests, (file) => file.reading.digest);
    const bases = new Set(baseDigests(files.filter((file) => file.reading.digest)));
    const all = files.filter(({ reading }) => reading.digest && !bases.has(reading.digest));
    return { all, latest: all };
  }
  const selected = selectedAmong(selection.verdicts);
  const latest = selected.filter((each) => compareInstants(each.time, selected.at(-1)?.time) === 0);
  return { all: manifestsOf(sealed, index), latest: manifestsOf(sealedAmong(latest), index) };
}

export async function findParts(supplied: Supplied, context: RunContext): Promise<Parts> {
  const { request, inputs, chosen, sealed, loose } = supplied;
  const stores = allStores(inputs).filter(isStore);
  const storeTrees = stores.map((store) => store.tree);
  const otherTrees = inputs.stores.flatMap((store) => (isStore(store) ? [] : store.tree));
  const where = searchLocations(supplied.citedNames, context);
  const inStores = [...where.byAddress(storeTrees), ...where.byName(storeTrees)];
  const byName = [...inStores, ...where.byName(otherTrees)];
  const inStoresBut = (subject?: Tree) => where.anywhereIn(storeTrees.filter((tree) => tree !== subject));

  const files = [...loose, ...stores.flatMap((store) => store.snapshots)];
  let index = indexWith({ files, documents: loose });

  index = await search(index, { manifests: manifestDigests(sealed) }, [...byName, ...inStoresBut(chosen)], context);

  const manifests = manifestsToCheck(supplied, index);
  const subject = await chooseSubject(supplied, manifests, context);

  const wanted = {
    manifests: baseDigests(manifests.all),
    files: [...(request.intent ? [] : intentDigests(sealed)), ...citedDigests(sealed)],
  };
  const inSubject = subject.place ? [where.entriesOf(subject.place, manifestsAmong(manifests.all))] : [];
  index = await search(index, wanted, [...byName, ...inSubject, ...inStoresBut(subject.place?.tree)], context);

  // History is only shown, so it is worth no more than a look at the likely names in the stores.
  const history = sealedAmong(supplied.selection.verdicts.filter((each) => !each.selected));
  const ofHistory = {
    manifests: manifestDigests(history),
    files: [...intentDigests(history), ...citedDigests(history)],
  };
  index = await search(index, ofHistory, inStores, context);
  index = await search(index, { manifests: baseDigests(manifestsOf(history, index)) }, inStores, context);
  return { index, manifests: manifests.all, subject };
}
