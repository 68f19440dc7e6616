import type { HastNode } from 'satteri';
import type { HastElement as Element, HastPlugin } from '../build/hast.ts';
import { laterAmendments } from './citation.ts';
import { MARK, readClauses, type Clause } from './clauses.ts';
import { parseFrontMatter } from './front-matter.ts';
import { nameOfFile, type Series } from './series.ts';
import { forceAsOf } from './status.ts';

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

const text = (value: string): Content => ({ type: 'text', value });

/** Links to the amendments that may have changed a clause since its force was judged. */
function amendedSince(later: Clause[]): Element {
  const links = later.flatMap(({ id, date = '' }, index) => [
    text(index === 0 ? 'Record amended since: ' : ', '),
    element('a', { href: `#${id}` }, [text(date)]),
  ]);
  return element('small', { className: ['amended-since'] }, links);
}

function clauseSection(heading: Element, { id, kind, title, force }: Clause, series: Series, later: Clause[]): Element {
  const words = heading.children.map((child, index) =>
    child.type === 'text' && index === heading.children.length - 1
      ? { type: child.type, value: child.value.replace(MARK, '') }
      : child,
  );
  const badge = element('span', { className: ['force'], dataForce: force }, [text(forceAsOf(force, series))]);
  // The style sheet supplies the button's words, which keeps them out of search results and llms.txt.
  const button = element('button', {
    type: 'button',
    className: ['copy-link'],
    dataClause: id,
    ariaLabel: `Copy link to the ${kind} ${title}`,
  });
  const pointer = later.length > 0 && force !== 'later' && force !== 'lapsed' ? [amendedSince(later)] : [];
  return element('section', { className: ['clause'], dataForce: force }, [
    element('h3', { id }, words),
    element('p', { className: ['clause-tools'], dataPagefindIgnore: '' }, [badge, button, ...pointer]),
  ]);
}

/** Wraps each clause of a record in a section that shows its force, and lists the clauses in the page's metadata. */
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
        const listed = { clauses: clauses.filter((clause) => clause !== undefined) };
        astro.frontmatter = { ...astro.frontmatter, ...listed };

        const children: Content[] = [];
        let section: Element | undefined;
        for (const node of root.children as Content[]) {
          if (isHeading(node) && depthOf(node) <= 3) {
            const clause = clauses[headings.indexOf(node)];
            section = clause && clauseSection(node, clause, name.series, laterAmendments(listed));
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
