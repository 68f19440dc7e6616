import { defineRouteMiddleware } from '@astrojs/starlight/route-data';
import { previewOf } from './citation.ts';
import { getRecords } from './records.ts';

export const onRequest = defineRouteMiddleware(async ({ locals }) => {
  const { entry, head } = locals.starlightRoute;
  const id = entry.data.record?.id;
  const record = id && (await getRecords()).find((candidate) => candidate.id === id);
  if (!record) return;
  const preview: Record<string, string> = previewOf(record);
  for (const { attrs } of head) {
    const content = preview[String(attrs?.property)];
    if (attrs && content) attrs.content = content;
  }
});
