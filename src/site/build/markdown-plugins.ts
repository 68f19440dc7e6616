import { existsSync } from 'node:fs';
import type { AstroConfig, AstroIntegration } from 'astro';
import { pageId } from '../decisions/files.ts';
import { addHastPlugin, type HastElement } from './hast.ts';

/** The address of the page whose file a link names, as a link does that is written to work on a forge. */
export function addressOfFileLink(target: string, from: URL, docsFolder: URL): string | undefined {
  const file = URL.parse(target, from);
  if (!file?.href.startsWith(docsFolder.href) || target.startsWith('#')) return undefined;
  if (!/\.mdx?$/.test(file.pathname) || !existsSync(file)) return undefined;
  const id = pageId(decodeURIComponent(file.pathname.slice(docsFolder.pathname.length)));
  return `${id === 'index' ? '/' : `/${id}/`}${file.hash}`;
}

/** Turns a link to a page's file into its address. Adds the base path to root-relative targets, as Astro does not. */
function resolveLinks(config: AstroConfig): void {
  const docsFolder = new URL('content/docs/', config.srcDir);
  const base = config.base.replace(/\/$/, '');
  addHastPlugin(config, ({ fileURL }) => ({
    name: 'links',
    element: {
      filter: ['a', 'img'],
      visit(element, context) {
        const attribute = element.tagName === 'a' ? 'href' : 'src';
        const written = String(element.properties[attribute]);
        const target = (fileURL && addressOfFileLink(written, fileURL, docsFolder)) ?? written;
        if (/^\/(?!\/)/.test(target)) context.setProperty(element, attribute, base + target);
      },
    },
  }));
}

/** Short enough for one line of a phone. */
const FLAG = /^--[a-z].{0,26}$/;

const childrenOf = ({ children }: HastElement) => children.filter((child) => child.type === 'element');

function fitNarrowScreens(config: AstroConfig): void {
  // On a phone each row of a wide table becomes a block, and each cell carries its column's heading.
  addHastPlugin(config, {
    name: 'wide-tables',
    element: {
      filter: ['table'],
      visit(table, context) {
        // A wide table scrolls, and a keyboard can scroll only what it can focus.
        context.setProperty(table, 'tabIndex', 0);
        const [headings = [], ...rows] = childrenOf(table).flatMap(childrenOf).map(childrenOf);
        if (headings.length < 3) return;
        const labels = headings.map((heading) => context.textContent(heading));
        context.setProperty(table, 'dataStacks', '');
        for (const cells of rows) {
          cells.forEach((cell, at) => at > 0 && labels[at] && context.setProperty(cell, 'dataLabel', labels[at]));
        }
      },
    },
  });
  // A browser would break a flag after its dashes.
  addHastPlugin(config, {
    name: 'whole-flags',
    element: {
      filter: ['code'],
      visit(code, context) {
        if (FLAG.test(context.textContent(code))) context.setProperty(code, 'className', ['flag']);
      },
    },
  });
}

export const markdownPlugins: AstroIntegration = {
  name: 'markdown-plugins',
  hooks: {
    'astro:config:setup'({ config }) {
      resolveLinks(config);
      fitNarrowScreens(config);
    },
  },
};
