import preact from '@astrojs/preact';
import starlight from '@astrojs/starlight';
import { defineConfig } from 'astro/config';
import { decisions } from './src/site/decisions/plugin.ts';
import { sidebar } from './src/site/sidebar.ts';

export default defineConfig({
  site: process.env.SITE_URL ?? 'http://localhost:4321',
  base: process.env.BASE_PATH ?? '/',
  integrations: [
    starlight({
      title: 'AgentOps Evidence',
      description: 'Read the AgentOps architecture, decisions and contracts, and verify a verdict in your browser.',
      customCss: ['./src/styles/site.css'],
      plugins: [decisions()],
      sidebar,
    }),
    preact(),
  ],
  vite: { worker: { format: 'es' } },
});
