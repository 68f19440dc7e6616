import type { APIRoute } from 'astro';
import { getCollection } from 'astro:content';
import { previewOf } from '../../site/decisions/present.ts';
import { getRecords } from '../../site/decisions/records.ts';
import { aliasesOf } from '../../site/decisions/series.ts';
import { GUESSES, MOVED } from '../../site/aliases/moved.ts';
import { aliasPage, type Alias } from '../../site/aliases/page.tsx';

export const getStaticPaths = async () => {
  const pages = await getCollection('docs');
  const forward = (alias: string, id: string, anchors?: Alias['anchors']) => {
    const page = pages.find((candidate) => candidate.id === id)?.data;
    if (!page) throw new Error(`/${alias}/ leads to /${id}/, and there is no such page.`);
    const preview = { 'og:title': page.title, 'og:description': page.description ?? '' };
    return { params: { alias }, props: { address: `/${id}/`, preview, anchors } };
  };
  const numbers = (await getRecords()).flatMap((record) =>
    aliasesOf(record).map((alias) => ({
      params: { alias: `${record.series.folder}/${alias}` },
      props: { address: record.address, preview: previewOf(record) },
    })),
  );
  return [
    ...Object.entries(GUESSES).map(([alias, to]) => forward(alias, to)),
    ...Object.entries(MOVED).map(([alias, { to, anchors }]) => forward(alias, to, anchors)),
    ...numbers,
  ];
};

// An endpoint, not a page, so that the sitemap leaves it out.
export const GET: APIRoute<Alias> = ({ props, site }) =>
  new Response(aliasPage(props, site), { headers: { 'content-type': 'text/html; charset=utf-8' } });
