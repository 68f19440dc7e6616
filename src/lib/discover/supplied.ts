// Sorts what the user supplied before anything is searched for.
import { citationsOf } from '../contracts/references.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { isOfKind, loadLoose, type Document, type LooseFile, type ManifestFile } from '../inputs/load-files.ts';
import { allStores, type Inputs } from '../inputs/read-inputs.ts';
import type { VerifyRequest } from '../inputs/request.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { fileName } from '../paths.ts';
import type { RunContext } from '../run-context.ts';
import { sealedAmong, selectedAmong } from './evidence.ts';
import { selectVerdicts, type Selection } from './select-verdicts.ts';

export interface Supplied {
  readonly request: VerifyRequest;
  readonly inputs: Inputs;
  readonly selection: Selection;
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

  const selection = selectVerdicts(inputs, looseVerdicts, request);
  const sealed = sealedAmong(selectedAmong(selection.verdicts));
  const citedNames = new Set(sealed.flatMap(citationsOf).map(({ name }) => name));
  const loose = [...inputs.loose, ...(await archivesAsFiles(inputs, sealed, citedNames, context))];
  const looseManifests = loose.filter(isOfKind('manifest')).filter((file) => !acceptanceDigests.has(file.digest));
  return { request, inputs, selection, sealed, citedNames, acceptanceDigests, loose, looseManifests };
}
