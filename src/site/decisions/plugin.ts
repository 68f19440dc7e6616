import type { StarlightPlugin } from '@astrojs/starlight/types';
import { addHastPlugin } from '../build/hast.ts';
import { clauseSections } from './clause-sections.ts';

/** Everything a decision record has beyond an ordinary page. `loader.ts` reads and checks the records. */
export function decisions(): StarlightPlugin {
  return {
    name: 'decisions',
    hooks: {
      'config:setup'({ astroConfig, config, updateConfig, addRouteMiddleware }) {
        // Added here, it runs before Starlight derives heading ids from their words.
        addHastPlugin(astroConfig, clauseSections(new URL('content/docs/', astroConfig.srcDir)));

        addRouteMiddleware({ entrypoint: './src/site/decisions/middleware.ts' });
        updateConfig({
          components: { ...config.components, MarkdownContent: './src/components/decisions/MarkdownContent.astro' },
          customCss: [...(config.customCss ?? []), './src/components/decisions/records.css'],
        });
      },
    },
  };
}
