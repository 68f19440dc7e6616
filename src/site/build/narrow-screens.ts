import type { AstroIntegration } from 'astro';
import { addHastPlugin, type HastElement } from './hast.ts';

/** Short enough for one line of a phone. */
const FLAG = /^--[a-z].{0,26}$/;

const childrenOf = ({ children }: HastElement) => children.filter((child) => child.type === 'element');

/** What Markdown needs where the screen is narrow. */
export function narrowScreens(): AstroIntegration {
  return {
    name: 'narrow-screens',
    hooks: {
      'astro:config:setup'({ config }) {
        // A wide table scrolls, and a keyboard can scroll only what it can focus.
        addHastPlugin(config, {
          name: 'focusable-tables',
          element: { filter: ['table'], visit: (table, context) => context.setProperty(table, 'tabIndex', 0) },
        });
        // On a phone each row of a wide table becomes a block, and each cell carries its column's heading.
        addHastPlugin(config, {
          name: 'labelled-cells',
          element: {
            filter: ['table'],
            visit(table, context) {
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
      },
    },
  };
}
