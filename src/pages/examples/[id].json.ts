import type { APIRoute } from 'astro';
import { EXAMPLES, type Example } from '../../site/examples/scenarios.ts';

export const getStaticPaths = () =>
  Object.entries(EXAMPLES).map(([id, example]) => ({ params: { id }, props: example }));

export const GET: APIRoute<Example> = ({ props }) => Response.json(props);
