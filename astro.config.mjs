import { satteri } from '@astrojs/markdown-satteri';
import preact from '@astrojs/preact';
import starlight from '@astrojs/starlight';
import { defineConfig } from 'astro/config';
import { errorEntries } from './scripts/error-entries.mjs';
import { reference } from './scripts/reference/integration.ts';
import { finishSite } from './src/site/build/finish.ts';
import { siteLocation } from './src/site/build/location.ts';
import { keepFlagsWhole, resolveLinks, stackWideTables } from './src/site/build/markdown-plugins.ts';
import { searchBox } from './src/site/build/search.ts';
import { buildSettings } from './src/site/build/settings.ts';
import { clauseSections } from './src/site/decisions/clause-sections.ts';
import { sidebar } from './src/site/sidebar.ts';

const { site, base } = siteLocation(process.env);
const docsFolder = new URL('src/content/docs/', import.meta.url);

export default defineConfig({
  site,
  base,
  markdown: {
    // These run before Starlight's own, so a clause has its id before Starlight would derive one from its words.
    processor: satteri({
      hastPlugins: [clauseSections(docsFolder), resolveLinks(docsFolder, base), stackWideTables, keepFlagsWhole],
    }),
  },
  integrations: [
    starlight({
      title: 'AgentOps Evidence',
      description: 'Read the AgentOps architecture, decisions and contracts, and verify a verdict in your browser.',
      customCss: ['./src/views/styles/tones.css', './src/styles/site.css', './src/components/decisions/records.css'],
      components: {
        MarkdownContent: './src/components/site/MarkdownContent.astro',
        PageTitle: './src/components/site/PageTitle.astro',
      },
      // This metadata is only to be shown. Otherwise "facts" would find a record with "factory" in its title first.
      pagefind: { ranking: { metaWeights: { heading: 0 } } },
      routeMiddleware: './src/site/route-middleware.ts',
      expressiveCode: {
        defaultProps: { wrap: true, hangingIndent: 2 },
        styleOverrides: { codeFontSize: 'var(--sl-text-code-sm)' },
        // In a here-document, a line that starts with # is content.
        frames: { removeCommentsWhenCopyingTerminalFrames: false },
      },
      plugins: [buildSettings()],
      sidebar,
    }),
    preact(),
    reference(),
    finishSite(),
  ],
  vite: { plugins: [searchBox(docsFolder, errorEntries())], worker: { format: 'es' } },
});
