import type { AstroIntegration } from 'astro';
import { addHastPlugin } from './hast.ts';

/** Short enough for one line of a phone. */
const FLAG = /^--[a-z].{0,26}$/;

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
