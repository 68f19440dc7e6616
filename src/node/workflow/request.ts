// What `validateProject` and `runProject` take and give.
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import type { RpiReport } from '../../lib/contracts/rpi-report-schema.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { Judged } from '../../lib/loop/events.ts';
import type { StopReason } from '../../lib/loop/outcome.ts';
import type { Verification } from '../../lib/report/verification.ts';
import type { Observer } from '../observer.ts';
import type { ProjectRequest } from '../project/project.ts';

export interface WorkflowRequest extends ProjectRequest {
  /** The intent's file, or its bytes. Without this or `request`, the one that the change adds. */
  intent?: string | Uint8Array;
  /** Text that takes the place of an intent, such as an issue. */
  request?: string;
  /** Without Git: the manifest of the folder before the change. */
  baseManifest?: Manifest;
  /** Where the bundle goes, whatever the result. Without it only a PASS gets one, in `.evidence/`. */
  out?: string;
  /**
   * An SSH key, as Git's `user.signingkey` takes one, to sign the verdict with. Unless it is given, Git's own key signs
   * if `commit.gpgsign` is set and the target lists the key. False signs nothing.
   */
  sign?: string | false;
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
  /** What the user may have to add to the intent. */
  advice?: string;
  roundsUsed: number;
  /** The verdict on the files as they now are. */
  verdict?: Verdict;
  /** What settled that verdict: a validator's answer, the tests, or nothing, since no usable answer came. */
  decidedBy?: Judged['decidedBy'];
  /** Its stored evidence, verified against those files. */
  verification?: Verification;
  /** The file in the store that shows the verdict with its diff. */
  page?: string;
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
