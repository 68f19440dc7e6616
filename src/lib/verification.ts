// What a run of the verifier returns.
import type { CitedFile } from './checks/evidence.ts';
import type { Check } from './rules/check.ts';
import type { Manifest } from './contracts/manifest-schema.ts';
import type { Verdict } from './contracts/verdict-schema.ts';
import type { ByteArray } from './encoding/bytes.ts';
import type { LooseRole } from './discover/loose-roles.ts';
import type { Input } from './sources/input.ts';

export type Outcome = 'inconsistent' | 'unchecked' | 'incomplete' | 'consistent';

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
  /** It is part of the question. The others are history. */
  asked: boolean;
  links: Record<'verdict' | 'intent' | 'manifest' | 'subject', Link>;
  /** The matched intent. One over 1 MiB has no `bytes` or `text`. */
  intent?: { file: string; size: number; bytes?: ByteArray; text?: string };
  manifest?: ManifestRecord;
  cited: CitedFile[];
  /** The digests of supplied verdicts that this one's intent quotes. */
  follows: string[];
}

export type Role =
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
  role: Role;
  isTree: boolean;
  /** A loose file's SHA-256, which is also its digest as an intent. */
  sha256?: string;
}

export interface Verification {
  outcome: Outcome;
  checks: Check[];
  /** What is wrong with files outside the question. It has no effect on the outcome. */
  asides: Check[];
  inputs: InputRecord[];
  /** Oldest first, history included. */
  verdicts: VerdictRecord[];
  /** The manifests in question. */
  manifests: ManifestRecord[];
  /** Loose manifests that nothing names. */
  otherManifests: ManifestRecord[];
  /** The tree that was compared; `top` is the folder that wraps an archive's content. */
  subject?: { name: string; top: string };
  /** Where there is none because several trees could be meant: their names. */
  rivals: string[];
}
