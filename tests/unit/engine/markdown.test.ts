import * as fc from 'fast-check';
import { markdownToMdast } from 'satteri';
import { expect, test } from 'vitest';
import { memoryFile, memoryFolder, toMarkdown, verify, type VerifyRequest } from '../../../src/lib/index.ts';
import { chainOf, ENTRIES, jsonFile } from '../../support/evidence.ts';
import { runs } from '../../support/runs.ts';

const SITE = 'https://site.example/docs/';
const OWN_NODES = ['root', 'heading', 'paragraph', 'list', 'listItem', 'strong', 'text', 'inlineCode', 'link'];
const OWN_LABELS =
  /^(Do the files agree\?|What (does the verdict record|can no check show)\?|Digests|Failed|Not checked|Left unchecked by the validator)$/;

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
  const { loose, tree, verdict, files } = chainOf();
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
      for (const { url } of ofType('link')) expect(url).toMatch(/^https:\/\/site\.example\/docs\/contracts\//);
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
  expect(nodes.flatMap((node) => node.url ?? [])).toEqual([`${SITE}contracts/subject/#subject.missing`]);
  expect(nodes.map((node) => node.value)).toEqual(
    expect.arrayContaining([verdict.artifact_digest, verdict.acceptance_digest, verdict.subject_manifest_digest]),
  );
});
