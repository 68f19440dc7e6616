import { getCollection } from 'astro:content';
import { catalogueOfEntries, type DecisionRecord } from './catalogue.ts';

/** The records of one series, or of both. */
export async function getRecords(folder?: string): Promise<DecisionRecord[]> {
  const records = catalogueOfEntries(await getCollection('docs'));
  return records.filter(({ series }) => folder === undefined || series.folder === folder);
}
