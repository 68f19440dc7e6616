import { RULE_IDS, RULES } from '../../lib/rules/table.ts';

/** Throws unless each rule appears once on the page that the verifier's findings link to. */
export function requireEveryRule(pages: readonly { id: string; body?: string }[]) {
  const problems = RULE_IDS.flatMap((rule) => {
    const page = `contracts/${RULES[rule].page}`;
    const around = pages.find(({ id }) => id === page)?.body?.split(`\n<Rule id="${rule}"`);
    return around?.length === 2 ? [] : `src/content/docs/${page}.mdx must have <Rule id="${rule}" /> exactly once.`;
  });
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
