import type { APIRoute } from 'astro';
import { SUITE } from '../../site/conformance/suite.ts';

export const GET: APIRoute = () => Response.json(SUITE);
