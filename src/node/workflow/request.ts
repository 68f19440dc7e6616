// What `validateProject` and `runProject` take and give.
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import type { RpiReport } from '../../lib/contracts/rpi-report-schema.ts';
import type { Role } from '../../lib/contracts/settings-schema.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { StopReason } from '../../lib/loop/outcome.ts';
import type { Verification } from '../../lib/report/verification.ts';
import type { ProgramRequest } from '../process/run-program.ts';
import type { ProjectRequest } from './project.ts';

export interface Step {
  kind: Role | 'check';
  round: number;
  /** The check's id, or the agent's preset or program. */
  name: string;
}

export interface StepEnd {
  /** How it failed, such as "exited 1". */
  failure?: string;
  /** For a check: the last lines of its output, and the file that has all of it. */
  log?: { tail: string; file: string };
}

/** Follows the work as it happens. */
export interface Observer {
  step?(step: Step): { output?: ProgramRequest['onOutput']; end?(end: StepEnd): void };
  verdict?(verdict: Verdict, round: number | undefined): void;
  warning?(message: string): void;
}

export interface WorkflowRequest extends ProjectRequest {
  /** The intent's file, or its bytes. */
  intent: string | Uint8Array;
  /** Without Git: the manifest of the folder before the change. */
  baseManifest?: Manifest;
  /** Where a PASS's bundle goes, in place of `.evidence/`. */
  out?: string;
  /** An SSH key's file, to sign a PASS with. */
  sign?: string;
  /** Bounds the whole call. */
  timeoutSeconds?: number;
  signal?: AbortSignal;
  observer?: Observer;
}

export interface WorkflowResult {
  status: RpiReport['status'];
  stopReason: StopReason;
  /** Why it stopped, in a sentence. */
  detail?: string;
  roundsUsed: number;
  /** The verdict on the files as they now are. */
  verdict?: Verdict;
  /** Its stored evidence, verified against those files. */
  verification?: Verification;
  /** For a PASS: the bundle's file and, if that is in a Git working tree, the flags that `git add` needs for it. */
  bundle?: { file: string; addFlags?: string[] };
  /** The file of a planner's proposal that was not accepted. */
  proposalFile?: string;
  report: RpiReport;
  /** The project's top, and the `site` of its settings. */
  top: string;
  site?: string;
  warnings: string[];
}
