// What the loop asks of its caller. It reads no file and starts no process itself. Here an intent's key is `task`, as
// in `readTask`.
import type { Brief } from '../contracts/agent-protocol.ts';
import type { Facts, FileFacts } from '../contracts/facts-schema.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import type { CheckSetting, Role } from '../contracts/settings-schema.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { CheckFacts } from '../create/receipt.ts';
import type { Reported } from '../experiment/reported.ts';
import type { LoopEvent } from './events.ts';
import type { FixedIntent } from './fixed-intent.ts';

/** The change at one moment. */
export interface Subject {
  /** Equal for two subjects exactly when their changed files are, exempt ones included. By default, the manifest's digest. */
  fingerprint?: string;
  manifest: Manifest;
  changedPaths: string[];
  /** The changed paths that breach the write scope. */
  outsideScope: string[];
  /** Folders that are repositories of their own but no submodules, so that no clone would have their files. */
  nestedRepositories?: string[];
  /** The checks that the changed paths select. */
  checks: CheckSetting[];
  /** What the verdict cites besides receipts, such as its base commit. */
  references: string[];
  /** Anything else that must be the same for a PASS to be used again, such as `setup`. */
  conditions?: string;
}

export const fingerprintOf = ({ fingerprint, manifest }: Subject) => fingerprint ?? manifest.canonical_manifest_digest;

export interface AgentLaunch<Change extends Subject = Subject> {
  role: Role;
  /** It is set for the second validator. */
  isSecond?: boolean;
  round: number;
  contextId: string;
  task: FixedIntent;
  /** The caller adds the diff, since only it can write one. */
  brief: Omit<Brief, 'diff'>;
  /** Undefined while nothing has changed. */
  subject?: Change;
}

/** How a launch ended: with an answer, which may be undefined, or with the words for why there is none to use. */
export type AgentResult = ({ answer: unknown } | { failure: string; timedOut?: boolean }) & {
  /** What ran. The facts record it for a validator. */
  agent?: { program: string; model?: string };
};

export type CheckRun = CheckFacts &
  Reported & {
    /** Where its output is kept. */
    log: string;
    /** The files that it changed and must not have, even if it put them back. */
    altered?: string[];
    /** After a failure in a clean checkout: the ignored files that are missing there, and that the log points to. */
    ignoredFiles?: string[];
  };

/**
 * Which files a clean checkout is to hold. `old-tests` is the head with `paths` as they were before the change, and
 * `old-code` is the base with `paths` as the head has them. Of a file that is tests only in part, only that part is taken.
 */
export type Trial = ({ purpose: 'head' | 'base' } | { purpose: 'old-tests' | 'old-code'; paths: string[] }) & {
  /** The user's own edits to the tests, from before a run began, count as part of the base. */
  withGivenTests?: boolean;
  /** The checks must really run, though an earlier run of the same files is kept. */
  isRepeat?: boolean;
};

/** `runs` has one for each check, in order. `wasKept` says that they are from an earlier call. */
export type TrialResult =
  { kind: 'ran'; runs: CheckRun[]; wasKept?: boolean } | { kind: 'setup-failed'; run: CheckRun };

/** How the head's files differ from those before the change. */
export interface FileComparison {
  /** Every path from before the change. */
  before: string[];
  changed: string[];
  /** The changed files that are tests only in part, where that part changed. */
  settings?: string[];
  /** Those of them in which nothing else changed. */
  testsOnly?: string[];
  /** A file's text in the head, or nothing if it is gone. */
  textOf?: (path: string) => Promise<string>;
}

/** A folder apart from the user's own, in which the checks run on the change and on its base. */
export interface CleanCheckout<Change extends Subject = Subject> {
  compare(subject: Change, withGivenTests?: boolean): Promise<FileComparison>;
  /** Fills the folder, prepares it, and runs the checks there. */
  run(subject: Change, trial: Trial, checks: readonly CheckSetting[]): Promise<TrialResult>;
}

/** The facts that only the caller can know. */
export interface Measurements extends Pick<Facts, 'given_tests' | 'skipped_checks' | 'judge_files_changed'> {
  files: (Omit<FileFacts, 'kind' | 'listed'> & { isExempt: boolean })[];
}

/** What is at a path, in the head or the base. `lines` is the greater of the two, or Infinity if it is not known. */
export type PathInfo = { kind: 'file'; lines: number } | { kind: 'folder' };

export interface StoredEvidence<Change extends Subject> {
  verdict: Verdict;
  receipts: Receipt[];
  facts?: Facts;
  task: FixedIntent;
  subject: Change;
}

export interface ValidateCallbacks<Change extends Subject = Subject> {
  /** Whether the files are still those of the subject. */
  isUnchanged(subject: Change): Promise<boolean>;
  /** Runs one check in place. With a `checkout` it is not called. */
  runCheck(check: CheckSetting, subject: Change): Promise<CheckRun>;
  /** Starts a fresh agent, and resolves when it has ended. */
  launch(launch: AgentLaunch<Change>): Promise<AgentResult>;
  /** With this and `measure`, the old tests are run on the new code, and the new tests on the old. */
  checkout?: CleanCheckout<Change>;
  /** With this, each verdict cites a record of facts, which `store` must keep. */
  measure?(subject: Change): Promise<Measurements>;
  /** With this, a criterion passes only with a reference that exists. */
  lookUp?(subject: Change, path: string): Promise<PathInfo | undefined>;
  /** The lines that the change adds. With this, a verdict that does not pass cuts short any token that it quotes from them. */
  addedText?(subject: Change): Promise<string>;
  /** Verdicts from outside the intent's `history` that did not pass these files, and other doubts that a new one must cite. */
  earlierVerdicts?(subject: Change): Promise<Verdict[]>;
  /** Keeps a verdict with what it cites. It is called before the verdict's event is recorded. */
  store?(evidence: StoredEvidence<Change>): Promise<void>;
  /** Keeps an event for the `history` of later calls. The loop goes on only once it resolves. */
  record?(event: LoopEvent): Promise<void>;
  /** The events that runs in other working trees put before the one just recorded. Each is given once. */
  recordedElsewhere?(): LoopEvent[];
}

export interface RunCallbacks<Change extends Subject = Subject> extends ValidateCallbacks<Change> {
  /** The change as it is now, or undefined if there is none. */
  capture(task: FixedIntent): Promise<Change | undefined>;
  /** More for the planner's and the implementer's brief. The validator never gets it. */
  authorBrief?(task: FixedIntent): Promise<Pick<Brief, 'memory'>>;
}

export interface LoopOptions {
  task: FixedIntent;
  /** The events that earlier calls recorded for this intent, oldest first. */
  history?: readonly LoopEvent[];
  /** Launches a second validator once the first has passed the change. */
  hasSecondValidator?: boolean;
  /** Stops the loop: as `timed_out` if its reason is a `TimeoutError`, else as `cancelled`. Callbacks must heed it too. */
  signal?: AbortSignal;
}
