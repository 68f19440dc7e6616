// What discovery hands to the checks: each verdict with the files that it names.
import type { Intent } from '../contracts/intent.ts';
import type { Citation } from '../contracts/references.ts';
import type { Instant } from '../contracts/timestamp.ts';
import type { VerdictReading } from '../contracts/verdict.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import type { Document, ManifestFile, SuppliedFile, VerdictFile } from '../inputs/load-files.ts';
import type { Place, Tree } from '../sources/tree.ts';

/** One verdict, however many files hold it. */
export interface SuppliedVerdict {
  /** Its digest or, where that does not hold, one that tells it from every other. */
  readonly id: string;
  readonly files: readonly VerdictFile[];
  readonly reading: VerdictReading;
  readonly time?: Instant;
  /** Whether the outcome is about it. The others are history. */
  readonly selected: boolean;
}

/** The verdict, where its digest holds. Only then may the digests in it be used to find anything. */
export const sealedVerdict = ({ reading }: SuppliedVerdict) => (reading.digest ? reading.verdict : undefined);

export const sealedAmong = (verdicts: readonly SuppliedVerdict[]) =>
  verdicts.flatMap((each) => sealedVerdict(each) ?? []);

export const selectedAmong = <Each extends { selected: boolean }>(verdicts: readonly Each[]) =>
  verdicts.filter((each) => each.selected);

/** What there is of a file that another names by its digest. */
export interface NamedPart<Found> {
  readonly found?: Found;
  /** Where it was not found: the loose files that the user supplied in its place. */
  readonly offered: readonly SuppliedFile[];
}

export interface ManifestPart<Found> extends NamedPart<Found> {
  readonly offered: readonly ManifestFile[];
  /** A file that states the digest and does not have it. */
  readonly digestMismatch?: ManifestFile;
}

export interface IntentFile extends SuppliedFile {
  /** Absent for a file too large to read whole. */
  readonly content?: { bytes: ByteArray; text: string; parsed: Intent };
}

export interface ManifestEvidence {
  readonly file: ManifestFile;
  readonly base: ManifestPart<ManifestFile>;
}

export interface CitedEvidence extends NamedPart<SuppliedFile | Document> {
  readonly citation: Citation;
  /** Where it was not found: other files of its name, which may be chance. */
  readonly sameName: readonly SuppliedFile[];
}

export interface SignatureFile extends SuppliedFile {
  readonly bytes?: ByteArray;
}

export interface VerdictEvidence extends SuppliedVerdict {
  readonly intent: NamedPart<IntentFile>;
  readonly manifest: ManifestPart<ManifestEvidence>;
  readonly cited: readonly CitedEvidence[];
  readonly signatures: readonly SignatureFile[];
}

export type SubjectSearch =
  | { readonly kind: 'found'; readonly place: Place; readonly tiedWith?: Place }
  /** The archive matches at one of its two levels, and nothing says which is its top. */
  | { readonly kind: 'two-tops'; readonly place?: undefined; readonly tree: Tree }
  /** With `several`, each of the trees could be meant. With `none`, they have no listed path. */
  | { readonly kind: 'several' | 'none'; readonly place?: undefined; readonly trees: readonly Tree[] }
  /** The user chose a damaged tree, and no other may take its place. */
  | { readonly kind: 'unusable'; readonly place?: undefined };

export type SubjectChoice = SubjectSearch & {
  /** The manifests whose differences from the subject are failures: the latest verdict's. */
  readonly decisive: ReadonlySet<ManifestFile>;
};

export function candidatesOf(subject: SubjectSearch): readonly Tree[] {
  if (subject.kind === 'two-tops') return [subject.tree];
  return subject.kind === 'several' ? subject.trees : [];
}

export interface Evidence {
  /** Oldest first, history included. */
  readonly verdicts: readonly VerdictEvidence[];
  /** Those of the selected verdicts or, with no verdict at all, the loose ones that are no base. */
  readonly manifests: readonly ManifestEvidence[];
  readonly subject: SubjectChoice;
}
