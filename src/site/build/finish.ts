import type { AstroIntegration } from 'astro';
import { fileURLToPath } from 'node:url';
import { addRegistration, writeServiceWorker } from '../offline/service-worker.ts';
import { addAddresses, checkAddresses, unlistedAddresses } from './addresses.ts';
import { readSite, VERIFIER } from './built-site.ts';
import { checkLinks } from './links.ts';
import { writeLlmsFiles } from './llms.ts';
import { addPolicy } from './policy.ts';

/** What is done to the built files, and checked in them. List it after Starlight, which writes the search index. */
export function finishSite(): AstroIntegration {
  let root: URL;
  let list: URL;
  return {
    name: 'finish-site',
    hooks: {
      'astro:config:done'({ config }) {
        root = new URL(config.base, config.site);
        list = new URL('published-addresses.txt', config.root);
      },
      async 'astro:build:done'({ dir, logger }) {
        const site = readSite(fileURLToPath(dir), root);
        writeLlmsFiles(site);
        checkLinks(site);
        checkAddresses(site, list);

        // The policy hashes the registration script, and the service worker hashes the page with its policy.
        const verifier = site.pages.get(VERIFIER);
        if (verifier) addRegistration(site, verifier);
        site.pages.forEach(addPolicy);
        if (verifier) await writeServiceWorker(site);

        const unlisted = unlistedAddresses(site, list);
        if (process.env.ADD_ADDRESSES) {
          addAddresses(list, unlisted);
          logger.info(`Addresses added to published-addresses.txt: ${unlisted.length}`);
        } else if (unlisted.length) {
          logger.warn(`Addresses not in published-addresses.txt: ${unlisted.length}. Run \`npm run addresses\`.`);
        }
      },
    },
  };
}
