// What testing a change gives. It is plain data, so testing and judging can run on different machines.
import * as z from 'zod';
import type { BriefCheck } from '../contracts/agent-protocol.ts';
import { factsSchema, type CheckFactsEntry, type RunFacts } from '../contracts/facts-schema.ts';
import { checkReference } from '../contracts/references.ts';
import { receiptFieldsSchema } from '../contracts/results-schema.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import { createReceipt, type ReceiptResult } from '../create/receipt.ts';
import type { CheckRun, Subject } from './callbacks.ts';

const texts = z.array(z.string());

/** A `CheckRun` as a file holds it. */
export const checkRunSchema = receiptFieldsSchema.extend({
  log: z.string(),
  counts: factsSchema.shape.checks.element.shape.head.shape.counts.unwrap().optional(),
  names: z.object({ passed: texts, failed: texts, skipped: texts }).optional(),
  foundNoTest: z.boolean().optional(),
});

export interface TestedCheck extends Pick<CheckFactsEntry, 'tests' | 'given'> {
  /** Its run on the change. */
  run: CheckRun;
  /** The run in which the old tests did not hold, whose log a repair needs. */
  refusedRun?: CheckRun;
}

export interface TestResults {
  isInPlace: boolean;
  /** They were read from a file that `ao-evidence test` wrote. */
  isFromCi?: boolean;
  /** The command of `setup` that failed or altered the files. No check has run then. */
  failedSetup?: CheckRun;
  /** In the order of the subject's checks. */
  checks: TestedCheck[];
}

/** Where `setup` failed, the run is that command's. */
export function runFactsOf(run: CheckRun & { hasSetupFailed?: boolean }): RunFacts {
  const { exit_code, signal, timed_out, hasSetupFailed = false, altered, counts, reportFault } = run;
  return {
    setup_failed: hasSetupFailed,
    exit_code,
    signal,
    timed_out,
    altered: altered !== undefined,
    counts: hasSetupFailed ? null : (counts ?? null),
    ...(run.missedThreshold && { missed_threshold: true }),
    ...(run.foundNoTest && { found_no_test: true }),
    ...(reportFault && { report_fault: reportFault }),
  };
}

/** What a check did, with its settings and its receipt. */
export interface RanCheck extends TestedCheck {
  check: CheckSetting;
  /** A receipt says that the files matched the manifest before and after, so there is none once they were altered. */
  receipt?: ReceiptResult;
}

export type Checked = Omit<TestResults, 'checks'> & { checks: RanCheck[] };

export const referenceTo = ({ check, receipt }: RanCheck) => receipt?.reference ?? checkReference(check.id);

export function briefCheckOf(id: string, run: CheckRun, reference = checkReference(id), blocking = true): BriefCheck {
  const { command, timed_out, log } = run;
  return { id, command, exit_code: timed_out ? null : run.exit_code, timed_out, blocking, reference, log };
}

export async function withReceipts({ checks, manifest }: Subject, results: TestResults): Promise<Checked> {
  const ran: RanCheck[] = [];
  let isAltered = false;
  for (const [at, tested] of results.checks.entries()) {
    isAltered ||= tested.run.altered !== undefined;
    const receipt = isAltered ? undefined : await createReceipt({ run: tested.run, manifest });
    ran.push({ ...tested, check: checks[at] as CheckSetting, receipt });
  }
  return { ...results, checks: ran };
}
