// What a run of the verifier returns.
import type { LedgerResult } from '../checks/ledger.ts';
import type { Outcome } from '../checks/outcome.ts';
import type { SignatureRecord } from '../checks/signatures.ts';
import type { Facts, FileFacts } from '../contracts/facts-schema.ts';
import type { Intent } from '../contracts/intent.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import type { Results } from '../contracts/results-schema.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import type { LooseRole } from '../discover/loose-roles.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import type { SuppliedFile } from '../inputs/load-files.ts';
import type { Difference } from '../policy/change.ts';
import type { Check } from '../rules/check.ts';
import type { Input } from '../sources/input.ts';
import type { Place } from '../sources/tree.ts';

export type { Outcome };

/**
 * One part of a chain. `partial`: what could be checked holds, and something could not be. `other`: the subject has
 * moved on from this older verdict.
 */
export type Link = 'holds' | 'broken' | 'absent' | 'partial' | 'other';

export interface ManifestRecord {
  file: string;
  /** Only where it was recomputed and holds. */
  digest?: string;
  stated?: string;
  /** Absent where the shape or the paths are wrong. */
  manifest?: Manifest;
  base?: Manifest;
  /** The manifest itself and its link to its base. */
  link: Link;
  subject: Link;
  /** Whether the subject matches in all that its source can show. */
  matchesSubject: boolean;
}

/** A reference whose file was supplied and has the cited digest. */
export interface CitedFile {
  reference: string;
  file: string;
  receipt?: Receipt;
  facts?: Facts;
}

export interface IntentRecord extends Partial<Intent> {
  file: string;
  size: number;
  /** The rest are absent for an intent over 16 MiB. */
  bytes?: ByteArray;
  text?: string;
}

export interface VerdictRecord {
  /** The digest or, where that does not hold, another string that is unique in the run. */
  id: string;
  file: string;
  /** Only where it was recomputed and holds. */
  digest?: string;
  stated?: string;
  /** Absent where the shape is wrong. Unless `intact`, it is only what the file claims. */
  verdict?: Verdict;
  /** It passes every `json.*` and `verdict.*` rule. */
  intact: boolean;
  /** The outcome is about it. The others are history. */
  selected: boolean;
  links: Record<'verdict' | 'intent' | 'manifest' | 'subject', Link>;
  intent?: IntentRecord;
  manifest?: ManifestRecord;
  cited: CitedFile[];
  /** What `validate` or `run` measured, where it is cited, supplied and about this verdict's files and intent. */
  facts?: Facts;
  /** References with a digest whose file was not supplied. */
  notSupplied: string[];
  signatures: readonly SignatureRecord[];
  /** The digests of supplied verdicts that this one's intent quotes. */
  follows: string[];
}

export type InputRole =
  | LooseRole
  | 'base'
  | 'subject'
  | 'store'
  /** A store that is the subject too. */
  | 'workspace'
  /** A tree that is neither. */
  | 'tree'
  /** An archive with the same bytes as another. */
  | 'copy'
  /** Damaged, past a limit or unreadable. */
  | 'unusable';

export interface InputRecord {
  input: Input;
  role: InputRole;
  isTree: boolean;
  /** A loose file's SHA-256. */
  sha256?: string;
  /** Why the result does not rest on it, as words that follow its name. Absent for an input that was used. */
  unused?: string;
  /** For a loose file with a listed file's digest or name, whether it has the bytes that were judged. */
  isJudgedFile?: boolean;
}

export interface Verification {
  outcome: Outcome;
  checks: Check[];
  /** What to look at twice in the latest selected verdict, and in others that the subject matches. */
  warnings: Warning[];
  /** What is wrong with history and other files. It has no effect on the outcome. */
  asides: Check[];
  inputs: InputRecord[];
  /** Oldest first, history included. */
  verdicts: VerdictRecord[];
  /** Those of the selected verdicts or, with no verdict, the loose ones. */
  manifests: ManifestRecord[];
  /** Loose manifests that nothing names. */
  otherManifests: ManifestRecord[];
  ledgers: readonly LedgerResult[];
  /** The tree that was compared; `top` is the folder that wraps an archive's content. */
  subject?: { name: string; top: string };
  /** Where there is none because several trees could be meant: their names. */
  subjectCandidates: string[];
  /** What `ao-evidence test` found. The summary gives these runs in place of those that a verdict cites. */
  tested?: Results;
  /** At the gate, the commit that the verdict's checks ran on, if that is not today's base. */
  testedOn?: string;
  /** The digest that was pinned. */
  expected?: string;
  /** The files behind the checks and records, which a review link packs. Not part of the public interface. */
  files: readonly SuppliedFile[];
  /** Where a changed file's content may be read: the subject, and every tree that was supplied. Not public either. */
  places?: { subject?: Place; others: readonly Place[] };
  /** At the gate, every file that the pull request changes. Not public either. */
  pullRequest?: (Difference & Pick<FileFacts, 'kind'>)[];
}
