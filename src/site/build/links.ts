import { unescape } from 'node:querystring';
import { someOf } from '../../lib/wording.ts';
import { addressOfPath, hasAnchor, NOT_FOUND, urlOf, VERIFIER, type BuiltSite, type BuiltPage } from './built-site.ts';

/** `component-url` and `renderer-url` name the scripts of an Astro island. */
const URL_ATTRIBUTES = ['href', 'xlink:href', 'src', 'poster', 'component-url', 'renderer-url'];

/** On the verifier a fragment holds parameters, and these name a file that the page fetches. */
const FETCHED_BY_PARAMETER = { example: '/examples/', vector: '/conformance/vectors/' };

interface Reference {
  target: string;
  /** The browser fetches it with the page, where a link waits for a click. */
  loaded: boolean;
}

function referencesOf({ address, document }: BuiltPage): Reference[] {
  return [...document.querySelectorAll('*')].flatMap((element) => {
    const isCanonical = element.getAttribute('rel') === 'canonical';
    // Starlight gives the 404 page a canonical address that no host serves.
    if (isCanonical && address === NOT_FOUND) return [];
    const loaded = element.localName !== 'a' && !isCanonical;
    const candidates = element.getAttribute('srcset')?.split(/,\s+/) ?? [];
    return [
      ...URL_ATTRIBUTES.map((name) => element.getAttribute(name)),
      ...candidates.map((each) => each.split(' ')[0]),
    ]
      .filter((target) => typeof target === 'string')
      .map((target) => ({ target, loaded }));
  });
}

function parameterFault(site: BuiltSite, parameters: URLSearchParams): string | undefined {
  for (const [name, folder] of Object.entries(FETCHED_BY_PARAMETER)) {
    const id = parameters.get(name);
    if (id !== null && !site.files.has(`${folder}${id}.json`)) return `there is no ${name} "${id}"`;
  }
  return undefined;
}

function faultOf(site: BuiltSite, page: BuiltPage, { target, loaded }: Reference): string | undefined {
  const url = URL.parse(target, urlOf(site, page.address));
  if (!url) return 'it is not a URL';
  if (url.origin !== site.root.origin) {
    return loaded && url.protocol !== 'data:' ? 'pages load nothing from another origin; put it in public/' : undefined;
  }
  if (!`${url.pathname}/`.startsWith(site.root.pathname)) {
    // Written in full, it may be another site on the same host.
    return URL.canParse(target) ? undefined : `it lacks the base path ${site.root.pathname}`;
  }
  const path = addressOfPath(unescape(url.pathname.slice(site.root.pathname.length - 1)));
  // Static hosts add a folder's closing slash.
  const address = [path, `${path}/`].find((each) => site.files.has(each));
  if (!address && /\.mdx?$/.test(path)) {
    return "no page has that file. Give the file's present name, or the page's address, such as /decisions/0001/";
  }
  if (!address) return 'there is no such page or file';

  const fragment = url.hash.slice(1);
  if (!fragment || !site.pages.has(address)) return undefined;
  if (address === VERIFIER && fragment.includes('=')) return parameterFault(site, new URLSearchParams(fragment));
  return hasAnchor(site, address, unescape(fragment)) ? undefined : `${address} has no such anchor`;
}

/** One line for each target that does not resolve, with the pages that name it. */
export function brokenLinks(site: BuiltSite): string[] {
  const found = [...site.pages.values()].flatMap((page) =>
    referencesOf(page).flatMap((reference) => {
      const fault = faultOf(site, page, reference);
      return fault ? [{ fault: `${reference.target}: ${fault}`, address: page.address }] : [];
    }),
  );
  return [...Map.groupBy(found, ({ fault }) => fault)].map(([fault, places]) => {
    const pages = [...new Set(places.map(({ address }) => address))];
    return `${fault} (on ${someOf(pages)})`;
  });
}

export function checkLinks(site: BuiltSite): void {
  const broken = brokenLinks(site);
  if (broken.length) throw new Error(['These links are broken:', ...broken].join('\n  '));
}
