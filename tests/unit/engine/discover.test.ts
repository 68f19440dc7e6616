// Input that is arranged so that the wrong file could be selected, or the right one passed over.
import { describe, expect, test } from 'vitest';
import { parseJson } from '../../../src/lib/encoding/json.ts';
import { answersOf, exitCodeOf, memoryFile, memoryFolder, parseChangedPaths, verify } from '../../../src/lib/index.ts';
import {
  chainOf,
  ENTRIES,
  INTENT,
  jsonFile,
  problemsOf,
  sha256,
  stored,
  storeEntries,
  verdictOf,
} from '../../support/evidence.ts';

const { files, loose, manifest, tree, verdict } = chainOf({ scope: { exclusions: ['.agents', 'docs'] } });

test('a verdict in a tree cannot turn a loose FAIL into its intent', async () => {
  const fail = verdictOf(manifest, INTENT, { verdict: 'FAIL' });
  const project = memoryFolder('project', [...ENTRIES, stored(verdictOf(manifest, JSON.stringify(fail)))]);
  const result = await verify({ inputs: [jsonFile('fail.json', fail), files.manifest, files.intent, project] });
  expect([answersOf(result).record.result, exitCodeOf(result)]).toEqual(['FAIL', 4]);
});

test('a loose verdict may have another as its intent', async () => {
  const review = jsonFile('review.json', verdictOf(manifest, JSON.stringify(verdict)));
  const result = await verify({ inputs: [review, files.verdict, files.manifest, tree] });
  expect([result.outcome, result.verdicts.length]).toEqual(['consistent', 1]);
});

test('a verdict that the user names as the intent is not selected', async () => {
  const store = memoryFolder('store', [stored(verdictOf(manifest, JSON.stringify(verdict)))]);
  const result = await verify({ inputs: [store, files.manifest], subject: tree, intent: files.verdict });
  expect([problemsOf(result), result.verdicts.length]).toEqual([[], 1]);
});

test('a wrong loose intent fails even where the right one is found, and with several verdicts', async () => {
  const second = jsonFile('second.json', verdictOf(manifest, INTENT, { checked: ['all'] }));
  for (const more of [[], [second]]) {
    const { checks } = await verify({ inputs: [...loose, ...more, tree, memoryFile('my-intent.md', INTENT.trim())] });
    const problems = checks.filter(({ status }) => status !== 'ok');
    expect(problems).toMatchObject([
      { rule: 'chain.intent', status: 'failed', file: 'my-intent.md', cause: 'final-newline' },
    ]);
  }
});

test('under a pin, a large store’s other verdicts are only searched, and their intents and manifests are not read', async () => {
  async function filesRead(others: number) {
    const history = Array.from({ length: others }, (_, n) =>
      chainOf({ intent: `Task ${n}`, scope: { exclusions: [`${n}`] } }),
    );
    const store = memoryFolder('store', [...history, { verdict, manifest, intent: INTENT }].flatMap(storeEntries));
    const opened = new Set();
    const open = (path) => (opened.add(path), store.open(path));
    const result = await verify({ inputs: [{ ...store, open }], subject: tree, expect: verdict.artifact_digest });
    expect(exitCodeOf(result)).toBe(0);
    return opened.size;
  }
  expect([await filesRead(0), await filesRead(300)]).toEqual([3, 303]);
});

test.each([
  [{ expected: verdict.artifact_digest }, undefined, 'unknown key "expected"'],
  [{ changed: 'src/a.ts' }, undefined, '"changed" must be an array'],
  [{ expect: null }, undefined, '"expect" must be'],
  [{ subject: '.' }, undefined, '"subject" must be an input'],
  [{}, { expect: verdict.artifact_digest }, 'belongs in the request'],
])('the request %j with the options %j is refused', async (request, options, words) => {
  const refusal = { code: 'request.invalid', message: expect.stringContaining(words) };
  await expect(verify({ inputs: [...loose, tree], ...request }, options)).rejects.toMatchObject(refusal);
});

test('a loose file past the limit is refused by its size, unread', async () => {
  const read = () => Promise.reject(new Error('read'));
  const huge = { type: 'file', name: 'disk.img', bytes: { size: 65 * 2 ** 30, read, stream: read } };
  expect(problemsOf(await verify({ inputs: [...loose, tree, huge] }))).toEqual(['unchecked input.limit']);
});

test('a large JSON file in a tree is read whole only if it may be evidence', async () => {
  const padding = ' '.repeat(17 * 2 ** 20);
  const store = memoryFolder('store', [
    stored(verdict),
    { path: 'data.json', content: `{"name":"caf\\u00e9"${padding}}` },
    { path: 'm.json', content: padding + JSON.stringify(manifest).replace('schema_', '\\u0073chema_') },
  ]);
  const readWhole = [];
  const open = async (path) => {
    const bytes = await store.open(path);
    return { ...bytes, read: () => (readWhole.push(path), bytes.read()) };
  };
  expect(problemsOf(await verify({ inputs: [{ ...store, open }, files.intent], subject: tree }))).toEqual([]);
  expect(readWhole.filter((path) => !path.includes('/'))).toEqual(['m.json']);
});

test('a cut verdict beside whole ones is reported where their own folder is supplied', async () => {
  const folder = memoryFolder('sha256', [
    { path: `${verdict.artifact_digest}.json`, content: JSON.stringify(verdict) },
    { path: `${sha256('cut')}.json`, content: '{"verdict":"FAIL","crit' },
    { path: `${manifest.canonical_manifest_digest}.json`, content: JSON.stringify(manifest) },
  ]);
  expect(problemsOf(await verify({ inputs: [folder, files.intent, tree] }))).toEqual(['failed json.syntax']);
});

describe.each(['a.json', 'z.json'])('a copy of the manifest with malformed git_metadata, named %s', (name) => {
  const copy = { ...manifest, git_metadata: { commit: true } };

  test('is reported when it is loose', async () => {
    const result = await verify({ inputs: [...loose, jsonFile(name, copy), tree] });
    expect(problemsOf(result)).toEqual(['failed manifest.shape']);
  });

  test('gives way to the sound one in a tree', async () => {
    const copies = Object.entries({ [name]: copy, 'm.json': manifest });
    const entries = copies.map(([path, value]) => ({ path, content: JSON.stringify(value) }));
    const inputs = [files.verdict, files.intent, memoryFolder('evidence', entries), tree];
    expect(problemsOf(await verify({ inputs }))).toEqual([]);
  });
});

test.each(['a', 'b', 'c', 'd'])('of two verdicts from one instant the matching one is the latest (%s)', async (id) => {
  const other = chainOf({
    entries: [{ path: 'README.md', content: 'Earlier\n' }],
    scope: { declared_roots: ['README.md'] },
    fields: { verdict: 'FAIL', author_context_id: id },
  });
  const result = await verify({ inputs: [...loose, ...other.loose, tree], changed: ['src/greet.ts'] });
  expect(problemsOf(result)).toEqual(['unchecked subject.content']);
  expect(answersOf(result).record.detail).toBe('The latest intact verdict is PASS.');
});

test.each([
  ['--name-status', 'M\tdocs/a.md\n'],
  ['--numstat', '1\t1\tdocs/a.md\n'],
  ['git status', '?? docs/a.md\n'],
  ['JSON', '["docs/a.md"]\n'],
  ['one line', 'README.md docs/a.md\n'],
  ['commas', 'README.md,docs/a.md\n'],
  ['an indented paste', '  docs/a.md\n'],
  ['backslashes', 'docs\\a.md\r\n'],
  ['UTF-16', Buffer.from('\ufeffdocs', 'utf16le').toString()],
])('a list of changed paths garbled by %s is not taken to be in scope', async (_, list) => {
  const result = await verify({ inputs: [...loose, tree], changed: parseChangedPaths(list) });
  expect(result.checks.filter(({ rule }) => rule === 'subject.coverage')).toMatchObject([{ status: 'unchecked' }]);
});

test('deleted files with spaces in their names, and a folder of judged files, are in scope', async () => {
  const result = await verify({ inputs: [...loose, tree], changed: ['Copy of README.md', 'gone/a b.md', 'src'] });
  expect(problemsOf(result)).toEqual([]);
  expect(result.checks.at(-1).message).toMatch(/^3 changed paths, all in scope. 2 not in the manifest/);
});

test('a long run of blanks is padding between values and text inside a string', () => {
  const blanks = ' '.repeat(70_000);
  const parse = (text: string) => parseJson(Buffer.from(text));
  expect(parse(`${blanks}{"\\"${blanks}":true,${blanks}"\\" ":null}${blanks}`).problems).toEqual([]);
  expect(parse(`[\n1${blanks}2]`).problems).toMatchObject([{ rule: 'json.syntax', line: 2 }]);
});

test('problems under a long key do not each hold a copy of it', () => {
  const { problems } = parseJson(Buffer.from(`{"${'k'.repeat(100_000)}":{"a":null,"a":null}}`));
  expect(problems[0].pointer).toBe(`/${'k'.repeat(200)}…/a`);
});
