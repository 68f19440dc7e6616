import { RULE_IDS, RULES, type RuleId } from '../../lib/rules/table.ts';
import type { Expectation, Suite, Vector } from './format.ts';

/** A vector is a set of files, and the gate's rules need a repository. */
const SUITE_RULES = RULE_IDS.filter((rule) => RULES[rule].category !== 'gate');

/** An `input.*` rule reports nothing while it holds, and a rule that never fails is `unchecked` where it does not. */
const statusesToShow = (rule: RuleId): Expectation['status'][] => [
  RULES[rule].category === 'input' ? 'none' : 'ok',
  RULES[rule].neverFails ? 'unchecked' : 'failed',
];

/** Throws, and so fails the site's build, unless ids are unique and each rule has a passing and a failing vector. */
export function assertPublishable(vectors: readonly Vector[]) {
  const gaps = SUITE_RULES.flatMap((rule) =>
    statusesToShow(rule)
      .filter((status) => !vectors.some((vector) => vector.rule === rule && vector.must.status === status))
      .map((status) => `The rule ${rule} has no vector with the status "${status}".`),
  );
  const ids = vectors.map(({ id }) => id);
  const badIds = ids.flatMap((id, index) => {
    if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(id)) return `The id ${id} is not lowercase words joined by hyphens.`;
    return ids.indexOf(id) < index ? `Two vectors have the id ${id}.` : [];
  });
  const problems = [...gaps, ...badIds];
  if (problems.length > 0) throw new Error([...problems, 'Vectors are in src/site/conformance/vectors/.'].join('\n'));
}

const vectors = Object.values(import.meta.glob<Vector[]>('./vectors/*.ts', { eager: true, import: 'default' }))
  .flat()
  .sort((a, b) => RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule));

assertPublishable(vectors);

export const SUITE: Suite = { format: 'ao-evidence-conformance', version: 1, rules: SUITE_RULES, vectors };
