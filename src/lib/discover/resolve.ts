// The second step: decides which input is what. It makes no check.
import { uniqueBy } from '../collections.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { citationsOf } from '../contracts/references.ts';
import type { InputCache } from '../inputs/input-cache.ts';
import {
  isInTree,
  isOfKind,
  loadLoose,
  type Document,
  type LooseFile,
  type SuppliedFile,
} from '../inputs/load-files.ts';
import { allStores, manifestsAmong, type Inputs } from '../inputs/read-inputs.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { fileName, joinPath } from '../paths.ts';
import type { VerifyRequest } from '../inputs/request.ts';
import type { Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import type { Place } from '../sources/tree.ts';
import { assemble } from './assemble.ts';
import type { Evidence, ManifestEvidence, SuppliedVerdict } from './evidence.ts';
import { findParts, sealedAmong } from './find-parts.ts';
import { assignRoles, type LooseRole } from './loose-roles.ts';
import { pairSignatures } from './pair-signatures.ts';
import { readIntents } from './read-parts.ts';
import { selectVerdicts, type Selection } from './select-verdicts.ts';

export interface Discovery {
  readonly evidence: Evidence;
  readonly selection: Selection;
  /** Every loose file, and each archive that is also an intent or a cited file. */
  readonly roles: ReadonlyMap<LooseFile, LooseRole>;
  /** Loose intents that belong to no supplied verdict. */
  readonly strayIntents: readonly LooseFile[];
  /** Loose manifests that nothing names. */
  readonly otherManifests: readonly ManifestEvidence[];
  /** What the search could not read. */
  readonly problems: readonly Check[];
}

const acceptanceOf = (files: readonly Document[]) =>
  files.filter(isOfKind('verdict')).flatMap((file) => file.reading.verdict?.acceptance_digest ?? []);

/** An intent or a cited file may have any name, an archive's too. */
async function archivesAsFiles(inputs: Inputs, selected: SuppliedVerdict[], cache: InputCache, context: RunContext) {
  const verdicts = sealedAmong(selected);
  const citedNames = new Set(verdicts.flatMap(citationsOf).map(({ name }) => name));
  const lacking = new Set(verdicts.map((verdict) => verdict.acceptance_digest));
  for (const file of [...inputs.loose, ...allStores(inputs).flatMap((store) => store.snapshots)])
    lacking.delete(file.digest);
  const archives = inputs.trees
    .flatMap(({ input }) => (input.type === 'file' ? [input] : []))
    .filter(({ name, bytes }) => citedNames.has(fileName(name)) || (lacking.size > 0 && bytes.size <= BUFFER_BYTES));
  const { files } = await loadLoose(archives, cache, context);
  return files.filter((file) => citedNames.has(file.name) || lacking.has(file.digest));
}

/** A manifest's entry that shares a cited file's name is a file of the project, not a wrong copy of the cited one. */
function isEntry({ source }: SuppliedFile, manifests: readonly Manifest[], subject?: Place): boolean {
  if (!('tree' in source)) return false;
  const tops = source.tree === subject?.tree ? [subject.top] : source.tree.tops;
  return manifests.some(({ entries }) =>
    entries.some(({ path }) => tops.some((top) => joinPath(top, path) === source.path)),
  );
}

export async function discover(
  inputs: Inputs,
  request: VerifyRequest,
  cache: InputCache,
  context: RunContext,
): Promise<Discovery> {
  const stores = allStores(inputs);
  // What a tree holds must not turn a loose verdict into an intent, which would leave it unchecked.
  const looseAcceptance = new Set(acceptanceOf(inputs.loose));
  const looseVerdicts = inputs.loose
    .filter(isOfKind('verdict'))
    .filter((file) => file.source !== request.intent && !looseAcceptance.has(file.digest));
  const acceptanceDigests = new Set([...looseAcceptance, ...stores.flatMap((store) => acceptanceOf(store.verdicts))]);
  for (const file of looseVerdicts) acceptanceDigests.delete(file.digest);

  const selection = selectVerdicts(inputs, looseVerdicts, request);
  const { verdicts } = selection;
  const selected = verdicts.filter((each) => each.selected);
  const loose = [...inputs.loose, ...(await archivesAsFiles(inputs, selected, cache, context))];
  const looseManifests = loose.filter(isOfKind('manifest')).filter((file) => !acceptanceDigests.has(file.digest));
  const { index, manifests, subject } = await findParts({ inputs, verdicts, loose, looseManifests }, request, context);

  const citations = sealedAmong(selected).flatMap(citationsOf);
  const wantedIntents = new Set(sealedAmong(selected).map((verdict) => verdict.acceptance_digest));
  const intentFiles = [...wantedIntents].flatMap((digest) => index.files.get(digest) ?? []);
  const foundIntents = intentFiles.map(await readIntents(intentFiles, context));
  const knownManifests = manifestsAmong([...manifests, ...looseManifests]);
  const known = { acceptanceDigests, wantedIntents, foundIntents, citations, manifests: knownManifests };
  const roles = await assignRoles(loose, { ...known, namedIntent: request.intent }, context);

  const withRole = (role: LooseRole) => loose.filter((file) => roles.get(file) === role);
  const namedIntent = request.intent && (loose.find((file) => file.source === request.intent) ?? null);
  const intents = request.intent ? loose.filter((file) => file === namedIntent) : withRole('intent');
  const citedNames = new Set(citations.map(({ name }) => name));
  const placed = new Set(
    [...citations, ...manifests, ...selected.flatMap((each) => each.files)].map(({ digest }) => digest),
  );
  const unplaced = index.seen
    .filter(({ name, digest }) => citedNames.has(name) && !placed.has(digest) && !acceptanceDigests.has(digest))
    .filter((file) =>
      isInTree(file) ? !isEntry(file, knownManifests, subject.place) : !withRole('entry').includes(file as LooseFile),
    );
  const signaturesOf = await pairSignatures(verdicts, withRole('signature'), stores, context);
  const offers = { intents, manifests: looseManifests, unplaced, namedIntent };
  const linked = await assemble(verdicts, { index, signaturesOf }, offers, context);

  const evidence = { verdicts: linked.verdicts, manifests: manifests.map(linked.withBase), subject };
  const named = [...evidence.manifests, ...linked.verdicts.flatMap((each) => each.manifest.found ?? [])];
  const namedDigests = new Set(named.flatMap(({ file, base }) => [file.reading.digest, base.found?.reading.digest]));
  const others = looseManifests.filter(({ reading }) => !reading.digest || !namedDigests.has(reading.digest));
  return {
    evidence,
    selection,
    roles,
    strayIntents: uniqueBy(intents, (file) => file.digest).filter((file) => !acceptanceDigests.has(file.digest)),
    otherManifests: uniqueBy(others, (file) => file.reading.digest ?? file.digest).map(linked.withBase),
    problems: index.problems,
  };
}
