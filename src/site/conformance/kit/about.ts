import type { Scenario } from '../../../lib/inputs/scenario.ts';
import type { Outcome } from '../../../lib/report/verification.ts';
import type { RuleId } from '../../../lib/rules/table.ts';
import type { Expectation, Vector } from '../format.ts';

/** The inputs alone, or with the user's choices. */
type Request = Scenario['inputs'] | Omit<Scenario, 'title'>;

interface Details extends Omit<Expectation, 'outcome' | 'status' | 'failed'> {
  /** Other rules that fail. */
  also?: RuleId[];
}

/**
 * Makes vectors for one rule. The rule and `name` form the id, which is public: do not change a name.
 * `outcomeIfHeld` is what an `ok` or `none` vector expects, unless it gives its own outcome.
 */
export function about(rule: RuleId, outcomeIfHeld: Outcome = 'consistent') {
  const withStatus =
    (status: Expectation['status'], usualOutcome: Outcome) =>
    (
      name: string,
      title: string,
      request: Request,
      outcome = usualOutcome,
      { also = [], ...details }: Details = {},
    ): Vector => ({
      id: `${rule.replaceAll('.', '-')}-${name}`,
      title,
      rule,
      must: { outcome, status, failed: (status === 'failed' ? [rule, ...also] : also).toSorted(), ...details },
      ...(Array.isArray(request) ? { inputs: request } : request),
    });
  return {
    ok: withStatus('ok', outcomeIfHeld),
    unchecked: withStatus('unchecked', 'incomplete'),
    none: withStatus('none', outcomeIfHeld),
    fails: (name: string, title: string, request: Request, details?: Details) =>
      withStatus('failed', 'inconsistent')(name, title, request, undefined, details),
  };
}
