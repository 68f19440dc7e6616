import type { Check } from '../rules/check.ts';
import { citationsOf, type Citation } from '../contracts/references.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { BUFFER_BYTES } from '../limits.ts';
import { fileName } from '../paths.ts';
import type { VerifyRequest } from '../request.ts';
import { isArchiveName } from '../sources/archive/open.ts';
import type { FileInput, Input, Unreadable } from '../sources/input.ts';
import type { Tree } from '../sources/tree.ts';
import type { RunContext } from '../run-context.ts';
import { frameQuestion, sealedVerdict, type Asked, type SuppliedVerdict } from '../discover/select-verdicts.ts';
import { isStore, readStore, type Store } from './stores.ts';
import { isOfKind, loadLoose, type Document, type LooseFile } from './load-files.ts';
import type { Trees } from './open-trees.ts';

/** Everything that was supplied, read far enough to know the question. */
export interface Supply {
  request: VerifyRequest;
  inputs: Input[];
  loose: LooseFile[];
  unreadable: Map<FileInput, Unreadable>;
  /** The trees that can be used. */
  trees: Tree[];
  /** For each archive, and each folder that was refused. */
  treeChecks: Map<Input, Check>;
  copies: Set<Input>;
  /** What each tree holds as a store, which may be nothing. */
  holdings: Store[];
  storeTrees: Set<Tree>;
  acceptanceDigests: Set<string>;
  by: Asked;
  /** Oldest first, history included. */
  verdicts: SuppliedVerdict[];
  /** Of the verdicts in question. */
  citations: Citation[];
}

const acceptanceOf = (files: readonly Document[]) =>
  new Set(files.filter(isOfKind('verdict')).flatMap((file) => file.reading.verdict?.acceptance_digest ?? []));

const byName = (a: LooseFile, b: LooseFile) =>
  compareCodePoints(a.label, b.label) || compareCodePoints(a.digest, b.digest);

export async function readSupply(request: VerifyRequest, memory: Trees, context: RunContext): Promise<Supply> {
  const { subject, intent, expect } = request;
  const inputs = [...new Set([...request.inputs, subject ?? [], intent ?? []].flat())].sort((a, b) =>
    compareCodePoints(a.name, b.name),
  );
  const files = inputs.filter((input) => input.type === 'file');
  const archives = files.filter((input) => input === subject || (input !== intent && isArchiveName(input.name)));
  const { files: loose, unreadable } = await loadLoose(
    files.filter((input) => !archives.includes(input)),
    memory,
    context,
  );

  // An intent may have any name, an archive's too.
  const lacking = acceptanceOf(loose);
  for (const file of loose) lacking.delete(file.digest);
  const small =
    lacking.size > 0 ? archives.filter((input) => input !== subject && input.bytes.size <= BUFFER_BYTES) : [];
  loose.push(...(await loadLoose(small, memory, context)).files.filter((file) => lacking.has(file.digest)));

  const looseInputs = new Set<Input>([...loose.map((file) => file.source), ...unreadable.keys()]);
  const manifests = loose.filter(isOfKind('manifest')).flatMap((file) => file.reading.manifest ?? []);
  const treeInputs = inputs.filter((input) => !looseInputs.has(input));
  const { trees, checks: treeChecks, copies } = await memory.open(treeInputs, subject, manifests, context);
  const holdings: Store[] = [];
  for (const tree of trees) holdings.push(await readStore(tree, context));

  const stored = holdings.flatMap((store) => store.verdicts);
  // What a tree holds must not take a loose verdict out of the question by calling it an intent.
  const looseIntents = acceptanceOf(loose);
  const looseVerdicts = loose
    .sort(byName)
    .filter(isOfKind('verdict'))
    .filter((file) => file.source !== intent && !looseIntents.has(file.digest));
  const acceptanceDigests = acceptanceOf([...loose, ...stored]);
  for (const file of looseVerdicts) acceptanceDigests.delete(file.digest);
  const { by, verdicts } = frameQuestion(looseVerdicts, stored, expect?.toLowerCase());
  const citations = verdicts.flatMap((each) => (each.asked && sealedVerdict(each)) || []).flatMap(citationsOf);

  // A cited archive is a file as well as a tree.
  const citedNames = new Set(citations.map((citation) => citation.name));
  const cited = archives.filter((input) => !looseInputs.has(input) && citedNames.has(fileName(input.name)));
  loose.push(...(await loadLoose(cited, memory, context)).files);

  const storeTrees = new Set(holdings.filter(isStore).map((store) => store.tree));
  return {
    request,
    inputs,
    loose,
    unreadable,
    trees,
    treeChecks,
    copies,
    holdings,
    storeTrees,
    acceptanceDigests,
    by,
    verdicts,
    citations,
  };
}

/** The loose files that are artefacts of a kind. One that is some verdict's intent is only that. */
export function looseArtefacts<Kind extends 'manifest' | 'report' | 'receipt'>(supply: Supply, kind: Kind) {
  return supply.loose.filter(isOfKind(kind)).filter((file) => !supply.acceptanceDigests.has(file.digest));
}
