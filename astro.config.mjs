import preact from '@astrojs/preact';
import starlight from '@astrojs/starlight';
import { defineConfig } from 'astro/config';
import { reference } from './scripts/reference/integration.ts';
import { finishSite } from './src/site/build/finish.ts';
import { siteLocation } from './src/site/build/location.ts';
import { markdownPlugins } from './src/site/build/markdown-plugins.ts';
import { searchBox } from './src/site/build/search.ts';
import { buildSettings } from './src/site/build/settings.ts';
import { decisions } from './src/site/decisions/plugin.ts';
import { navigation } from './src/site/navigation.ts';
import { sidebar } from './src/site/sidebar.ts';

export default defineConfig({
  ...siteLocation(process.env),
  integrations: [
    starlight({
      title: 'AgentOps Evidence',
      description: 'Read the AgentOps architecture, decisions and contracts, and verify a verdict in your browser.',
      customCss: ['./src/views/styles/tones.css', './src/styles/site.css'],
      expressiveCode: {
        defaultProps: { wrap: true, hangingIndent: 2 },
        styleOverrides: { codeFontSize: 'var(--sl-text-code-sm)' },
        // In a here-document, a line that starts with # is content.
        frames: { removeCommentsWhenCopyingTerminalFrames: false },
      },
      plugins: [buildSettings(), decisions(), navigation()],
      sidebar,
    }),
    preact(),
    reference(),
    markdownPlugins,
    searchBox(),
    finishSite(),
  ],
  vite: { worker: { format: 'es' } },
});
