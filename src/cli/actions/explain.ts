import entries from 'virtual:error-index';
import { invalidRequest } from '../../lib/errors.ts';
import { onSite } from '../../lib/report/decisions.ts';
import { entryName } from '../../lib/rules/entries.ts';
import { quote } from '../../lib/wording.ts';
import type { ExplainFlags } from '../commands/explain.ts';
import { knownSite, siteAddress } from '../site.ts';
import { Page } from '../terminal/page.ts';

/** With no site to link to, a link to another entry becomes the command that prints it. */
function withPlainLinks(markdown: string, site?: string): string {
  return markdown.replace(/\[([^\]]+)\]\((\/[^)]*)\)/g, (_, text: string, path: string) => {
    if (site) return `${text} (${onSite(site, path)})`;
    return path.startsWith('/errors/') ? `${text} (\`ao-evidence explain ${path.split('/')[2] ?? ''}\`)` : text;
  });
}

function addEntry(page: Page, id: string, site?: string) {
  const entry = entries.find(({ name }) => name === entryName(id));
  if (!entry) throw invalidRequest(`There is no entry for ${quote(id)}.`, '`ao-evidence explain` lists the ids.');
  page.heading(entry.title);
  let isCode = false;
  for (const line of withPlainLinks(`\n${entry.body}`, site).split('\n')) {
    const [, lead = '', text = ''] = /^(#+ |- )?(.*)/.exec(line.replaceAll('**', isCode ? '**' : '')) ?? [];
    if (line.trim().startsWith('```')) isCode = !isCode;
    else if (isCode) page.unwrapped('    ', line);
    else if (lead.startsWith('#')) page.line('', text, page.colors.bold);
    else page.line(lead, text);
  }
}

export async function run(ids: string[], flags: ExplainFlags) {
  const page = new Page();
  // Settings that cannot be read may be the very thing to explain.
  const site = flags.site ? siteAddress(flags.site) : await knownSite(undefined).catch(() => undefined);
  for (const id of ids) addEntry(page, id, site);
  if (ids.length === 0) for (const { name, title } of entries) page.line(name.padEnd(28), title);
  page.print();
}
