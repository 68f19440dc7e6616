import { failed, ok, unchecked, type Check } from '../rules/check.ts';
import { groupBy, uniqueBy } from '../collections.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import { citationsOf, type Citation } from '../contracts/references.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { BUFFER_BYTES } from '../limits.ts';
import type { Cast } from '../discover/resolve.ts';
import { isOfKind, inFile, loadDocuments, type Document, type SuppliedFile } from '../inputs/load-files.ts';
import type { Tree } from '../sources/tree.ts';
import { quote } from '../wording.ts';
import type { RunContext } from '../run-context.ts';

/** A reference whose file was supplied and has the cited digest. */
export interface CitedFile {
  reference: string;
  file: string;
  receipt?: Receipt;
}

export interface CitedFiles {
  /** The content of those that were found, by digest. */
  documents: Map<string, Document>;
  /** By name, the files that have a cited name and no cited digest. */
  namesakes: Map<string, SuppliedFile[]>;
  problems: Check[];
}

export async function readCitedFiles(cast: Cast, context: RunContext): Promise<CitedFiles> {
  const digests = new Set(cast.citations.map((citation) => citation.digest));
  const documents = new Map<string, Document>(cast.loose.map((file) => [file.digest, file]));
  const inTrees = [...digests].flatMap((digest): { tree: Tree; path: string }[] => {
    const file = cast.partners.files.get(digest);
    return file && 'tree' in file.source && file.size <= BUFFER_BYTES ? [file.source] : [];
  });
  const problems: Check[][] = [];
  for (const [tree, sources] of groupBy(inTrees, (source) => source.tree)) {
    const loaded = await loadDocuments(
      tree,
      sources.map((source) => source.path),
      context,
    );
    for (const file of loaded.documents) documents.set(file.digest, file);
    problems.push(loaded.problems);
  }
  // A file that has its own place in the chain is no stand-in for a cited one of the same name.
  const placed = new Set<SuppliedFile>([
    ...cast.manifests,
    ...cast.verdicts.flatMap((each) => (each.asked ? each.files : [])),
  ]);
  const isFree = (file: SuppliedFile) =>
    !digests.has(file.digest) && !placed.has(file) && !cast.acceptanceDigests.has(file.digest);
  const namesakes = groupBy([...cast.loose, ...cast.partners.namesakes.values()].filter(isFree), (file) => file.name);
  return { documents, namesakes, problems: problems.flat() };
}

function checkNamesake(cast: Cast, citation: Citation, file: SuppliedFile): Check {
  const detail = { file: file.label, expected: citation.digest, found: file.digest };
  const isLoose = !('tree' in file.source);
  // In a tree a name alone may be chance, unless it is the digest itself.
  if ((isLoose && cast.askedCount === 1) || file.name.includes(citation.digest)) {
    return failed(
      'chain.evidence',
      `This is not the file that the verdict cites as ${quote(citation.reference)}.`,
      detail,
    );
  }
  return unchecked(
    'chain.evidence',
    `The file cited as ${quote(citation.reference)} was not found. This one only has its name.`,
    detail,
  );
}

function checkReceipt(
  { subject_manifest_digest: found }: Receipt,
  { subject_manifest_digest: expected }: Verdict,
): Check {
  if (found === expected) return ok('chain.receipt', 'The check ran on the subject that was judged.');
  return failed('chain.receipt', 'The cited check ran on another subject than the one judged.', {
    pointer: '/subject_manifest_digest',
    expected,
    found,
  });
}

export function linkEvidence(cast: Cast, { documents, namesakes }: CitedFiles, verdict: Verdict) {
  const cited: CitedFile[] = [];
  const checks = citationsOf(verdict).flatMap((citation) => {
    const file = cast.partners.files.get(citation.digest);
    if (!file)
      return uniqueBy(namesakes.get(citation.name) ?? [], (each) => each.digest).map((each) =>
        checkNamesake(cast, citation, each),
      );
    const document = documents.get(citation.digest);
    const reading = document && isOfKind('receipt')(document) ? document.reading : undefined;
    cited.push({ reference: citation.reference, file: file.label, receipt: reading?.receipt });
    return inFile(file, [
      ok('chain.evidence', 'The cited file has the cited digest.'),
      // A loose receipt has its own checks already.
      ...(reading && 'tree' in file.source ? reading.checks : []),
      ...(reading?.receipt ? [checkReceipt(reading.receipt, verdict)] : []),
    ]);
  });
  return { cited, checks };
}
