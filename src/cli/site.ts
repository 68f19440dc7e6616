import { invalidRequest } from '../lib/errors.ts';
import { quote } from '../lib/wording.ts';

export function siteAddress(site: string): string {
  if (!/^https?:\/\//i.test(site) || !URL.canParse(site)) {
    const hint = 'Give the site’s whole address, such as https://acme.github.io/agentops-evidence/.';
    throw invalidRequest(`The site ${quote(site)} is not a web address.`, hint);
  }
  const { origin, pathname } = new URL(site);
  return origin + pathname;
}

/** `--site` or AO_EVIDENCE_SITE, or else the one in the settings of the project around the current folder. */
export async function knownSite(flag: string | undefined): Promise<string | undefined> {
  const site = flag || (await (await import('./nearby-settings.ts')).nearbySettings()).settings?.site;
  return site ? siteAddress(site) : undefined;
}

/** Where `npm start` serves the site. A link to it still opens in `verify`, and pasted into any copy of the verifier. */
export const LOCAL_SITE = 'http://localhost:4321/';
