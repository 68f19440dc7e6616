// What the loop asks of its caller. It reads no file and starts no process itself.
import type { Brief, BriefCheck } from '../contracts/agent-protocol.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import type { CheckSetting, Role } from '../contracts/settings-schema.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { AgentResult } from './answer.ts';
import type { Task } from './task.ts';

/** The change at one moment. */
export interface Subject {
  /** Equal for two subjects exactly when their changed files are, exempt ones included. */
  files: string;
  manifest: Manifest;
  changedPaths: string[];
  /** The changed paths that breach the write scope. */
  outsideScope: string[];
  /** The checks that the changed paths select. */
  checks: CheckSetting[];
  /** What the verdict cites besides receipts, such as its base commit. */
  references: string[];
}

export interface AgentLaunch<Change extends Subject = Subject> {
  role: Role;
  round: number;
  contextId: string;
  task: Task;
  /** The caller adds the diff, since only it can write one. */
  brief: Omit<Brief, 'diff'>;
  /** Undefined while nothing has changed. */
  subject?: Change;
}

/** A check's facts, and where its output is kept. */
export type CheckRun = Omit<Receipt, 'schema_version' | 'subject_manifest_digest'> & { log: string };

/** A verdict, with what the loop needs to know of how it came about. */
export interface Judged {
  type: 'judged';
  verdict: Verdict;
  /** `validator`: its answer stands. `runtime`: a check or the scope settled it. `nobody`: no usable answer came. */
  decidedBy: 'validator' | 'runtime' | 'nobody';
  files: string;
  /** What else a PASS depends on: the subject's references and the checks' commands. */
  conditions: string;
  checks: BriefCheck[];
  /** Set if it was a round of a run. */
  round?: number;
}

/** What the loop remembers of one intent. An agent's launch is recorded before it starts. */
export type LoopEvent = (
  | Judged
  | { type: 'launched'; role: 'implement' | 'helper'; round: number; contextId: string }
  | { type: 'implemented'; files: string | null }
  | { type: 'advised'; advice: string }
  | { type: 'planned'; proposal: string }
  | { type: 'stopped'; reason: string; outsideScope: string[] }
) & {
  /** It happened in another working tree of the project, or in another project that shares the store. */
  elsewhere?: 'tree' | 'project';
};

export interface ValidateCallbacks<Change extends Subject = Subject> {
  /** Whether the files are still those of the subject. */
  isUnchanged(subject: Change): Promise<boolean>;
  runCheck(check: CheckSetting): Promise<CheckRun>;
  /** Starts a fresh agent, and resolves when it has ended. */
  launch(launch: AgentLaunch<Change>): Promise<AgentResult>;
  /** Keeps a verdict with what it cites. It is called before the verdict's event is recorded. */
  store?(evidence: { verdict: Verdict; receipts: Receipt[]; task: Task; subject: Change }): Promise<void>;
  /** Keeps an event for the `history` of later calls. The loop goes on only once it resolves. */
  record?(event: LoopEvent): Promise<void>;
}

export interface RunCallbacks<Change extends Subject = Subject> extends ValidateCallbacks<Change> {
  /** The change as it is now, or undefined if there is none. */
  capture(task: Task): Promise<Change | undefined>;
  /** More for the planner's and the implementer's brief. The validator never gets it. */
  authorBrief?(task: Task): Promise<Pick<Brief, 'memory'>>;
}

export interface LoopOptions {
  task: Task;
  /** The events that earlier calls recorded for this intent, oldest first. */
  history?: readonly LoopEvent[];
  /** Stops the loop: as `timed_out` if its reason is a `TimeoutError`, else as `cancelled`. Callbacks must heed it too. */
  signal?: AbortSignal;
}
