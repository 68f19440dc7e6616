import { gzip } from 'pako';
import type { Scenario, ScenarioFile } from '../../lib/inputs/scenario.ts';
import {
  crlf,
  file,
  json,
  LEDGER,
  loose,
  manifestFile,
  stored,
  tar,
  testKey,
  type SealedVerdict,
} from '../conformance/kit/index.ts';
import * as project from './project.ts';
import { plainPass, results, testedPass, warnedPass } from './reviews.ts';

export interface Example extends Scenario {
  inputs: ScenarioFile[];
  /** Those with a summary are offered on the verifier's page; the others serve the contracts. */
  summary?: string;
}

export function tarGz(name: string, files: project.Files): ScenarioFile {
  return loose(name, gzip(tar(Object.entries(files).map(([path, text]) => file(path, text)))));
}

const atAddress = (verdict: SealedVerdict) => json(`${verdict.artifact_digest}.json`, verdict);
const intent = loose('intent.md', project.intent);
const manifest = manifestFile(project.manifest);
const manifestWithBase = [manifestFile(project.manifestWithBase), json('base.json', project.baseManifest)];
export const subject = tarGz('slug.tar.gz', project.repairedFiles);
const verdict = atAddress(project.verdict);
const passed = [verdict, intent, manifest];

const { failedVerdict, repairVerdict } = project;
const store = tarGz(
  'evidence.tar.gz',
  project.storeOf(
    [project.intent, project.repairIntent],
    [project.failedManifest, project.manifest],
    [failedVerdict, repairVerdict],
  ),
);

const madeToPass = {
  ...failedVerdict,
  verdict: 'PASS',
  criteria: failedVerdict.criteria.map((each) => ({ ...each, result: 'PASS' })),
};

const signingKey = testKey('example');
export const SIGNATURE = signingKey.sign(stored(project.verdict));
export const SIGNERS = signingKey.line('ci@example.org');

const inputsOf = ({ evidence, project: files }: typeof plainPass) => [
  tarGz('review.tar.gz', evidence),
  tarGz('project.tar.gz', files),
];

/** By id. `/verify/#example=ID` opens one, and `/examples/ID/NAME` is each of its files. */
export const EXAMPLES = {
  review: { title: 'A PASS', summary: 'With its reasons, its tests and its diff.', inputs: inputsOf(plainPass) },
  warning: { title: 'A warning', summary: 'A PASS that replaced a test.', inputs: inputsOf(warnedPass) },
  tested: {
    title: 'A PASS whose tests ran in CI',
    inputs: [...inputsOf(testedPass), json('results.json', results)],
  },
  facts: {
    title: 'A PASS with the facts that it cites',
    inputs: [json('facts.json', plainPass.facts), ...inputsOf(plainPass)],
  },
  pass: { title: 'A verdict with its intent and manifest', inputs: passed },
  fail: {
    title: 'An intact FAIL',
    summary: 'The files agree, and record a failure.',
    inputs: [atAddress(failedVerdict), intent, manifestFile(project.failedManifest)],
  },
  edited: {
    title: 'An edited verdict',
    summary: 'A FAIL that was changed to PASS.',
    inputs: [json('verdict.json', madeToPass)],
  },
  crlf: {
    title: 'An intent saved with CRLF',
    summary: 'The same words in other bytes.',
    inputs: [verdict, loose(intent.name, crlf(project.intent)), manifest],
  },
  chain: {
    title: 'A complete chain',
    summary: 'With a base, a receipt and the files in a tar.',
    inputs: [
      atAddress(project.fullVerdict),
      intent,
      ...manifestWithBase,
      json(`${project.receiptDigest}.json`, project.receipt),
      subject,
    ],
  },
  signed: {
    title: 'A signed PASS',
    summary: 'With its files, and a list that allows the key.',
    inputs: [...passed, loose(`${project.verdict.artifact_digest}.json.sig`, SIGNATURE), subject],
    signers: SIGNERS,
  },
  ledger: { title: 'A provenance ledger', inputs: [loose('ledger.jsonl', LEDGER.join(''))] },
  history: { title: 'A repaired history', summary: 'A store with a FAIL, then a PASS.', inputs: [store, subject] },
  store: { title: 'A store, with its PASS pinned', inputs: [store, subject], expect: repairVerdict.artifact_digest },
  verdict: { title: 'A verdict alone', inputs: [verdict] },
  manifest: {
    title: 'A manifest with its base and its files',
    inputs: [...manifestWithBase, subject],
  },
  report: {
    title: 'A report with its verdict',
    inputs: [json('report.json', project.report), ...passed, subject],
  },
  judgment: {
    title: 'A verdict with the judgment receipt that it cites',
    inputs: [
      atAddress(project.judgedVerdict),
      json('judgment.json', project.judgmentReceipt),
      intent,
      manifest,
      subject,
    ],
  },
  snapshot: {
    title: 'An intent snapshot with its verdict',
    inputs: [{ ...intent, name: `${project.verdict.acceptance_digest}.intent` }, verdict, manifest, subject],
  },
  respelled: {
    title: 'A verdict with other white space and key order',
    inputs: [loose('verdict.json', `${JSON.stringify(project.verdict, null, 2)}\n`), intent, manifest, subject],
  },
  excluded: {
    title: 'A tree with an excluded log and a file outside the roots',
    inputs: [...passed, tarGz('slug.tar.gz', { ...project.repairedFiles, 'test/out/run.log': 'ok\n' })],
  },
  drifted: {
    title: 'A tree that has changed since it was judged',
    inputs: [
      ...passed,
      tarGz('slug.tar.gz', {
        'src/slug.js': crlf(project.repairedFiles['src/slug.js'] ?? ''),
        'src/debug.js': 'console.log("here");\n',
        'test/Slug.test.js': project.repairedFiles['test/slug.test.js'] ?? '',
      }),
    ],
  },
} satisfies Record<string, Example>;

export type ExampleId = keyof typeof EXAMPLES;
