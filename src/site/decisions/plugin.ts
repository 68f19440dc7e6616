import { isSatteriProcessor } from '@astrojs/markdown-satteri';
import type { StarlightPlugin } from '@astrojs/starlight/types';
import type { AstroIntegration } from 'astro';
import { clauseSections } from './clause-sections.ts';

const routes: AstroIntegration = {
  name: 'decision-routes',
  hooks: {
    'astro:config:setup'({ injectRoute }) {
      injectRoute({ pattern: '[series]/index.json', entrypoint: './src/site/decisions/routes/index-json.ts' });
      injectRoute({ pattern: '[series]/[alias]/index.html', entrypoint: './src/site/decisions/routes/alias.ts' });
    },
  },
};

/** Everything a decision record has beyond an ordinary page. `loader.ts` reads and checks the records. */
export function decisions(): StarlightPlugin {
  return {
    name: 'decisions',
    hooks: {
      'config:setup'({ astroConfig, config, updateConfig, addIntegration, addRouteMiddleware }) {
        const { processor } = astroConfig.markdown;
        if (!isSatteriProcessor(processor)) throw new Error('Decision records need the Sätteri Markdown processor.');
        // Added here, it runs before Starlight derives heading ids from their words.
        processor.options.hastPlugins.push(clauseSections(new URL('content/docs/', astroConfig.srcDir)));

        addIntegration(routes);
        addRouteMiddleware({ entrypoint: './src/site/decisions/middleware.ts' });
        updateConfig({
          components: { ...config.components, MarkdownContent: './src/components/decisions/MarkdownContent.astro' },
          customCss: [...(config.customCss ?? []), './src/components/decisions/records.css'],
        });
      },
    },
  };
}
