import { RULE_IDS } from '../../lib/rules/table.ts';
import type { Suite, Vector } from './format.ts';
import { assertPublishable, SUITE_RULES } from './guard.ts';

const vectors = Object.values(import.meta.glob<Vector[]>('./vectors/*.ts', { eager: true, import: 'default' }))
  .flat()
  .sort((a, b) => RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule));

assertPublishable(vectors);

export const SUITE: Suite = { format: 'ao-evidence-conformance', version: 1, rules: SUITE_RULES, vectors };
