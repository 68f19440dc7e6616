// Pairs what the checks did with their settings and receipts.
import type { BriefCheck } from '../contracts/agent-protocol.ts';
import { checkReference } from '../contracts/references.ts';
import type { CheckSetting } from '../contracts/settings-schema.ts';
import { createReceipt, type ReceiptResult } from '../create/receipt.ts';
import type { CheckRun, Subject } from './callbacks.ts';
import type { TestedCheck, TestResults } from './test-results.ts';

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
