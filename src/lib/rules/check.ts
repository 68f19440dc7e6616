import { CAUSES, type Cause } from './causes.ts';
import { PROBLEMS_PER_RULE } from '../limits.ts';
import { RULES, type Category, type RuleId } from './table.ts';
import { count } from '../wording.ts';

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
  /** What to do next. In a `Verification`, every check that is not `ok` has one. Backticks mark code. */
  hint?: string;
  /** The digest of the verdict whose chain the check belongs to. */
  verdict?: string;
}

export interface Check extends CheckDetail {
  rule: RuleId;
  status: Status;
  message: string;
}

const checkWith =
  (status: Status) =>
  (rule: RuleId, message: string, detail?: CheckDetail): Check => ({ rule, status, message, ...detail });

export const ok = checkWith('ok');
export const failed = checkWith('failed');
export const unchecked = checkWith('unchecked');

/** The check with the cause, if one was proven, and with the proof after its message. */
export const withCause = (check: Check, cause: Cause | undefined): Check =>
  cause ? { ...check, message: `${check.message} ${CAUSES[cause].proof}`, cause } : check;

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

/** Those that failed, or could not be tried. */
export const problemsAmong = (checks: readonly Check[]) => checks.filter((check) => !isOk(check));

/** The worst status among the checks. */
export function worstStatus(checks: readonly Check[]): Status {
  return checks.some(isFailed) ? 'failed' : checks.every(isOk) ? 'ok' : 'unchecked';
}

export const isIn = (check: Check, ...categories: Category[]) => categories.includes(RULES[check.rule].category);

/** The advice that is particular to this finding. Producers show only this, since a rule's own hint assumes a verdict. */
export const ownHint = ({ hint, cause }: Check) => hint ?? (cause && CAUSES[cause].fix);

/** For a problem that is found before there is a verdict, of which its hint would speak. */
export const withoutHint = (check: Check): Check => ({ ...check, hint: undefined });

/** The check as a reader is shown it: with its own advice, or else its rule's. */
export function withHint(check: Check): Check {
  return isOk(check) ? check : { ...check, hint: ownHint(check) ?? RULES[check.rule].hint };
}
