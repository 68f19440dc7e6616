import { CHAIN_RULES, SUBJECT_RULES } from './chain-rules.ts';
import { FILE_RULES } from './file-rules.ts';
import { POLICY_RULES } from './policy-rules.ts';
import type { Rule } from './rule.ts';

export type { Category, DifferenceKind, Rule } from './rule.ts';

const TABLE = { ...FILE_RULES, ...CHAIN_RULES, ...SUBJECT_RULES, ...POLICY_RULES };

export type RuleId = keyof typeof TABLE;
/** Every rule by its id, with its wording and its hint. */
export const RULES: Record<RuleId, Rule> = TABLE;
export const RULE_IDS = Object.keys(TABLE) as RuleId[];

/** Where the site documents a rule, from the site's root. */
export function ruleAddress(id: RuleId): string {
  return `/contracts/${RULES[id].page}/#${id}`;
}
