import type { AstroIntegration } from 'astro';

/**
 * Pagefind would load a worker by URL, which a policy in a meta tag does not govern. Its `noWorker` option keeps search
 * in the page. Starlight's schema drops that option, so it is added to the module that carries the others.
 */
export function searchInPage(): AstroIntegration {
  const plugin = {
    name: 'search-in-page',
    transform: (code: string, id: string) =>
      id.endsWith('virtual:starlight/pagefind-config') ? `${code}\npagefindUserConfig.noWorker = true;` : undefined,
  };
  return {
    name: plugin.name,
    hooks: { 'astro:config:setup': ({ updateConfig }) => void updateConfig({ vite: { plugins: [plugin] } }) },
  };
}
