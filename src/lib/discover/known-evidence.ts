// The gate knows which file is what, so nothing is searched for, least of all in the subject.
import { hashTreeFiles, isOfKind, loadDocuments, type SuppliedFile, type VerdictFile } from '../inputs/load-files.ts';
import { signedName } from '../inputs/names.ts';
import { treeOfFiles } from '../inputs/stores.ts';
import type { RunContext } from '../run-context.ts';
import type { Place } from '../sources/tree.ts';
import { assemble, signatureFinder } from './assemble.ts';
import { sealedAmong, selectedAmong, type Evidence } from './evidence.ts';
import { manifestsOf, type Parts } from './find-parts.ts';
import { indexWith } from './search.ts';
import { groupVerdicts } from './supplied.ts';

/** The files of one bundle or link, by path. */
export interface NamedFiles {
  name: string;
  files: ReadonlyMap<string, Uint8Array>;
}

export type KnownFiles = Awaited<ReturnType<typeof readKnownFiles>>;

export async function readKnownFiles(sets: readonly NamedFiles[], context: RunContext) {
  const read = [];
  for (const { name, files } of sets) {
    const [tree, paths] = [treeOfFiles(name, files), [...files.keys()]];
    const json = paths.filter((path) => path.endsWith('.json'));
    read.push({ ...(await hashTreeFiles(tree, paths, context)), ...(await loadDocuments(tree, json, context)) });
  }
  const documents = read.flatMap((each) => each.documents);
  return {
    index: indexWith({ files: read.flatMap((each) => each.files), documents }),
    verdicts: documents.filter(isOfKind('verdict')),
  };
}

/** `selected` is the one verdict to check, and the others are its history. */
export async function knownEvidence(
  { index, verdicts }: KnownFiles,
  { selected, subject, intent }: { selected: VerdictFile; subject: Place; intent?: SuppliedFile },
  context: RunContext,
): Promise<Evidence> {
  const signaturesOf = signatureFinder(index.seen.filter((file) => signedName(file.name)));
  const offers = { intents: intent ? [intent] : [], isIntentNamed: intent !== undefined, manifests: [], unplaced: [] };
  const grouped = groupVerdicts(verdicts, new Set([selected]));
  const manifests = manifestsOf(sealedAmong(selectedAmong(grouped)), index);
  const parts: Parts = { index, manifests, subject: { kind: 'found', place: subject, decisive: new Set(manifests) } };
  return (await assemble(grouped, parts, signaturesOf, offers, context)).evidence;
}
