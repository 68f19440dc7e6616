// Headlines have one order. A link never climbs it, and neither the packing nor evidence that agrees makes a result fall.
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import {
  memoryFile,
  memoryFolder,
  openLink,
  reviewLink,
  summarise,
  toMarkdown,
  verify,
} from '../../../src/lib/index.ts';
import { uniqueBy } from '../../../src/lib/collections.ts';
import { bytesOf, requestOf } from '../../../src/lib/inputs/scenario.ts';
import { headlineText, rankOf } from '../../../src/lib/report/statuses.ts';
import { GET as getSuite } from '../../../src/pages/conformance/suite.json.ts';
import { EXAMPLES } from '../../../src/site/examples/scenarios.ts';
import { chainOf, ENTRIES, storeEntries } from '../../support/evidence.ts';
import { tarOf, zipOf } from './packing.ts';

const SITE = 'https://example.org/';
const { vectors } = await (await getSuite()).json();
// The ordinary run takes one vector for each kind of result that a rule can have.
const kinds = process.env.THOROUGH
  ? vectors
  : uniqueBy(vectors, ({ rule, must }) => [rule, must.outcome, must.status, must.verdicts].join());
const SCENARIOS = [...Object.entries(EXAMPLES), ...kinds.map((vector) => [vector.id, vector])];

const summaryOf = async (inputs) => summarise(await verify({ inputs }));
const headlineOf = async (inputs) => headlineText(await summaryOf(inputs));
const { loose, tree, files } = chainOf();

test('no link opens with a better headline than its sender saw', async () => {
  const unrelated = memoryFolder('unrelated', [{ path: 'lib/other.txt', content: 'x' }]);
  const additions = [[], [unrelated], [memoryFile('empty.json', '')], [memoryFile('second.tar', tarOf(ENTRIES))]];
  const [better, seen] = [[], new Set()];
  for (const [id, scenario] of SCENARIOS) {
    for (const added of id in EXAMPLES ? additions : [[]]) {
      const request = requestOf(scenario);
      const sender = await verify({ ...request, inputs: [...request.inputs, ...added] });
      const link = await reviewLink(sender, SITE).catch((error) => void expect(error.code).toBe('link.unavailable'));
      if (!link) continue;
      const [sent, received] = [sender, await verify(await openLink(link))].map(summarise);
      seen.add(sent.headline);
      const gainsPass = received.headline === 'PASS' && sent.headline !== 'PASS';
      if (gainsPass || rankOf(received) > rankOf(sent)) better.push(id);
    }
  }
  expect(better).toEqual([]);
  expect([...seen]).toEqual(expect.arrayContaining(['PASS', 'FAIL', 'INCOMPLETE', 'INCONSISTENT']));
}, 180_000);

describe('evidence that agrees', () => {
  test('only ever improves the headline', async () => {
    const { loose: chain } = chainOf({ entries: ENTRIES.filter(({ kind }) => kind !== 'symlink') });
    const entries = ENTRIES.filter(({ kind }) => kind !== 'symlink');
    const steps = [
      [files.verdict],
      chain,
      [...chain, memoryFolder('project', entries, ['modes', 'links'])],
      [...chain, memoryFolder('project', entries)],
    ];
    const summaries = await Promise.all(steps.map(summaryOf));
    expect(summaries.map((each) => [headlineText(each), each.exitCode])).toEqual([
      ['INCOMPLETE', 3],
      ['PASS (not compared with your files)', 3],
      ['PASS (execute bits not checked)', 3],
      ['PASS', 0],
    ]);
    const ranks = summaries.map(rankOf);
    expect(ranks).toEqual([...new Set(ranks)].sort((a, b) => a - b));
  });

  test('leaves a sample no worse than it is with any one input left out', async () => {
    const worse = [];
    for (const [id, example] of Object.entries(EXAMPLES)) {
      const request = requestOf(example);
      const whole = summarise(await verify(request));
      for (const left of whole.headline === 'PASS' ? request.inputs : []) {
        const part = summarise(await verify({ ...request, inputs: request.inputs.filter((each) => each !== left) }));
        if (rankOf(part) > rankOf(whole)) worse.push([id, left.name]);
      }
    }
    expect(worse).toEqual([]);
  });

  test.each([
    ['history', 'PASS (earlier rounds judged other files)'],
    ['ledger', 'LEDGER INTACT (no change was checked)'],
  ])('heads the sample %s with %s', async (id, headline) => {
    const verification = await verify(requestOf(EXAMPLES[id]));
    expect([headlineText(summarise(verification)), summarise(verification).exitCode]).toEqual([headline, 3]);
    expect(toMarkdown(verification)).not.toContain('Add the verdict');
  });

  test('is not a PASS on other work whose files have changed since', async () => {
    const earlier = chainOf({
      entries: [{ path: 'README.md', content: 'Before.\n' }],
      intent: '# Other work\n',
      fields: { validated_at: '2001-01-01T00:00:00Z' },
    });
    const store = memoryFolder('store', [...storeEntries(earlier), ...storeEntries(chainOf())]);
    expect(await headlineOf([store, tree])).toBe('INCOMPLETE');
  });
});

describe.each([
  ['a folder', (entries) => memoryFolder('sent', entries)],
  ['a zip', (entries) => memoryFile('sent.zip', zipOf(entries))],
  [
    'a wrapped archive with no extension',
    (entries) => memoryFile('download', gzipSync(tarOf(entries.map((each) => ({ ...each, path: `x/${each.path}` }))))),
  ],
])('loose files that are sent as %s', (_, pack) => {
  test('give the result that they give loose', async () => {
    const resultOf = async (request) => {
      const verification = await verify(request);
      const checks = verification.checks.filter(({ status }) => status !== 'ok');
      const result = [
        headlineText(summarise(verification)),
        ...checks.map(({ rule, status }) => `${rule} ${status}`).sort(),
      ];
      return { verification, result };
    };
    let compared = 0;
    for (const [id, scenario] of SCENARIOS) {
      const request = requestOf(scenario);
      const asLoose = await resultOf(request);
      const { verdicts, inputs } = asLoose.verification;
      const sent = scenario.inputs.filter(({ name }) =>
        inputs.some((each) => each.input.name === name && !each.isTree),
      );
      const isSent = (input) => sent.some(({ name }) => name === input.name);
      // A tree that has a listed path is the subject, and one with several verdicts is a store.
      const holdsEntry = inputs.some(({ isJudgedFile }) => isJudgedFile !== undefined);
      if (scenario.intent || holdsEntry || verdicts.length !== 1 || !isSent({ name: verdicts[0].file })) continue;
      const packed = pack(sent.map((file) => ({ path: file.name, content: bytesOf(file) })));
      const { result } = await resultOf({
        ...request,
        inputs: [...request.inputs.filter((each) => !isSent(each)), packed],
      });
      expect.soft(result, id).toEqual(asLoose.result);
      compared++;
    }
    expect(compared).toBeGreaterThan(40);
  }, 180_000);

  test('include a ledger', async () => {
    const [{ text }] = EXAMPLES.ledger.inputs;
    const headlineWith = (path, content) => headlineOf([pack([{ path, content }])]);
    expect(await headlineWith('records.jsonl', text)).toMatch(/^LEDGER INTACT/);
    expect(await headlineWith('records.jsonl', text.replace(/\n.*/, ''))).toBe('INCONSISTENT');
  });
});

test('the files of a project that is not the subject are not read as evidence', async () => {
  const entries = [
    { path: 'ao-evidence.json', content: '{}' },
    { path: 'tsconfig.json', content: '// A comment\n{}' },
    { path: 'verdict.json', content: await files.verdict.bytes.read() },
  ];
  expect(await headlineOf([memoryFolder('project', entries)])).toBe('INCOMPLETE');
});

test('an archive is known by its content, and a gzipped log or a document is none', async () => {
  for (const bytes of [tarOf(ENTRIES), gzipSync(tarOf(ENTRIES)), zipOf(ENTRIES)])
    expect(await headlineOf([...loose, memoryFile('download.bin', bytes)])).toBe('PASS');
  const others = [memoryFile('run.log.gz', gzipSync('ok\n')), memoryFile('notes.docx', zipOf(ENTRIES))];
  expect(await headlineOf([...loose, ...others])).toBe('PASS (not compared with your files)');
});

test.each(['empty.json', 'intent.md', 'empty.zip'])('an empty %s is named as what to remove', async (name) => {
  const { status, lead } = await summaryOf([...loose, tree, memoryFile(name, '')]);
  expect([status, lead]).toEqual(['INCONSISTENT', expect.stringContaining(`Remove or replace "${name}"`)]);
});

test('a link that is cut anywhere but at the end of its digest is damaged', async () => {
  const link = await reviewLink(await verify({ inputs: loose }), SITE);
  for (let end = link.indexOf('#') + 2; end < link.indexOf('files=') + 12; end++) {
    if (link[end] === '&') continue;
    const error = await openLink(link.slice(0, end)).catch((thrown) => thrown);
    expect(error.message, link.slice(0, end)).toContain('The link is damaged');
  }
});
