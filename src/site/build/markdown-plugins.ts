import { existsSync } from 'node:fs';
import type { SatteriResolvedOptions } from '@astrojs/markdown-satteri';
import type { HastNode } from 'satteri';
import { pageId } from '../decisions/files.ts';

export type HastElement = Extract<HastNode, { type: 'element' }>;
export type HastPlugin = SatteriResolvedOptions['hastPlugins'][number];

/** The address of the page whose file a link names, as a link does that is written to work on a forge. */
export function addressOfFileLink(target: string, from: URL, docsFolder: URL): string | undefined {
  const file = URL.parse(target, from);
  if (!file?.href.startsWith(docsFolder.href) || target.startsWith('#')) return undefined;
  if (!/\.mdx?$/.test(file.pathname) || !existsSync(file)) return undefined;
  const id = pageId(decodeURIComponent(file.pathname.slice(docsFolder.pathname.length)));
  return `${id === 'index' ? '/' : `/${id}/`}${file.hash}`;
}

/**
 * Turns a link to a page's file into its address, and adds the base path to root-relative targets, as Astro does not.
 * `base` ends in a slash.
 */
export const resolveLinks =
  (docsFolder: URL, base: string): HastPlugin =>
  ({ fileURL }) => ({
    name: 'links',
    element: {
      filter: ['a', 'img'],
      visit(element, context) {
        const attribute = element.tagName === 'a' ? 'href' : 'src';
        const written = String(element.properties[attribute]);
        const target = (fileURL && addressOfFileLink(written, fileURL, docsFolder)) ?? written;
        if (/^\/(?!\/)/.test(target)) context.setProperty(element, attribute, base + target.slice(1));
      },
    },
  });

/** Short enough for one line of a phone. */
const FLAG = /^--[a-z].{0,26}$/;

const childrenOf = ({ children }: HastElement) => children.filter((child) => child.type === 'element');

/** On a phone each row of a wide table becomes a block, and each cell carries its column's heading. */
export const stackWideTables: HastPlugin = {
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
};

/** A browser would break a flag after its dashes. */
export const keepFlagsWhole: HastPlugin = {
  name: 'whole-flags',
  element: {
    filter: ['code'],
    visit(code, context) {
      if (FLAG.test(context.textContent(code))) context.setProperty(code, 'className', ['flag']);
    },
  },
};
