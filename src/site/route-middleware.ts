// What Starlight cannot work out for a page by itself.
import { defineRouteMiddleware, type StarlightRouteData } from '@astrojs/starlight/route-data';
import commands from 'virtual:reference/commands';
import { previewOf } from './decisions/present.ts';
import { recordOf } from './decisions/records.ts';
import { commandAnchor } from './reference/described.ts';

/** Starlight lists only the headings that a page's Markdown has, and the commands get theirs from a component. */
function listCommands({ toc }: StarlightRouteData) {
  const headings = commands.map(({ name }) => ({ depth: 3, slug: commandAnchor(name), text: name, children: [] }));
  toc?.items.find(({ slug }) => slug === 'commands')?.children.push(...headings);
}

function setPreview({ head }: StarlightRouteData, preview: Record<string, string>) {
  for (const { attrs } of head) {
    const content = preview[String(attrs?.property)];
    if (attrs && content) attrs.content = content;
  }
}

export const onRequest = defineRouteMiddleware(async ({ locals: { starlightRoute: page } }) => {
  // On a phone the sidebar is the only menu, and Starlight leaves it off the home page.
  page.hasSidebar = true;
  if (page.entry.id === 'reference/cli') listCommands(page);
  if (page.entry.id.startsWith('errors/')) page.toc = undefined;
  const record = await recordOf(page);
  if (record) setPreview(page, previewOf(record));
});
