import { fileURLToPath } from 'node:url';
import { recordFiles } from '../decisions/files.ts';
import { withExamples } from '../search/messages.ts';

const BOX = JSON.stringify(fileURLToPath(new URL('../search/box.ts', import.meta.url)));
const LAZY_IMPORT = /const \{ PagefindUI \} = await import\(['"]@pagefind\/default-ui['"]\);/;
const WHEN_IDLE = 'window.requestIdleCallback ||';

/**
 * A Vite plugin.
 * Starlight has no setting for how Pagefind's box treats queries, results and failures, so its script is given our box.
 * That is imported with the page, to be there when the connection fails. It does not wait for an idle moment, which a
 * busy browser may never report.
 */
export function searchBox(docsFolder: URL, entries: Parameters<typeof withExamples>[0]) {
  return {
    name: 'search-box',
    config: () => ({
      define: {
        RECORD_IDS: JSON.stringify([...recordFiles(docsFolder).keys()]),
        PRINTED_MESSAGES: JSON.stringify(withExamples(entries)),
      },
    }),
    transform(code: string, id: string) {
      if (!/starlight.*Search\.astro\?.*type=script/.test(id) || !code.includes('new PagefindUI')) return undefined;
      if (!LAZY_IMPORT.test(code) || !code.includes(WHEN_IDLE))
        throw new Error("Starlight's search script has changed. Update site/build/search.ts.");
      return {
        code: `import { PagefindUI } from ${BOX};\n${code.replace(LAZY_IMPORT, '').replace(WHEN_IDLE, '')}`,
        map: null,
      };
    },
  };
}
