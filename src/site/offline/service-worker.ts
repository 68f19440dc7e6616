import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateSW } from 'workbox-build';
import { urlOf, VERIFIER, type BuiltSite, type BuiltPage } from '../build/built-site.ts';
import { assetsOf } from './assets.ts';
import { networkFirst } from './network-first.ts';

/** A service worker controls only the pages of its own folder, so this one never serves a reading page. */
const SERVICE_WORKER = `${VERIFIER}service-worker.js`;

/** The address without its slash is outside that folder. A worker of its own adds the slash, as a host would. */
const BARE_ADDRESS = VERIFIER.slice(0, -1);
const SLASH_WORKER = '/add-slash.js';
const ADD_SLASH = `addEventListener('fetch', (event) => {
  const { origin, pathname, search } = new URL(event.request.url);
  if (origin + pathname === registration.scope) event.respondWith(Response.redirect(pathname + '/' + search));
});
`;

const isUnhashed = (address: string) => /^\/(verify\/|favicon\.svg|examples\/[^/]+\.json)$/.test(address);

export function addRegistration(site: BuiltSite, { file, document }: BuiltPage): void {
  const path = (address: string) => JSON.stringify(urlOf(site, address).pathname);
  const script = document.createElement('script');
  script.textContent = [
    `navigator.serviceWorker?.register(${path(SERVICE_WORKER)})`,
    `then(() => navigator.serviceWorker.register(${path(SLASH_WORKER)}, { scope: ${path(BARE_ADDRESS)} }))`,
    'catch(console.warn);',
  ].join('.');
  document.head.append(script);
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace('</head>', (end) => script.outerHTML + end),
  );
}

export async function writeServiceWorker(site: BuiltSite): Promise<void> {
  const assets = assetsOf(site, VERIFIER).map((address) => ({ url: urlOf(site, address).pathname, revision: null }));
  // Workbox answers from its store whatever it finds there by URL. The query leaves these files to `networkFirst`.
  const unhashed = [...site.files]
    .filter(([address]) => isUnhashed(address))
    .map(([address, file]) => ({
      url: `${urlOf(site, address).pathname}?offline`,
      revision: createHash('sha256').update(readFileSync(file)).digest('hex'),
    }));
  writeFileSync(join(site.folder, SLASH_WORKER), ADD_SLASH);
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
