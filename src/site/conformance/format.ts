// The published form of the suite. /reference/conformance/ describes it for other implementers.
import type { Cause } from '../../lib/rules/causes.ts';
import type { Status } from '../../lib/rules/check.ts';
import type { Result } from '../../lib/contracts/fields.ts';
import type { RuleId } from '../../lib/rules/table.ts';
import type { Scenario } from '../../lib/inputs/scenario.ts';
import type { Outcome } from '../../lib/report/verification.ts';

export interface Expectation {
  outcome: Outcome;
  /** The worst status among the checks under the vector's rule, or `none` where it has no check. */
  status: Status | 'none';
  /** Every rule that fails, sorted. */
  failed: RuleId[];
  /** The cause that the rule's failures carry. Without it they carry none. */
  cause?: Cause;
  /** The subject paths that fail the rule, in any order. */
  paths?: string[];
  pointer?: string;
  line?: number;
  /** What the selected verdicts that are intact record, in any order. */
  verdicts?: Result[];
}

export interface Vector extends Scenario {
  id: string;
  rule: RuleId;
  must: Expectation;
}

export interface Suite {
  format: 'ao-evidence-conformance';
  version: 1;
  rules: RuleId[];
  vectors: Vector[];
}

export const SUITE_ADDRESS = '/conformance/suite.json';
export const verifierAddress = (id: string) => `/verify/#vector=${id}`;
