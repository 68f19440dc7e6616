// What testing a change gives. It is plain data, so testing and judging can run on different machines.
import * as z from 'zod';
import { factsSchema, type CheckFactsEntry, type RunFacts } from '../contracts/facts-schema.ts';
import { receiptFieldsSchema } from '../contracts/results-schema.ts';
import type { CheckRun } from './callbacks.ts';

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
