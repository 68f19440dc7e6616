import { isSatteriProcessor } from '@astrojs/markdown-satteri';
import type { AstroIntegration } from 'astro';

/** Adds the base path to root-relative links and images in Markdown and MDX, which Astro leaves as written. */
export function baseLinks(): AstroIntegration {
  return {
    name: 'base-links',
    hooks: {
      'astro:config:setup'({ config }) {
        const { processor } = config.markdown;
        if (!isSatteriProcessor(processor)) throw new Error('Base paths need the Sätteri Markdown processor.');
        const base = config.base.replace(/\/$/, '');
        processor.options.hastPlugins.push({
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
