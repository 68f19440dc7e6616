import { parseHTML } from 'linkedom';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';

export interface BuiltPage {
  address: string;
  file: string;
  document: Document;
}

/** A build's output. An address is a path from the site's root, such as `/adr/0017/`, whatever the base path. */
export interface BuiltSite {
  /** The origin and the base path, with a closing slash. */
  root: URL;
  folder: string;
  /** The file behind each address. */
  files: Map<string, string>;
  pages: Map<string, BuiltPage>;
}

export const VERIFIER = '/verify/';
export const NOT_FOUND = '/404.html';

export function readSite(folder: string, root: URL): BuiltSite {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const site: BuiltSite = { root, folder, files: new Map(), pages: new Map() };
  for (const file of paths.sort()) {
    const address = addressOfPath(`/${relative(folder, file).replaceAll(sep, '/')}`);
    site.files.set(address, file);
    if (file.endsWith('.html')) {
      site.pages.set(address, { address, file, document: parseHTML(readFileSync(file, 'utf8')).document });
    }
  }
  return site;
}

export function addressOfPath(path: string): string {
  return path.replace(/\/index\.html$/, '/');
}

export function urlOf({ root }: BuiltSite, address: string): URL {
  return new URL(`.${address}`, root);
}

/** The page that a visitor to `address` ends up on: an alias forwards to its canonical page, fragment and all. */
export function landingPage(site: BuiltSite, address: string): BuiltPage | undefined {
  const page = site.pages.get(address);
  const canonical = page?.document.querySelector('link[rel=canonical]')?.getAttribute('href');
  return (canonical && site.pages.get(canonical.slice(site.root.href.length - 1))) || page;
}

/** A page that has moved keeps its anchors, as links to their new places. */
export function hasAnchor(site: BuiltSite, address: string, id: string): boolean {
  return [site.pages.get(address), landingPage(site, address)].some((page) => page?.document.getElementById(id));
}
