import type { APIRoute } from 'astro';
import { withBase } from '../../site/base.ts';
import { FORMATS, jsonSchemaOf, schemaAddress, type Format } from '../../site/contracts/json-schemas.ts';

export const getStaticPaths = () => Object.keys(FORMATS).map((format) => ({ params: { format }, props: { format } }));

export const GET: APIRoute<{ format: Format }> = ({ props: { format }, site }) => {
  const schema = jsonSchemaOf(format, site && new URL(withBase(schemaAddress(format)), site).href);
  return new Response(`${JSON.stringify(schema, null, 2)}\n`, { headers: { 'Content-Type': 'application/json' } });
};
