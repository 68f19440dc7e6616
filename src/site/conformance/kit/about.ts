import type { Scenario } from '../../../lib/inputs/scenario.ts';
import type { Outcome } from '../../../lib/report/verification.ts';
import type { RuleId } from '../../../lib/rules/table.ts';
import type { Expectation, Vector } from '../format.ts';

/** The inputs alone, or with the user's choices. */
type Request = Scenario['inputs'] | Omit<Scenario, 'title'>;

/** What a vector expects, beyond the status of its rule. */
interface Details extends Partial<Omit<Expectation, 'status' | 'failed'>> {
  /** Other rules that fail. */
  also?: RuleId[];
}

export const RECORDS_PASS: Details = { verdicts: ['PASS'] };
export const RECORDS_FAIL: Details = { verdicts: ['FAIL'] };
export const NONE_INTACT: Details = { verdicts: [] };
export const INCOMPLETE: Details = { outcome: 'incomplete' };

/**
 * Makes vectors for one rule. The rule and `name` form the id, which is public: do not change a name.
 * `outcomeIfHeld` is what an `ok` or `none` vector expects, unless it gives its own outcome.
 */
export function about(rule: RuleId, outcomeIfHeld: Outcome = 'consistent') {
  const withStatus =
    (status: Expectation['status'], outcome: Outcome) =>
    (name: string, title: string, request: Request, { also = [], ...details }: Details = {}): Vector => ({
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
    fails: withStatus('failed', 'inconsistent'),
  };
}

// The rules of the subject, which the vectors of several files are about.
export const content = about('subject.content');
export const missing = about('subject.missing');
export const extra = about('subject.extra');
export const kind = about('subject.kind');
export const executable = about('subject.executable');
