import type { AstroIntegration } from 'astro';

/** Pagefind makes its field at run time, and gives it only a title. */
const NAME_THE_FIELD = `addEventListener('focusin', ({ target }) => {
  if (target.matches?.('#starlight__search input')) target.setAttribute('aria-label', target.title);
});`;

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
    hooks: {
      'astro:config:setup'({ updateConfig, injectScript }) {
        updateConfig({ vite: { plugins: [plugin] } });
        injectScript('page', NAME_THE_FIELD);
      },
    },
  };
}
