import type { AstroIntegration } from 'astro';
import { addHastPlugin } from './hast.ts';

/** Adds the base path to root-relative links and images in Markdown and MDX, which Astro leaves as written. */
export function baseLinks(): AstroIntegration {
  return {
    name: 'base-links',
    hooks: {
      'astro:config:setup'({ config }) {
        const base = config.base.replace(/\/$/, '');
        addHastPlugin(config, {
          name: 'base-links',
          element: {
            filter: ['a', 'img'],
            visit(element, context) {
              const attribute = element.tagName === 'a' ? 'href' : 'src';
              const target = element.properties[attribute];
              if (typeof target === 'string' && /^\/(?!\/)/.test(target)) {
                context.setProperty(element, attribute, base + target);
              }
            },
          },
        });
      },
    },
  };
}
