import * as fc from 'fast-check';
import { markdownToMdast } from 'satteri';
import { expect, test } from 'vitest';
import { memoryFile, memoryFolder, toMarkdown, verify, type VerifyRequest } from '../../../src/lib/index.ts';
import { chainOf, ENTRIES, jsonFile, receiptOf } from '../../support/evidence.ts';
import { runs } from '../../support/runs.ts';

const SITE = 'https://site.example/docs/';
const OWN_NODES = ['root', 'heading', 'paragraph', 'list', 'listItem', 'strong', 'text', 'inlineCode', 'link', 'break'];
const OWN_LABELS = /^(Failed|Not checked|History, latest first|Other files|Not verified:|To learn more:|Digests:)$/;

const nodesOf = (node: any): any[] => [node, ...(node.children ?? []).flatMap(nodesOf)];
const parse = async (request: VerifyRequest) =>
  nodesOf(markdownToMdast(toMarkdown(await verify(request), SITE), { features: { gfm: true } }));

const hostile = fc.string({
  minLength: 1,
  maxLength: 6,
  unit: fc.constantFrom(
    ...'`"\\|*_~$<>[]()! \n\r\u202e\u2028a',
    ...['``', '```', '**b**', '[a](https://a.example)', '![a](a.png)', '<img src=a>', '<!--', '&#64;', '[^1]'],
    ...['@someone', 'a@a.example', '#12', 'GH-12', 'www.a.example', 'https://a.example', ':white_check_mark:'],
    ...['\n\n# a', '\n- a', '\n|a|\n|-|\n', 'x'.repeat(199)],
  ),
});

/** Requests that carry the text into a summary by each way that there is. */
function carrying(text: string): VerifyRequest[] {
  const name = text.replaceAll('/', '');
  const { loose, tree, verdict, files, manifest } = chainOf();
  const receipt = receiptOf(manifest, { command: [text], exit_code: null, signal: text });
  const gone = () => Promise.reject(new Error(text));
  return [
    { inputs: [...loose, { ...tree, name: text }] },
    { inputs: [...loose, { ...tree, name: text }, { ...tree, name: `${text}2` }] },
    { inputs: [...loose, memoryFolder('project', [...ENTRIES, { path: name, content: '' }])] },
    { inputs: [...loose, { ...tree, open: gone }], changed: [`/${text}`], expect: verdict.artifact_digest },
    { inputs: [memoryFile(`${text}.json`, text), jsonFile('a.json', { ...verdict, [text]: text })] },
    { inputs: [jsonFile(text, { schema_version: text })] },
    { inputs: [files.verdict, jsonFile('a.json', { schema_version: text })], expect: text },
    { inputs: chainOf({ scope: { declared_roots: [name], exclusions: [name] }, entries: [] }).loose },
    { inputs: [...loose, tree, memoryFile(text, 'unused')] },
    {
      inputs: chainOf({
        intent: `# ${text}\n\n- AC-1: ${text}\n- AC-2: ${text}\n`,
        fields: { validator_context_id: text },
      }).loose,
    },
    {
      inputs: chainOf({ fields: { verdict: 'FAIL', findings: [{ id: text, summary: text, evidence_refs: [text] }] } })
        .loose,
    },
    {
      inputs: [
        ...chainOf({ fields: { evidence_refs: [receipt.reference] } }).loose,
        memoryFile('r.json', receipt.content),
      ],
    },
    {
      inputs: chainOf({
        intent: '- AC-1: It greets',
        fields: { criteria: [{ id: 'AC-1', result: 'FAIL', reason: text, evidence_refs: [] }] },
      }).loose,
    },
    { inputs: chainOf({ fields: { verdict: 'NOT_PROVEN', not_checked: [text] } }).loose },
    { inputs: chainOf({ fields: { criteria: [{ id: text, result: 'FAIL', evidence_refs: [] }] } }).loose },
  ];
}

test('text from files becomes no link, mention, image, tag, table or heading', () => {
  const check = async (text: string) => {
    for (const request of carrying(text)) {
      const nodes = await parse(request);
      const ofType = (type: string) => nodes.filter((node) => node.type === type);
      expect(nodes.map((node) => node.type).filter((type) => !OWN_NODES.includes(type))).toEqual([]);
      expect(ofType('heading')).toHaveLength(1);
      for (const { url } of ofType('link'))
        expect(url).toMatch(/^https:\/\/site\.example\/docs\/(contracts|guides|errors)\//);
      for (const { children } of ofType('strong')) expect(children[0].value).toMatch(OWN_LABELS);
      // A forge makes mentions, issue links and emoji of prose after Markdown is parsed.
      for (const { value } of ofType('text')) expect(value).not.toMatch(/[@#|`<$\n]|GH-\d|:\w+:|www\./);
      for (const { value } of ofType('inlineCode')) expect(value).not.toMatch(/[\u202e\u2028]/);
    }
  };
  return fc.assert(fc.property(hostile, check), { ...runs(60), examples: [[':white_check_mark:']] });
});

test('a summary has the digests, and links each failure to its rule', async () => {
  const { loose, verdict } = chainOf();
  const nodes = await parse({ inputs: [...loose, memoryFolder('project', ENTRIES.slice(1))] });
  expect(nodes.flatMap((node) => node.url ?? [])).toEqual([
    `${SITE}contracts/subject/#subject.missing`,
    `${SITE}guides/what-verification-proves/`,
    `${SITE}errors/subject-missing/`,
  ]);
  expect(nodes.map((node) => node.value)).toEqual(
    expect.arrayContaining([verdict.artifact_digest, verdict.acceptance_digest, verdict.subject_manifest_digest]),
  );
});

test('a FAIL is headed FAIL, with its findings and checks, and has no link unless a site is known', async () => {
  const receipt = receiptOf(chainOf().manifest, { exit_code: 1 });
  const findings = [{ id: 'F-1', summary: 'It is silent', evidence_refs: ['src/greet.ts:1'] }];
  const { loose } = chainOf({ fields: { verdict: 'FAIL', findings, evidence_refs: [receipt.reference] } });
  const markdown = toMarkdown(await verify({ inputs: [...loose, memoryFile('r.json', receipt.content)] }));
  expect(markdown).toMatch(/^### FAIL \(not compared with your files\): Greet the user\n/);
  expect(markdown).toContain('- ✗ `F-1` It is silent\\\n  ↳ `src/greet.ts:1`\n- ✗ `npm test` exited 1\n');
  expect(markdown).toContain('`subject.content`');
  expect(markdown).not.toContain('](');
});
