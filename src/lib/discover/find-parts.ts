// Finds the manifests, the subject, and then everything else that the verdicts name.
import { uniqueBy } from '../collections.ts';
import { citationsOf } from '../contracts/references.ts';
import { compareInstants } from '../contracts/timestamp.ts';
import type { LooseFile, ManifestFile } from '../inputs/load-files.ts';
import { allStores, manifestsAmong, type Inputs } from '../inputs/read-inputs.ts';
import { isStore } from '../inputs/stores.ts';
import type { VerifyRequest } from '../inputs/request.ts';
import type { RunContext } from '../run-context.ts';
import type { Tree } from '../sources/tree.ts';
import { chooseSubject } from './choose-subject.ts';
import { EMPTY_INDEX, extendIndex, type EvidenceIndex } from './evidence-index.ts';
import { sealedVerdict, type SuppliedVerdict } from './evidence.ts';
import { search, searchLocations } from './search.ts';

export const sealedAmong = (verdicts: readonly SuppliedVerdict[]) =>
  verdicts.flatMap((each) => sealedVerdict(each) ?? []);

const manifestDigests = (verdicts: readonly SuppliedVerdict[]) =>
  sealedAmong(verdicts).map((verdict) => verdict.subject_manifest_digest);

const manifestsOf = (verdicts: readonly SuppliedVerdict[], index: EvidenceIndex) => [
  ...new Set(manifestDigests(verdicts).flatMap((digest) => index.manifests.get(digest) ?? [])),
];

const baseDigests = (files: readonly ManifestFile[]) =>
  manifestsAmong(files).flatMap((manifest) => manifest.base_manifest_digest ?? []);

const citedDigests = (verdicts: readonly SuppliedVerdict[]) =>
  sealedAmong(verdicts).flatMap((verdict) => citationsOf(verdict).map(({ digest }) => digest));

const intentDigests = (verdicts: readonly SuppliedVerdict[]) =>
  sealedAmong(verdicts).map((verdict) => verdict.acceptance_digest);

function withoutBases(loose: readonly ManifestFile[]): ManifestFile[] {
  const files = uniqueBy(
    loose.filter((file) => file.reading.digest),
    (file) => file.reading.digest,
  );
  const bases = new Set(baseDigests(files));
  return files.filter((file) => !bases.has(file.reading.digest ?? ''));
}

export interface Supplied {
  inputs: Inputs;
  verdicts: readonly SuppliedVerdict[];
  loose: readonly LooseFile[];
  looseManifests: readonly ManifestFile[];
}

export async function findParts(supplied: Supplied, request: VerifyRequest, context: RunContext) {
  const { inputs, verdicts, loose, looseManifests } = supplied;
  const selected = verdicts.filter((each) => each.selected);
  const stores = allStores(inputs).filter(isStore);
  const storeTrees = stores.map((store) => store.tree);
  const trees = inputs.stores.map((store) => store.tree);
  const chosen = request.subject && (inputs.trees.find(({ input }) => input === request.subject)?.tree ?? null);
  const citedNames = sealedAmong(selected).flatMap((verdict) => citationsOf(verdict).map(({ name }) => name));
  const where = searchLocations(new Set(citedNames), context);
  const inStores = [...where.byAddress(storeTrees), ...where.byName(storeTrees)];
  const byName = [...inStores, ...where.byName(trees.filter((tree) => !storeTrees.includes(tree)))];
  const inStoresBut = (subject?: Tree | null) => where.anywhereIn(storeTrees.filter((tree) => tree !== subject));

  const files = [...loose, ...stores.flatMap((store) => store.snapshots)];
  const atHand = extendIndex(EMPTY_INDEX, { files, documents: loose });
  const wantedManifests = { manifests: manifestDigests(selected) };
  const withManifests = await search(atHand, wantedManifests, [...byName, ...inStoresBut(chosen)], context);

  const latest = selected.filter((each) => compareInstants(each.time, selected.at(-1)?.time) === 0);
  const manifests = verdicts.length > 0 ? manifestsOf(selected, withManifests) : withoutBases(looseManifests);
  const holdBundles = inputs.projectBundles.filter((each) => each.stores.length > 0).map((each) => each.project);
  const subject = await chooseSubject(
    { trees, stores: new Set([...storeTrees, ...holdBundles]), chosen },
    { all: manifests, latest: verdicts.length > 0 ? manifestsOf(latest, withManifests) : manifests },
    context,
  );

  const { place } = subject;
  const wantedParts = {
    manifests: baseDigests(manifests),
    files: [...(request.intent ? [] : intentDigests(selected)), ...citedDigests(selected)],
  };
  const inSubject = place ? [where.entriesOf(place, manifestsAmong(manifests))] : [];
  const withParts = await search(
    withManifests,
    wantedParts,
    [...byName, ...inSubject, ...inStoresBut(place?.tree)],
    context,
  );

  // History is only shown, so it is worth no more than a look at the likely names in the stores.
  const history = verdicts.filter((each) => !each.selected);
  const wantedHistory = {
    manifests: manifestDigests(history),
    files: [...intentDigests(history), ...citedDigests(history)],
  };
  const withHistory = await search(withParts, wantedHistory, inStores, context);
  const index = await search(
    withHistory,
    { manifests: baseDigests(manifestsOf(history, withHistory)) },
    inStores,
    context,
  );
  return { index, manifests, subject };
}
