import type { StarlightRouteData } from '@astrojs/starlight/route-data';
import { getCollection } from 'astro:content';
import { catalogueOfEntries, type DecisionRecord } from './catalogue.ts';

/** The records of one series, or of both. */
export async function getRecords(folder?: string): Promise<DecisionRecord[]> {
  const records = catalogueOfEntries(await getCollection('docs'));
  return records.filter(({ series }) => folder === undefined || series.folder === folder);
}

/** The record that a page shows, if it shows one. */
export async function recordOf({ entry: { data } }: StarlightRouteData) {
  return data.record && (await getRecords()).find(({ id }) => id === data.record?.id);
}
