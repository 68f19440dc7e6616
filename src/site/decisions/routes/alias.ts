import type { APIRoute, GetStaticPaths } from 'astro';
import { withBase } from '../../base.ts';
import { aliasPage } from '../alias-page.ts';
import type { WrittenRecord } from '../catalogue.ts';
import { getRecords } from '../records.ts';
import { aliasesOf } from '../series.ts';

export const getStaticPaths: GetStaticPaths = async () =>
  (await getRecords()).flatMap((record) =>
    aliasesOf(record).map((alias) => ({ params: { series: record.series.folder, alias }, props: { record } })),
  );

// An endpoint, not a page, so that the sitemap leaves it out.
export const GET: APIRoute<{ record: WrittenRecord }> = ({ props: { record }, site }) =>
  new Response(aliasPage(record, new URL(withBase(record.address), site)), {
    headers: { 'content-type': 'text/html; charset=utf-8' },
  });
