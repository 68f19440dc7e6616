import type { HastNode } from 'satteri';
import type { HastElement as Element, HastPlugin } from '../build/markdown-plugins.ts';
import { MARK, readClauses, type Clause } from './clauses.ts';
import { parseFrontMatter } from './front-matter.ts';
import { nameOfFile } from './series.ts';

type Content = Element['children'][number];

function element(tagName: string, properties: Element['properties'], children: Content[] = []): Element {
  return { type: 'element', tagName, properties, children };
}

function isHeading(node: HastNode): node is Element {
  return node.type === 'element' && /^h[1-6]$/.test(node.tagName);
}

function depthOf(heading: Element): number {
  return Number(heading.tagName.slice(1));
}

function clauseSection(heading: Element, { id }: Clause): Element {
  const words = heading.children.map((child, index) =>
    child.type === 'text' && index === heading.children.length - 1
      ? { type: child.type, value: child.value.replace(MARK, '') }
      : child,
  );
  return element('section', { className: ['clause'] }, [
    element('h3', { id }, words),
    element('div', { dataClauseTools: id }),
  ]);
}

/** Wraps each clause of a record in a section, and lists the clauses in the page's metadata. */
export function clauseSections(docsFolder: URL): HastPlugin {
  return ({ fileURL }) => {
    if (!fileURL?.href.startsWith(docsFolder.href)) return;
    const file = decodeURIComponent(fileURL.href.slice(docsFolder.href.length));
    const name = nameOfFile(file);
    if (!name) return;

    return {
      name: 'decision-clauses',
      before(root, context) {
        const astro = context.data.astro as { frontmatter: Record<string, unknown> };
        const { force } = parseFrontMatter(file, name.series, astro.frontmatter);
        const headings = root.children.filter(isHeading);
        const texts = headings.map((node) => ({ depth: depthOf(node), text: context.textContent(node) }));
        const clauses = readClauses(file, name.series, force, texts);
        astro.frontmatter = { ...astro.frontmatter, clauses: clauses.filter((clause) => clause !== undefined) };

        const children: Content[] = [];
        let section: Element | undefined;
        for (const node of root.children as Content[]) {
          if (isHeading(node) && depthOf(node) <= 3) {
            const clause = clauses[headings.indexOf(node)];
            section = clause && clauseSection(node, clause);
            children.push(section ?? node);
          } else {
            (section?.children ?? children).push(node);
          }
        }
        context.replaceNode(root, { type: 'root', children });
      },
    };
  };
}
