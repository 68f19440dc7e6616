import { CAUSES, type Cause } from './causes.ts';
import { PROBLEMS_PER_RULE } from './limits.ts';
import { RULES, type RuleId } from './rules.ts';
import { count } from './wording.ts';

export type Status = 'ok' | 'failed' | 'unchecked';

export interface CheckDetail {
  /** The supplied file that the check is about; inside a tree, `tree/path`. */
  file?: string;
  /** A path in the subject. */
  path?: string;
  /** A JSON pointer into `file`. */
  pointer?: string;
  line?: number;
  column?: number;
  expected?: string;
  found?: string;
  cause?: Cause;
  /** What to do next. On every check that is not `ok`. Backticks mark code. */
  hint?: string;
  /** The digest of the verdict whose chain the check belongs to. */
  verdict?: string;
}

export interface Check extends CheckDetail {
  rule: RuleId;
  status: Status;
  message: string;
}

export function ok(rule: RuleId, message: string, detail?: CheckDetail): Check {
  return { rule, status: 'ok', message, ...detail };
}

export function failed(rule: RuleId, message: string, detail?: CheckDetail): Check {
  const hint = detail?.hint ?? (detail?.cause ? CAUSES[detail.cause].fix : RULES[rule].hint);
  return { rule, status: 'failed', message, ...detail, hint };
}

export function unchecked(rule: RuleId, message: string, detail?: CheckDetail): Check {
  return { rule, status: 'unchecked', message, ...detail, hint: detail?.hint ?? RULES[rule].hint };
}

/** The problems found under one rule or, where there are none, the check that says it holds. */
export function problemsOrOk(rule: RuleId, problems: Check[], holds: string): Check[] {
  if (problems.length === 0) return [ok(rule, holds)];
  const unlisted = problems.length - PROBLEMS_PER_RULE;
  if (unlisted <= 0) return problems;
  return [
    ...problems.slice(0, PROBLEMS_PER_RULE),
    failed(rule, `And ${count(unlisted, 'more problem')} of this kind.`),
  ];
}

export const isFailed = (check: Check) => check.status === 'failed';
export const isOk = (check: Check) => check.status === 'ok';

/** The worst status among the checks. */
export function worstStatus(checks: readonly Check[]): Status {
  return checks.some(isFailed) ? 'failed' : checks.every(isOk) ? 'ok' : 'unchecked';
}
