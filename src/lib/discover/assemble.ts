// Gives each verdict its signatures, and the files that it names from an index that is complete.
import { remember, groupBy, uniqueBy } from '../collections.ts';
import { citationsOf, type Citation } from '../contracts/references.ts';
import { storedBytes } from '../contracts/store-layout.ts';
import { readContents, isInTree, type SuppliedFile, type ManifestFile } from '../inputs/load-files.ts';
import { leadingDigest, signedName } from '../inputs/names.ts';
import { allStores } from '../inputs/read-inputs.ts';
import type { RunContext } from '../run-context.ts';
import { verifySignature } from '../signatures/verify.ts';
import {
  sealedVerdict,
  sealedAmong,
  type SuppliedVerdict,
  type Evidence,
  type CitedEvidence,
  type ManifestEvidence,
  type ManifestPart,
  type VerdictEvidence,
  selectedAmong,
} from './evidence.ts';
import type { Parts } from './find-parts.ts';
import type { Offers } from './loose-roles.ts';
import { readCitedFiles, readIntents } from './read-parts.ts';
import type { EvidenceIndex } from './search.ts';
import type { Supplied } from './supplied.ts';

const distinct = <File extends SuppliedFile>(files: readonly File[]) => uniqueBy(files, (file) => file.digest);

function manifestLinker(index: EvidenceIndex, offered: readonly ManifestFile[]) {
  const linked = new Map<ManifestFile, ManifestEvidence>();
  function find(digest: string | undefined, others: readonly ManifestFile[]): ManifestPart<ManifestFile> {
    const found = digest === undefined ? undefined : index.manifests.get(digest);
    if (found || digest === undefined) return { found, offered: [] };
    return { offered: distinct(others), digestMismatch: index.digestMismatches.get(digest) };
  }
  const withBase = (file: ManifestFile, isOnlySelected = false) =>
    remember(linked, file, () => {
      const others = isOnlySelected ? offered.filter(({ reading }) => reading.digest !== file.reading.digest) : [];
      return { file, base: find(file.reading.manifest?.base_manifest_digest, others) };
    });
  return { find, withBase };
}

/** A signature's name gives the verdict: by its digest, or as the verdict's own file name and `.sig`. */
export function signatureFinder(signatures: readonly SuppliedFile[]) {
  const byName = groupBy(signatures, (file) => leadingDigest(file.name) ?? signedName(file.label));
  return ({ id, files }: SuppliedVerdict) =>
    distinct([id, ...files.map((file) => file.label)].flatMap((name) => byName.get(name) ?? []));
}

export async function assemble(
  verdicts: readonly SuppliedVerdict[],
  parts: Parts,
  signaturesOf: (verdict: SuppliedVerdict) => readonly SuppliedFile[],
  offers: Offers,
  context: RunContext,
) {
  const { index, subject } = parts;
  const selected = selectedAmong(verdicts);
  // With several verdicts, nothing says which of them a wrong file was meant for.
  const isOnlySelected = (each: SuppliedVerdict) => each.selected && selected.length === 1;
  const manifests = manifestLinker(index, offers.manifests);
  const linkManifest = (each: SuppliedVerdict): ManifestPart<ManifestEvidence> => {
    const isOnly = isOnlySelected(each);
    const part = manifests.find(sealedVerdict(each)?.subject_manifest_digest, isOnly ? offers.manifests : []);
    return { ...part, found: part.found && manifests.withBase(part.found, isOnly) };
  };
  // The selected verdicts go first, so that a manifest which history shares is linked as they need it.
  selected.forEach(linkManifest);

  function intentFileOf(each: SuppliedVerdict): SuppliedFile | undefined {
    const digest = sealedVerdict(each)?.acceptance_digest;
    if (each.selected && offers.isIntentNamed) return offers.intents.find((file) => file.digest === digest);
    return index.files.get(digest ?? '');
  }
  const citations = new Map(verdicts.map((each) => [each, sealedAmong([each]).flatMap(citationsOf)]));
  const citedFiles = [...citations.values()].flat().flatMap(({ digest }) => index.files.get(digest) ?? []);
  const asIntent = await readIntents(
    verdicts.flatMap((each) => intentFileOf(each) ?? []),
    context,
  );
  const asDocument = await readCitedFiles(citedFiles, context);
  const bytesOf = await readContents(verdicts.flatMap(signaturesOf), context);
  const unplaced = groupBy(offers.unplaced, (file) => file.name);

  function linkCitation(citation: Citation, each: SuppliedVerdict): CitedEvidence {
    const file = index.files.get(citation.digest);
    if (file) return { citation, found: asDocument(file), offered: [], sameName: [] };
    const named = distinct(unplaced.get(citation.name) ?? []);
    // In a tree a name alone may be chance, unless it is the digest itself.
    const isOffered = (other: SuppliedFile) =>
      (!isInTree(other) && isOnlySelected(each)) || other.name.includes(citation.digest);
    return { citation, offered: named.filter(isOffered), sameName: named.filter((other) => !isOffered(other)) };
  }

  const linked = verdicts.map((each): VerdictEvidence => {
    const intent = intentFileOf(each);
    return {
      ...each,
      intent: {
        found: intent && asIntent(intent),
        offered: !intent && isOnlySelected(each) ? distinct(offers.intents) : [],
      },
      manifest: linkManifest(each),
      cited: (citations.get(each) ?? []).map((citation) => linkCitation(citation, each)),
      signatures: signaturesOf(each).map((file) => ({ ...file, bytes: bytesOf(file) })),
    };
  });
  const withBase = (file: ManifestFile) => manifests.withBase(file);
  const evidence: Evidence = { verdicts: linked, manifests: parts.manifests.map(withBase), subject };
  return { evidence, withBase };
}

/**
 * A loose signature whose name gives no verdict belongs to the one that it is valid for. If there is none, it was
 * supplied for the latest selected verdict, and fails there.
 */
export async function pairSignatures(
  { selection: { verdicts }, inputs }: Supplied,
  loose: readonly SuppliedFile[],
  context: RunContext,
): Promise<(verdict: SuppliedVerdict) => SuppliedFile[]> {
  const byName = signatureFinder([...loose, ...allStores(inputs).flatMap((store) => store.signatures)]);
  const paired = new Set(loose.length > 0 ? verdicts.flatMap(byName).map((file) => file.digest) : []);
  const unpaired = loose.filter((file) => !paired.has(file.digest));
  const bytesOf = await readContents(unpaired, context);

  async function ownerOf(file: SuppliedFile) {
    const bytes = bytesOf(file);
    for (const each of verdicts) {
      const verdict = sealedVerdict(each);
      if (bytes && verdict && (await verifySignature(bytes, storedBytes(verdict))).status === 'valid') return each;
    }
    return verdicts.findLast((each) => each.selected);
  }

  const byContent = new Map<SuppliedVerdict | undefined, SuppliedFile[]>();
  for (const file of unpaired) remember(byContent, await ownerOf(file), () => []).push(file);
  return (verdict) => [...byName(verdict), ...(byContent.get(verdict) ?? [])];
}
