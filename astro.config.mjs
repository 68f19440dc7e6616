import preact from '@astrojs/preact';
import starlight from '@astrojs/starlight';
import { defineConfig } from 'astro/config';
import { baseLinks } from './src/site/build/base-links.ts';
import { finishSite } from './src/site/build/finish.ts';
import { focusableTables } from './src/site/build/focusable-tables.ts';
import { siteLocation } from './src/site/build/location.ts';
import { searchInPage } from './src/site/build/search.ts';
import { decisions } from './src/site/decisions/plugin.ts';
import { sidebar } from './src/site/sidebar.ts';

export default defineConfig({
  ...siteLocation(process.env),
  integrations: [
    starlight({
      title: 'AgentOps Evidence',
      description: 'Read the AgentOps architecture, decisions and contracts, and verify a verdict in your browser.',
      customCss: ['./src/styles/site.css'],
      expressiveCode: { defaultProps: { wrap: true } },
      plugins: [decisions()],
      sidebar,
    }),
    preact(),
    baseLinks(),
    focusableTables(),
    searchInPage(),
    finishSite(),
  ],
  vite: { worker: { format: 'es' } },
});
