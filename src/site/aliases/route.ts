import type { APIRoute, GetStaticPaths } from 'astro';
import { getCollection } from 'astro:content';
import { previewOf } from '../decisions/citation.ts';
import { getRecords } from '../decisions/records.ts';
import { aliasesOf } from '../decisions/series.ts';
import { MOVED, type Move } from './moved.ts';
import { aliasPage, type Alias } from './page.ts';

/** Addresses that people guess, each with the page that it leads to. */
const GUESSES = {
  conformance: 'reference/conformance',
  schemas: 'contracts',
  'contracts/verdict.v2': 'contracts/verdict',
  'contracts/subject-manifest.v1': 'contracts/subject-manifest',
  'contracts/rpi-report.v1': 'contracts/rpi-report',
  'contracts/ao-evidence-check.v1': 'contracts/receipts',
  'contracts/ao-evidence-facts.v1': 'contracts/facts',
  'contracts/ao-evidence-facts.v2': 'contracts/facts',
  'contracts/ao-evidence-results.v1': 'contracts/results',
};

export const getStaticPaths: GetStaticPaths = async () => {
  const pages = await getCollection('docs');
  const guesses = Object.entries(GUESSES).map(([alias, to]): [string, Move] => [alias, { to, anchors: {} }]);
  const forwards = [...guesses, ...Object.entries(MOVED)].map(([alias, { to: id, anchors }]) => {
    const page = pages.find((candidate) => candidate.id === id)?.data;
    if (!page) throw new Error(`/${alias}/ leads to /${id}/, and there is no such page.`);
    const preview = { 'og:title': page.title, 'og:description': page.description ?? '' };
    return { params: { alias }, props: { address: `/${id}/`, preview, anchors } };
  });
  const numbers = (await getRecords()).flatMap((record) =>
    aliasesOf(record).map((alias) => ({
      params: { alias: `${record.series.folder}/${alias}` },
      props: { address: record.address, preview: previewOf(record) },
    })),
  );
  return [...forwards, ...numbers];
};

// An endpoint, not a page, so that the sitemap leaves it out.
export const GET: APIRoute<Alias> = ({ props, site }) =>
  new Response(aliasPage(props, site), { headers: { 'content-type': 'text/html; charset=utf-8' } });
