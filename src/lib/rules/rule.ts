export type Category =
  /** An input could be used at all. */
  | 'input'
  /** One file is well formed and has its own digest. */
  | 'format'
  /** A PASS was judged by someone other than its author. */
  | 'independence'
  /** A PASS is supported by what it records. */
  | 'pass'
  /** A part of the evidence is there, and is the one that was named. */
  | 'part'
  /** Two parts say the same. */
  | 'agreement'
  /** The files are those that were judged. */
  | 'subject'
  | 'signature'
  /** The verdict is enough for this pull request. Only `gate pr` checks these, since they need Git. */
  | 'gate';

export type DifferenceKind = 'changed' | 'missing' | 'extra' | 'mode';

export interface Rule {
  /** The contract's page, by the last segment of its address. */
  page: string;
  category: Category;
  /** What the user is asked to add while the rule is `unchecked`. */
  part?: string;
  /** How a path that fails the rule differs from the manifest. */
  difference?: DifferenceKind;
  /** A few words for a list. */
  title: string;
  /** When the rule holds. Backticks mark code. */
  holds: string;
  /** What to do when it does not. Backticks mark code. */
  hint: string;
  /** Set on the rules that cannot fail: where they do not hold, the check is `unchecked`. */
  neverFails?: true;
}

/** Gives each of the rules the same page and category. */
export function ruleGroup<Id extends string>(
  page: string,
  category: Category,
  rules: Record<Id, Omit<Rule, 'page' | 'category'>>,
) {
  const entries = Object.entries<object>(rules).map(([id, rule]) => [id, { page, category, ...rule }]);
  return Object.fromEntries(entries) as Record<Id, Rule>;
}
