import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasAnchor, NOT_FOUND, VERIFIER, type BuiltSite, type BuiltPage } from './built-site.ts';

const HEADER = `# Addresses and anchors that people may have linked to. A build that lacks one fails.
# \`npm run addresses\` adds new ones. Delete a line only if links to it may break.
`;

/** Files that people and programs link to, beside the pages. */
const LINKED_FILE = /^\/(llms(-full)?\.txt|schemas\/.+|[^/]+\/index\.json|conformance\/[^/]+)$/;

/** The ids of drawings and controls are never linked to. An export's anchor lasts exactly as long as the export. */
const UNLISTED = 'svg, input, select, button, [role^=tab], [role=status], [data-footnotes], [data-export]';

/** Headings, clauses, fields, rules and terms. */
function anchorsOf({ address, document }: BuiltPage): string[] {
  if (address === VERIFIER) return [];
  return [...document.querySelectorAll('.sl-markdown-content [id]')]
    .filter((element) => !element.closest(UNLISTED))
    .map(({ id }) => `${address}#${id}`);
}

function readList(file: string | URL): Set<string> {
  const lines = readFileSync(file, 'utf8').split('\n');
  return new Set(lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#')));
}

function resolves(site: BuiltSite, entry: string): boolean {
  const [address = '', id] = entry.split('#');
  if (id !== undefined) return hasAnchor(site, address, id);
  // On a disk that ignores letter case, /adr/ADR-17/ and /adr/adr-17/ are one folder.
  return site.files.has(address) || existsSync(join(site.folder, address, 'index.html'));
}

export function checkAddresses(site: BuiltSite, list: string | URL): void {
  const lost = [...readList(list)].filter((entry) => !resolves(site, entry));
  if (lost.length === 0) return;
  throw new Error(
    [
      'published-addresses.txt lists addresses that this build lacks, so links to them would break:',
      ...lost.map((entry) => `  ${entry}`),
      'Put each one back. A reworded heading keeps its old anchor if <span id="old-anchor"></span> stands above it.',
      'If links to an address may break, delete its line from the list.',
    ].join('\n'),
  );
}
export function unlistedAddresses(site: BuiltSite, list: string | URL): string[] {
  const pages = [...site.pages.values()].filter(({ address }) => address !== NOT_FOUND);
  const files = [...site.files.keys()].filter((address) => LINKED_FILE.test(address));
  const offered = new Set([...pages.flatMap((page) => [page.address, ...anchorsOf(page)]), ...files]);
  return [...offered.difference(readList(list))];
}

export function addAddresses(list: string | URL, addresses: string[]): void {
  writeFileSync(list, `${HEADER}${[...readList(list), ...addresses].sort().join('\n')}\n`);
}
