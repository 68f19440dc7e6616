import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { generateSW } from 'workbox-build';
import { urlOf, VERIFIER, type BuiltSite, type Page } from '../build/built-site.ts';
import { networkFirst } from './network-first.ts';

/** A service worker controls only the pages of its own folder, so this one never serves a reading page. */
const SERVICE_WORKER = `${VERIFIER}service-worker.js`;

const isAsset = (address: string) => address.startsWith('/_astro/');
const isUnhashed = (address: string) => /^\/(verify\/|favicon\.svg|examples\/[^/]+\.json)$/.test(address);

export function addRegistration(site: BuiltSite, { file, document }: Page): void {
  const path = JSON.stringify(urlOf(site, SERVICE_WORKER).pathname);
  const script = document.createElement('script');
  script.textContent = `navigator.serviceWorker?.register(${path}).catch(console.warn);`;
  document.head.append(script);
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace('</head>', (end) => script.outerHTML + end),
  );
}

/** The assets that the verifier's page names, and that those name in turn. A hash makes each name unmistakable. */
export function verifierAssets({ files }: BuiltSite): string[] {
  const assets = [...files.keys()].filter(isAsset);
  const reached = new Set([VERIFIER]);
  for (const address of reached) {
    const text = readFileSync(files.get(address) ?? '', 'utf8');
    for (const asset of assets) if (text.includes(basename(asset))) reached.add(asset);
  }
  return [...reached].filter(isAsset);
}

export async function writeServiceWorker(site: BuiltSite): Promise<void> {
  const assets = verifierAssets(site).map((address) => ({ url: urlOf(site, address).pathname, revision: null }));
  // Workbox answers from its store whatever it finds there by URL. The query leaves these files to `networkFirst`.
  const unhashed = [...site.files]
    .filter(([address]) => isUnhashed(address))
    .map(([address, file]) => ({
      url: `${urlOf(site, address).pathname}?offline`,
      revision: createHash('sha256').update(readFileSync(file)).digest('hex'),
    }));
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
