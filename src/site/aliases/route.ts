import type { APIRoute, GetStaticPaths } from 'astro';
import { getCollection } from 'astro:content';
import { withBase } from '../base.ts';
import { previewOf } from '../decisions/preview.ts';
import { getRecords } from '../decisions/records.ts';
import { aliasesOf } from '../decisions/series.ts';
import { aliasPage, type Preview } from './page.ts';

/** Addresses that people guess, each with the page that it leads to. */
const GUESSES = {
  conformance: 'reference/conformance',
  schemas: 'contracts',
  'contracts/verdict.v2': 'contracts/verdict',
  'contracts/subject-manifest.v1': 'contracts/subject-manifest',
  'contracts/rpi-report.v1': 'contracts/rpi-report',
  'contracts/ao-evidence-check.v1': 'contracts/receipts',
};

interface Target {
  address: string;
  preview: Preview;
}

export const getStaticPaths: GetStaticPaths = async () => {
  const pages = await getCollection('docs');
  const guesses = Object.entries(GUESSES).map(([alias, id]) => {
    const page = pages.find((candidate) => candidate.id === id)?.data;
    if (!page) throw new Error(`/${alias}/ leads to /${id}/, and there is no such page.`);
    const preview = { 'og:title': page.title, 'og:description': page.description ?? '' };
    return { params: { alias }, props: { address: `/${id}/`, preview } };
  });
  const numbers = (await getRecords()).flatMap((record) =>
    aliasesOf(record).map((alias) => ({
      params: { alias: `${record.series.folder}/${alias}` },
      props: { address: record.address, preview: previewOf(record) },
    })),
  );
  return [...guesses, ...numbers];
};

// An endpoint, not a page, so that the sitemap leaves it out.
export const GET: APIRoute<Target> = ({ props: { address, preview }, site }) =>
  new Response(aliasPage(preview, new URL(withBase(address), site)), {
    headers: { 'content-type': 'text/html; charset=utf-8' },
  });
