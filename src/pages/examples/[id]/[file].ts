import type { APIRoute } from 'astro';
import { bytesOf, type ScenarioFile } from '../../../lib/inputs/scenario.ts';
import { SIGNATURE_FILES } from '../../../site/contracts/downloads.ts';
import { EXAMPLES } from '../../../site/examples/scenarios.ts';

export const getStaticPaths = () =>
  Object.entries({ ...EXAMPLES, signatures: { inputs: SIGNATURE_FILES } }).flatMap(([id, { inputs }]) =>
    inputs.map((file) => ({ params: { id, file: file.name }, props: file })),
  );

export const GET: APIRoute<ScenarioFile> = ({ props }) => new Response(bytesOf(props));
