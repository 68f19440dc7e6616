// Sorts what the user supplied, and selects the verdicts that the outcome is about, before anything is searched for.
import { groupBy, uniqueBy } from '../collections.ts';
import { citationsOf, earlierVerdictsOf } from '../contracts/references.ts';
import { withdrawnAmong, isPass } from '../contracts/standing.ts';
import { compareInstants, parseTimestamp } from '../contracts/timestamp.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import {
  isOfKind,
  loadLoose,
  type Document,
  type LooseFile,
  type ManifestFile,
  type VerdictFile,
} from '../inputs/load-files.ts';
import { allStores, type Inputs } from '../inputs/read-inputs.ts';
import type { VerifyRequest } from '../inputs/request.ts';
import type { StoreContents } from '../inputs/stores.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { addressIn, fileName } from '../paths.ts';
import { isOk } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import type { Tree } from '../sources/tree.ts';
import { sealedAmong, selectedAmong, type SuppliedVerdict } from './evidence.ts';

export interface Selection {
  /** What decided it: the first of these that was supplied. */
  readonly by: 'pin' | 'loose' | 'stores' | 'project';
  /** The stores whose verdicts are selected as a whole. */
  readonly stores: ReadonlySet<StoreContents>;
  /** Oldest first, history included. */
  readonly verdicts: readonly SuppliedVerdict[];
}

const idOf = (file: VerdictFile) => file.reading.digest ?? `file:${file.digest}`;

/** Oldest first. */
export function groupVerdicts(files: readonly VerdictFile[], selected: ReadonlySet<VerdictFile>): SuppliedVerdict[] {
  const verdicts = Array.from(groupBy(files, idOf), ([id, copies]): SuppliedVerdict => {
    const selectedCopies = copies.filter((file) => selected.has(file));
    const distinct = uniqueBy(selectedCopies.length ? selectedCopies : copies, (file) => addressIn(file.name, 'json'));
    const { reading } = distinct[0] as VerdictFile;
    const time = reading.verdict && parseTimestamp(reading.verdict.validated_at);
    return { id, files: distinct, reading, time, selected: selectedCopies.length > 0 };
  });
  return verdicts.sort((a, b) => compareInstants(a.time, b.time) || compareCodePoints(a.id, b.id));
}

function pinnedFiles(files: VerdictFile[], pin: string): VerdictFile[] {
  const holding = files.filter((file) => file.reading.digest === pin);
  // One that only claims the digest is checked too: its failure says why the pin does not hold.
  return holding.length
    ? holding
    : files.filter((file) => file.reading.stated === pin || addressIn(file.name, 'json') === pin);
}

const intactAmong = (files: readonly VerdictFile[]) =>
  files.flatMap(({ reading }) => (reading.checks.every(isOk) && reading.verdict) || []);

/** Leaves out the intact verdicts that are history. A broken one stays, so that its fault is reported. */
function without(files: readonly VerdictFile[], isHistory: (verdict: Verdict) => boolean): VerdictFile[] {
  return files.filter((file) => !intactAmong([file]).some(isHistory));
}

/** A bundle is about one verdict. The earlier rounds that this one cites travel with it as history. */
function withoutEarlierRounds(files: readonly VerdictFile[]): VerdictFile[] {
  const earlier = new Set(intactAmong(files).flatMap(earlierVerdictsOf));
  return without(files, ({ artifact_digest }) => earlier.has(artifact_digest));
}

/** What a PASS cites is history. Beside a PASS that stands, so is every other verdict on its files that does not. */
function withoutOverruled(files: readonly VerdictFile[]): VerdictFile[] {
  const verdicts = intactAmong(files);
  const withdrawn = withdrawnAmong(verdicts);
  const stands = (verdict: Verdict) => isPass(verdict) && !withdrawn.has(verdict.artifact_digest);
  const passedFiles = new Set(verdicts.filter(stands).map((pass) => pass.subject_manifest_digest));
  const cited = new Set(verdicts.filter(isPass).flatMap(earlierVerdictsOf));
  return without(
    files,
    (verdict) =>
      cited.has(verdict.artifact_digest) || (!stands(verdict) && passedFiles.has(verdict.subject_manifest_digest)),
  );
}

/** `loose` are the loose files that count as verdicts. */
function selectVerdicts(inputs: Inputs, loose: VerdictFile[], expect?: string, chosen?: Tree): Selection {
  const stores = allStores(inputs);
  const all = [...loose, ...stores.flatMap((store) => store.verdicts)];
  const select = (by: Selection['by'], files: VerdictFile[], whole: StoreContents[] = []): Selection => ({
    by,
    stores: new Set(whole),
    verdicts: groupVerdicts(all, new Set(withoutOverruled(files))),
  });
  if (expect !== undefined) return select('pin', pinnedFiles(all, expect));
  if (loose.length > 0) return select('loose', loose);

  const isBundle = ({ tree: { input } }: StoreContents) => input.type === 'file' || input.isBundle;
  const latestIn = (store: StoreContents) => (isBundle(store) ? withoutEarlierRounds(store.verdicts) : store.verdicts);

  const isOnItsOwn = ({ tree, verdicts, invalidVerdicts, keptInProject }: StoreContents) =>
    tree !== chosen && (verdicts.length > keptInProject.size || (!verdicts.length && invalidVerdicts.length > 0));
  const onTheirOwn = stores.filter(isOnItsOwn);
  if (onTheirOwn.every((store) => store.verdicts.length === 0))
    return select('project', stores.flatMap(latestIn), stores);
  return select('stores', onTheirOwn.flatMap(latestIn), onTheirOwn);
}

export interface Supplied {
  readonly request: VerifyRequest;
  readonly inputs: Inputs;
  readonly selection: Selection;
  /** The tree that the user chose as the subject, unless it cannot be used. */
  readonly chosen?: Tree;
  /** The selected verdicts whose digest holds. */
  readonly sealed: readonly Verdict[];
  /** The names of the files that those cite. */
  readonly citedNames: ReadonlySet<string>;
  /** The intents that the supplied verdicts name, history included. */
  readonly acceptanceDigests: ReadonlySet<string>;
  /** Every loose file, and each archive that is also an intent or a cited file. */
  readonly loose: readonly LooseFile[];
  readonly looseManifests: readonly ManifestFile[];
}

const acceptanceOf = (files: readonly Document[]) =>
  files.filter(isOfKind('verdict')).flatMap((file) => file.reading.verdict?.acceptance_digest ?? []);

/** An intent or a cited file may have any name, an archive's too. */
async function archivesAsFiles(
  inputs: Inputs,
  verdicts: Verdict[],
  citedNames: ReadonlySet<string>,
  context: RunContext,
) {
  const lacking = new Set(verdicts.map((verdict) => verdict.acceptance_digest));
  for (const file of [...inputs.loose, ...allStores(inputs).flatMap((store) => store.snapshots)])
    lacking.delete(file.digest);
  const archives = inputs.trees
    .flatMap(({ input }) => (input.type === 'file' ? [input] : []))
    .filter(({ name, bytes }) => citedNames.has(fileName(name)) || (lacking.size > 0 && bytes.size <= BUFFER_BYTES));
  const { files } = await loadLoose(archives, inputs.cache, context);
  return files.filter((file) => citedNames.has(file.name) || lacking.has(file.digest));
}

export async function sortSupplied(
  inputs: Inputs,
  request: VerifyRequest,

  context: RunContext,
): Promise<Supplied> {
  // What a tree holds must not turn a loose verdict into an intent, which would leave it unchecked.
  const acceptanceDigests = new Set(acceptanceOf(inputs.loose));
  const looseVerdicts = inputs.loose
    .filter(isOfKind('verdict'))
    .filter((file) => file.source !== request.intent && !acceptanceDigests.has(file.digest));
  for (const digest of acceptanceOf(allStores(inputs).flatMap((store) => store.verdicts)))
    acceptanceDigests.add(digest);
  for (const file of looseVerdicts) acceptanceDigests.delete(file.digest);

  const chosen = inputs.trees.find(({ input }) => input === request.subject)?.tree;
  const selection = selectVerdicts(inputs, looseVerdicts, request.expect, chosen);
  const sealed = sealedAmong(selectedAmong(selection.verdicts));
  const citedNames = new Set(sealed.flatMap(citationsOf).map(({ name }) => name));
  const loose = [...inputs.loose, ...(await archivesAsFiles(inputs, sealed, citedNames, context))];
  const looseManifests = loose.filter(isOfKind('manifest')).filter((file) => !acceptanceDigests.has(file.digest));
  return { request, inputs, selection, chosen, sealed, citedNames, acceptanceDigests, loose, looseManifests };
}
