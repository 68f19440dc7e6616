import type { APIRoute } from 'astro';
import type { Vector } from '../../../site/conformance/format.ts';
import { SUITE } from '../../../site/conformance/suite.ts';

export const getStaticPaths = () => SUITE.vectors.map((vector) => ({ params: { id: vector.id }, props: vector }));

export const GET: APIRoute<Vector> = ({ props }) => Response.json(props);
