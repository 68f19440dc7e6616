import type { APIRoute, GetStaticPaths } from 'astro';
import { withBase } from '../../site/base.ts';
import type { DecisionRecord } from '../../site/decisions/catalogue.ts';
import { getRecords } from '../../site/decisions/records.ts';
import { SERIES, type Series } from '../../site/decisions/series.ts';

export const getStaticPaths: GetStaticPaths = () =>
  SERIES.map((series) => ({ params: { series: series.folder }, props: { series } }));

function listed(record: DecisionRecord, site: URL | undefined) {
  const { id, number, title, description, date, status, force } = record;
  const url = new URL(withBase(record.address), site).href;
  return {
    id,
    number,
    title,
    description,
    date,
    status,
    force,
    forceNote: record.forceNote ?? null,
    supersededByEvent: record.supersededByEvent ?? null,
    url,
    source: record.source ?? null,
    relations: Object.fromEntries(
      Object.entries(record.related).map(([key, others]) => [key, others.map(({ id }) => id)]),
    ),
    clauses: record.clauses.map(({ id, kind, title, force, date }) => ({
      id,
      kind,
      title,
      force,
      date: date ?? null,
      url: `${url}#${id}`,
    })),
  };
}

export const GET: APIRoute<{ series: Series }> = async ({ props: { series }, site }) => {
  const records = (await getRecords(series.folder)).map((record) => listed(record, site));
  const index = { series: series.prefix, baseline: series.baseline ?? null, records };
  return new Response(`${JSON.stringify(index, null, 2)}\n`, { headers: { 'content-type': 'application/json' } });
};
