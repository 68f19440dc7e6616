import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { urlOf, type BuiltSite, type BuiltPage } from './built-site.ts';
import { markdownOf } from './markdown.ts';

/** By folder, in the order of use to an agent. */
const SECTIONS = {
  contracts: 'Contracts',
  architecture: 'Architecture',
  adr: 'AgentOps ADRs',
  decisions: 'Decisions of this site',
  guides: 'Guides',
  reference: 'Reference',
  errors: 'Refusals, warnings and errors',
};

const DATA_FILE = /^\/(schemas\/.+|[^/]+\/index\.json)$/;

/** The link preview's words, which for a decision record carry its status. */
function preview({ document }: BuiltPage, property: 'title' | 'description'): string {
  return document.querySelector(`meta[property="og:${property}"]`)?.getAttribute('content') ?? '';
}

function write(site: BuiltSite, address: string, text: string): string {
  const file = join(site.folder, address);
  writeFileSync(file, text);
  site.files.set(address, file);
  return urlOf(site, address).href;
}

/** Writes each reading page as `index.md` beside it, all of them as `llms-full.txt`, and the index `llms.txt`. */
export function writeLlmsFiles(site: BuiltSite): void {
  const home = site.pages.get('/');
  if (!home) throw new Error('llms.txt takes its title from the home page, and there is none.');
  const texts: string[] = [];
  const publish = (page: BuiltPage) => {
    const url = urlOf(site, page.address);
    const text = `${markdownOf(page.document, url)}\nSource: ${url.href}\n`;
    texts.push(text);
    const title = preview(page, 'title').replace(/[\\[\]]/g, '\\$&');
    return `- [${title}](${write(site, `${page.address}index.md`, text)}): ${preview(page, 'description')}`;
  };

  const overview = publish(home);
  const readingPages = [...site.pages.values()]
    .filter(({ document }) => document.querySelector('.sl-markdown-content'))
    .sort((a, b) => a.address.localeCompare(b.address, 'en'));
  const sections = Object.entries(SECTIONS).flatMap(([folder, title]) => {
    const pages = readingPages.filter(({ address }) => address.startsWith(`/${folder}/`));
    return pages.length ? [`## ${title}`, pages.map(publish).join('\n')] : [];
  });
  const data = [...site.files.keys()].filter((address) => DATA_FILE.test(address));
  const full = write(site, '/llms-full.txt', texts.join('\n---\n\n'));
  const index = [
    `# ${preview(home, 'title')}`,
    `> ${preview(home, 'description')}`,
    'Each page below is Markdown. To link a person to one, leave `index.md` off its address.',
    '## Start here',
    overview,
    ...sections,
    '## Schemas and indexes',
    data.map((address) => `- [${address.slice(1)}](${urlOf(site, address).href})`).join('\n'),
    '## Optional',
    `- [Every page in one file](${full})`,
  ];
  write(site, '/llms.txt', `${index.join('\n\n')}\n`);
}
