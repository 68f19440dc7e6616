import { defineRouteMiddleware } from '@astrojs/starlight/route-data';
import { previewOf } from './preview.ts';

export const onRequest = defineRouteMiddleware(({ locals }) => {
  const { entry, head } = locals.starlightRoute;
  if (!entry.data.record) return;
  const preview = previewOf(entry.data.record);
  for (const { attrs } of head) {
    const content = preview[String(attrs?.property)];
    if (attrs && content) attrs.content = content;
  }
});
