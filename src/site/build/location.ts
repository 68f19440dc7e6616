/** Where the site is served, as Astro's `site` and `base`. GitHub Pages gives an empty base path for a site at `/`. */
export function siteLocation({ SITE_URL, BASE_PATH = '' }: NodeJS.ProcessEnv): { site: string; base: string } {
  const url = URL.parse(SITE_URL || 'http://localhost:4321');
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error(`SITE_URL is "${String(SITE_URL)}". Give an origin, such as https://acme.github.io.`);
  }
  if (url.pathname !== '/') {
    throw new Error(`SITE_URL takes an origin alone. Set SITE_URL=${url.origin} and BASE_PATH=${url.pathname}`);
  }
  if (!/^[\w.~/-]*$/.test(BASE_PATH)) {
    throw new Error(`BASE_PATH is "${BASE_PATH}". Give a path, such as /agentops-evidence.`);
  }
  return { site: url.origin, base: `/${BASE_PATH}/`.replace(/\/+/g, '/') };
}
