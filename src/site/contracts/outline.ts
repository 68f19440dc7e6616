// Rules, causes and fields get their headings from components, so only a page's source says which it has.
import { CAUSES } from '../../lib/rules/causes.ts';
import { RULE_IDS, RULES } from '../../lib/rules/table.ts';
import { fieldAnchor, fieldsOf, type FieldTable } from './fields.ts';

interface GeneratedHeading {
  slug: string;
  text: string;
}

export const causeAnchor = (cause: string) => `cause.${cause}`;

/** The headings that the components in some MDX make. Nested fields are left out. */
export function generatedHeadings(source: string): GeneratedHeading[] {
  return [...source.matchAll(/^<(Rule|Fields|Causes)\b(?: \w+="([^"]+)")?/gm)].flatMap(([, component, name = '']) => {
    if (component === 'Rule') return [{ slug: name, text: name }];
    if (component === 'Causes') return Object.keys(CAUSES).map((id) => ({ slug: causeAnchor(id), text: id }));
    return fieldsOf(name as FieldTable)
      .filter((field) => !field.name.includes('.'))
      .map((field) => ({ slug: fieldAnchor(field), text: field.name }));
  });
}

/** Throws unless each rule appears once on the page that the verifier's findings link to. */
export function requireEveryRule(pages: readonly { id: string; body?: string }[]) {
  const headings = new Map(pages.map(({ id, body = '' }) => [id, generatedHeadings(body)]));
  const problems = RULE_IDS.flatMap((id) => {
    const page = `contracts/${RULES[id].page}`;
    const times = headings.get(page)?.filter(({ slug }) => slug === id).length;
    return times === 1 ? [] : [`src/content/docs/${page}.mdx must have <Rule id="${id}" /> exactly once.`];
  });
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
