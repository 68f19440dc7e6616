// What the annotated examples show. Each is, or is made from, the files that its link opens in the verifier.
import { unpackTar } from 'modern-tar';
import { ungzip } from 'pako';
import { toReport } from '../../lib/report/report.ts';
import { bytesOf, requestOf } from '../../lib/inputs/scenario.ts';
import { verify } from '../../lib/verify.ts';
import * as project from '../examples/project.ts';
import { plainPass, results } from '../examples/reviews.ts';
import { EXAMPLES, type ExampleId } from '../examples/scenarios.ts';

export interface Listing {
  title: string;
  lang: 'json' | 'text';
  code: string;
  example: ExampleId;
}

const json = (title: string, value: object, example: ExampleId): Listing => ({
  title,
  lang: 'json',
  code: JSON.stringify(value, null, 2),
  example,
});

async function membersOf(example: ExampleId, title: string): Promise<Listing> {
  const archive = EXAMPLES[example].inputs.find(({ name }) => name === title);
  if (!archive) throw new Error(`The example "${example}" has no file ${title}.`);
  const members = await unpackTar(ungzip(bytesOf(archive)));
  return { title, lang: 'text', code: members.map(({ header }) => header.name).join('\n'), example };
}

async function reportOn(example: ExampleId): Promise<Listing> {
  const report = toReport(await verify(requestOf(EXAMPLES[example])));
  const checks = report.checks.filter(({ status }) => status !== 'ok');
  return json('A report, without the checks that are ok', { ...report, checks }, example);
}

export const LISTINGS = {
  verdict: json('A PASS', project.fullVerdict, 'chain'),
  respelled: json('verdict.json', project.verdict, 'respelled'),
  manifest: json('manifest.json', project.manifestWithBase, 'chain'),
  report: json('report.json', project.report, 'report'),
  receipt: json('A check receipt', project.receipt, 'chain'),
  facts: json('facts.json', plainPass.facts, 'facts'),
  results: json('results.json', results, 'tested'),
  judgment: json('A judgment receipt', project.judgmentReceipt, 'judgment'),
  intent: { title: 'An intent', lang: 'text', code: project.intent, example: 'snapshot' },
  scope: await membersOf('excluded', 'slug.tar.gz'),
  store: await membersOf('store', 'evidence.tar.gz'),
  drifted: await membersOf('drifted', 'slug.tar.gz'),
  verification: await reportOn('crlf'),
} satisfies Record<string, Listing>;
