// Decides which input is what: partners, subject and the roles of loose files. It makes no check.
import { uniqueBy } from '../collections.ts';
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { compareInstants } from '../contracts/timestamp.ts';
import { joinPath } from '../paths.ts';
import type { Place, Walk } from '../sources/tree.ts';
import { scopeWalker } from '../checks/subject/compare.ts';
import type { RunContext } from '../run-context.ts';
import { assignRoles, type LooseRole } from './loose-roles.ts';
import { Partners, type ManifestFile, type Shelf } from './evidence-index.ts';
import { sealedVerdict, type SuppliedVerdict } from './select-verdicts.ts';
import { chooseSubject, type SubjectChoice } from './choose-subject.ts';
import type { LooseFile } from '../inputs/load-files.ts';
import { looseArtefacts, type Supply } from '../inputs/read-inputs.ts';

export interface Cast extends Supply {
  askedCount: number;
  partners: Partners;
  /** The manifests of the verdicts in question or, with no verdict at all, the loose ones that are no base. */
  manifests: ManifestFile[];
  /** Those of them whose differences from the subject are failures: the newest verdict's. */
  decisive: ManifestFile[];
  subject: SubjectChoice & { listing?: (manifest: Manifest) => Promise<Walk> };
  roles: Map<LooseFile, LooseRole>;
}

const sealed = (verdicts: readonly SuppliedVerdict[]) => verdicts.flatMap((each) => sealedVerdict(each) ?? []);
const usable = (files: readonly ManifestFile[]) => files.flatMap((file) => file.reading.manifest ?? []);

function manifestsOf(verdicts: readonly SuppliedVerdict[], partners: Partners): ManifestFile[] {
  return [
    ...new Set(sealed(verdicts).flatMap((verdict) => partners.manifests.get(verdict.subject_manifest_digest) ?? [])),
  ];
}

function manifestsWithoutVerdict(supply: Supply): ManifestFile[] {
  const files = uniqueBy(
    looseArtefacts(supply, 'manifest').filter((file) => file.reading.digest),
    (file) => file.reading.digest,
  );
  const bases = new Set(usable(files).map((manifest) => manifest.base_manifest_digest));
  return files.filter((file) => !bases.has(file.reading.digest));
}

async function findSubject(supply: Supply, all: ManifestFile[], decisive: ManifestFile[], context: RunContext) {
  const chosen = supply.trees.find((tree) => tree.input === supply.request.subject);
  // Another tree must not stand in for a chosen one that turned out to be damaged.
  if (supply.request.subject && !chosen) return { rivals: [], decisive };
  const among = { trees: supply.trees, stores: supply.storeTrees, chosen };
  const choice = await chooseSubject(among, usable(decisive.length > 0 ? decisive : all), context);
  if (choice.place || choice.rivals.length > 0 || decisive.length === all.length) return { ...choice, decisive };
  // A tree with nothing of the newest manifest in it is no subject for that one, but may be for an older one.
  return { ...(await chooseSubject(among, usable(all), context)), decisive: [] };
}

function entriesOf(place: Place, listing: (manifest: Manifest) => Promise<Walk>, manifests: Manifest[]): Shelf {
  return async () => {
    const paths = new Set<string>();
    for (const manifest of manifests) {
      const { found } = await listing(manifest);
      for (const { path } of manifest.entries.filter(isLive))
        if (found.get(path) === 'file') paths.add(joinPath(place.top, path));
    }
    return { tree: place.tree, paths: [...paths] };
  };
}

export async function castRoles(supply: Supply, context: RunContext): Promise<Cast> {
  const { request, trees, storeTrees, verdicts, citations } = supply;
  const asked = verdicts.filter((each) => each.asked);
  const partners = new Partners(new Set(citations.map((citation) => citation.name)), context);
  partners.addFiles([...supply.loose, ...supply.holdings.flatMap((store) => store.snapshots)]);
  partners.addManifests(supply.loose);
  const stores = [...storeTrees];
  const named = partners.namedIn([...stores, ...trees.filter((tree) => !storeTrees.has(tree))]);
  const storesBut = (subject: unknown) => partners.anywhereIn(stores.filter((tree) => tree.input !== subject));

  const wantedManifests = sealed(asked).map((verdict) => verdict.subject_manifest_digest);
  await partners.findManifests(wantedManifests, [...named, ...partners.jsonOn(storesBut(request.subject))]);
  const manifests = verdicts.length > 0 ? manifestsOf(asked, partners) : manifestsWithoutVerdict(supply);
  const newest = asked.filter((each) => compareInstants(each.time, asked.at(-1)?.time) === 0);
  const { decisive, ...choice } = await findSubject(
    supply,
    manifests,
    verdicts.length > 0 ? manifestsOf(newest, partners) : manifests,
    context,
  );

  const { place } = choice;
  const listing = place && scopeWalker(place, context);
  const unnamed = [
    ...(place && listing ? [entriesOf(place, listing, usable(manifests))] : []),
    ...storesBut(place?.tree.input),
  ];
  const wantedBases = usable(manifests).flatMap((manifest) => manifest.base_manifest_digest ?? []);
  await partners.findManifests(wantedBases, [...named, ...partners.jsonOn(unnamed)]);
  const wantedIntents = sealed(asked).map((verdict) => verdict.acceptance_digest);
  const wantedFiles = [...(request.intent ? [] : wantedIntents), ...citations.map((citation) => citation.digest)];
  await partners.findFiles(wantedFiles, [...named, ...unnamed]);

  // History is only shown, so it is worth no more than a look at the likely names in the stores.
  const history = sealed(verdicts.filter((each) => !each.asked));
  await partners.findManifests(
    history.map((verdict) => verdict.subject_manifest_digest),
    partners.namedIn(stores),
  );
  await partners.findFiles(
    history.map((verdict) => verdict.acceptance_digest),
    partners.namedIn(stores),
  );

  const clues = {
    acceptanceDigests: supply.acceptanceDigests,
    wantedIntents: new Set(wantedIntents),
    citations,
    manifests: usable([...manifests, ...looseArtefacts(supply, 'manifest')]),
    namedIntent: request.intent,
  };
  return {
    ...supply,
    askedCount: asked.length,
    partners,
    manifests,
    decisive,
    subject: { ...choice, listing },
    roles: await assignRoles(supply.loose, clues, context),
  };
}

/** A loose file can stand in for a missing partner, and so fail its link, only where the question is one verdict. */
export function standIns(cast: Cast, verdict: SuppliedVerdict | undefined, ...roles: LooseRole[]): LooseFile[] {
  if (!verdict?.asked || cast.askedCount > 1) return [];
  const fitting = cast.loose.filter((file) => roles.some((role) => role === cast.roles.get(file)));
  return uniqueBy(fitting, (file) => file.digest);
}
