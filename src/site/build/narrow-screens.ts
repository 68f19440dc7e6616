import type { AstroIntegration } from 'astro';
import { addHastPlugin } from './hast.ts';

/** On a phone a wide Markdown table scrolls, and a keyboard can scroll only what it can focus. */
export function focusableTables(): AstroIntegration {
  return {
    name: 'focusable-tables',
    hooks: {
      'astro:config:setup'({ config }) {
        addHastPlugin(config, {
          name: 'focusable-tables',
          element: { filter: ['table'], visit: (table, context) => context.setProperty(table, 'tabIndex', 0) },
        });
      },
    },
  };
}
