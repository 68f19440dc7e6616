// Adds rules, causes and fields to the table of contents, each under the second-level heading that it follows.
import { defineRouteMiddleware } from '@astrojs/starlight/route-data';
import { generatedHeadings } from './outline.ts';

export const onRequest = defineRouteMiddleware(({ locals }) => {
  const { entry, toc } = locals.starlightRoute;
  if (!/^(contracts\/|reference\/report$)/.test(entry.id)) return;
  // The first item is the page's top, as the first piece is what comes before any heading.
  entry.body?.split(/^## /m).forEach((section, index) => {
    toc?.items[index]?.children.push(
      ...generatedHeadings(section).map((item) => ({ ...item, depth: 3, children: [] })),
    );
  });
});
