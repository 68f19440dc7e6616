import { RULE_IDS, RULES } from '../../lib/rules/table.ts';
import type { Suite, Vector } from './format.ts';

/** A vector is a set of files, and the gate's rules need a repository. */
const SUITE_RULES = RULE_IDS.filter((rule) => RULES[rule].category !== 'gate');

const vectors = Object.values(import.meta.glob<Vector[]>('./vectors/*.ts', { eager: true, import: 'default' }))
  .flat()
  .sort((a, b) => RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule));

export const SUITE: Suite = { format: 'ao-evidence-conformance', version: 1, rules: SUITE_RULES, vectors };
