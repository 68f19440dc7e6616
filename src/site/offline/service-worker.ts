import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateSW } from 'workbox-build';
import { LIMITS_PAGE } from '../../lib/report/summary-line.ts';
import { landingPage, urlOf, VERIFIER, type BuiltSite, type BuiltPage } from '../build/built-site.ts';
import { assetsOf } from './assets.ts';
import { networkFirst } from './network-first.ts';

/** A service worker controls only the pages of its own folder, so this one never serves a reading page. */
const SERVICE_WORKER = `${VERIFIER}service-worker.js`;

/**
 * A second worker serves the places outside that folder: the verifier's address without its slash, which it adds as a
 * host would, and the pages that a result links to, from the verifier's store.
 */
const OUTER_WORKER = '/add-slash.js';
const LINKED = ['/contracts/', '/adr/', '/decisions/', '/errors/', LIMITS_PAGE];
const OUTER_CODE = `addEventListener('fetch', (event) => {
  const { pathname, search } = new URL(event.request.url);
  event.respondWith(pathname.endsWith('/verify') ? Response.redirect(pathname + '/' + search) : (${String(networkFirst)})(event));
});
`;

const isUnhashed = (address: string) => /^\/(verify\/|favicon\.svg|examples\/[^/]+\.json)$/.test(address);

export function addRegistration(site: BuiltSite, { file, document }: BuiltPage): void {
  const path = (address: string) => JSON.stringify(urlOf(site, address).pathname);
  const script = document.createElement('script');
  script.textContent = [
    `navigator.serviceWorker?.register(${path(SERVICE_WORKER)})`,
    ...['/verify', ...LINKED].map(
      (scope) => `then(() => navigator.serviceWorker.register(${path(OUTER_WORKER)}, { scope: ${path(scope)} }))`,
    ),
    'catch(console.warn);',
  ].join('.');
  document.head.append(script);
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace('</head>', (end) => script.outerHTML + end),
  );
}

export async function writeServiceWorker(site: BuiltSite): Promise<void> {
  const linked = [...site.pages.keys()].filter(
    (address) => LINKED.some((folder) => address.startsWith(folder)) && landingPage(site, address)?.address === address,
  );
  const assets = assetsOf(site, VERIFIER, ...linked).map((address) => ({
    url: urlOf(site, address).pathname,
    revision: null,
  }));
  // Workbox answers from its store whatever it finds there by URL. The query leaves these files to `networkFirst`.
  const unhashed = [...site.files]
    .filter(([address]) => isUnhashed(address) || linked.includes(address))
    .map(([address, file]) => ({
      url: `${urlOf(site, address).pathname}?offline`,
      revision: createHash('sha256').update(readFileSync(file)).digest('hex'),
    }));
  writeFileSync(join(site.folder, OUTER_WORKER), OUTER_CODE);
  await generateSW({
    swDest: join(site.folder, SERVICE_WORKER),
    // Without a folder to search, Workbox ignores the entries that it is given.
    globDirectory: site.folder,
    globPatterns: [],
    additionalManifestEntries: [...assets, ...unhashed],
    runtimeCaching: [{ urlPattern: ({ sameOrigin }) => sameOrigin, handler: networkFirst }],
    clientsClaim: true,
    // An open tab may still need a chunk of its own release, which taking over would delete.
    skipWaiting: false,
    inlineWorkboxRuntime: true,
    babelPresetEnvTargets: ['safari >= 16'],
    mode: 'production',
    sourcemap: false,
  });
}
