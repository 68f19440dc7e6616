// Every refusal has an entry, each message names its own, and the command prints it.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { errorEntries } from '../../scripts/error-entries.mjs';
import { summarise } from '../../src/lib/index.ts';
import { ENTRY_IDS, requireEveryEntry } from '../../src/site/error-index.ts';
import { entryFinder, withExamples } from '../../src/site/search/messages.ts';
import { workspace } from '../support/cli.ts';
import { answer, judgment, makeProject, SOLVE } from '../support/workflow.ts';

const entries = errorEntries();
const pages = entries.map(({ name }) => ({ id: `errors/${name}` }));

test('an id with no entry, or an entry with no id, stops the build', () => {
  expect(() => requireEveryEntry(pages)).not.toThrow();
  expect(() => requireEveryEntry(pages.filter(({ id }) => id !== 'errors/gate-base'))).toThrow(
    'gate-base.md is missing',
  );
  expect(() => requireEveryEntry([...pages, { id: 'errors/other' }])).toThrow('other.md explains no id');
});

test('each entry has an example and the ways out, under words that the source prints', () => {
  const source = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => /^(lib|node|cli)\b.*\.ts$/.test(path))
    .map((path) => readFileSync(`src/${path}`, 'utf8').toLowerCase().replaceAll('_', ' '))
    .join();
  // Messages are put together from parts, so it is enough that the words around one value, or three in a row, are there.
  const isPrinted = (title) => {
    const text = title.toLowerCase().replaceAll('_', ' ');
    const parts = [...text.split(/"[^"]*"|: /), ...Array.from(text.matchAll(/\b(?=(\S+ \S+ \S+))/g), ([, run]) => run)];
    return parts.some((part) => part.trim().length > 3 && source.includes(part));
  };
  const isWhole = ({ title, body }) => body.includes('```text') && body.includes('## What to do') && isPrinted(title);
  expect(entries.filter((entry) => !isWhole(entry)).map(({ name }) => name)).toEqual([]);
});

test('a title finds its entry whatever its values, and ordinary words find none', () => {
  const find = entryFinder(withExamples(entries));
  // These are one message for five formats. The id in front of it tells them apart.
  const own = entries.filter(({ title }) => !/^The field ".*" is missing/.test(title));
  const asMine = (title) => title.replace(/"[^"]*"/g, '"lib/mine.py"').replace(/\b\d+\b/g, '47');
  expect(own.map(({ title }) => find(asMine(title)))).toEqual(own.map(({ name }) => name));
  expect(find('x manifest.shape  m.json The field "entries" is missing.')).toBe('manifest-shape');
  expect(find('chain.verdict')).toBe('chain-verdict');
  for (const words of ['old tests', 'the old tests', 'how do I sign a verdict', 'verdict.digest', 'ADR 17'])
    expect(find(words), words).toBeUndefined();
});

test('explain prints every entry, lists them, and names an id that it lacks', () => {
  const { run } = workspace();
  const all = run('explain', {}, [...ENTRY_IDS.values()]);
  expect(entries.filter(({ title }) => !all.stdout.includes(title))).toEqual([]);
  expect(all.stdout).not.toMatch(/```|\]\(\//);
  expect(run('explain', {}, ['tests.unit']).stdout).toMatch(/^The old tests[^]*\nWhat to do\n/);
  expect(run('explain', { site: 'https://example.org/x' }, ['tests']).stdout).toContain(
    '(https://example.org/x/reference/old-tests/',
  );
  expect(run('explain').stdout.trim().split('\n')).toHaveLength(entries.length);
  expect(run('explain', {}, ['tests', 'nothing'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/no entry for "nothing"[^]*To learn more: ao-evidence explain request\.invalid\n$/),
  });
});

test('explain works where the settings cannot be read', () => {
  const { run, write } = workspace();
  write({ 'ao-evidence.json': '{ "checks": ' });
  expect(run('explain', {}, ['settings.invalid'])).toMatchObject({ status: 0, stderr: '' });
});

test('a result names the entries that explain it, and a validator’s own finding names none', async () => {
  const findings = [{ id: 'tests.missing', summary: 'No test.', evidence_refs: ['src/count'] }];
  const entriesAfter = async (edit, validate) => {
    const project = makeProject({ validate });
    project.sh(edit);
    return summarise((await project.validate()).verification).entries;
  };
  expect(await entriesAfter('echo 3 > src/count', 'exit 1')).toEqual(['check']);
  expect(await entriesAfter(SOLVE, 'exit 1')).toEqual(['validate.integrity']);
  expect(await entriesAfter(SOLVE, answer(judgment('PASS', 'FAIL', { findings })))).toEqual(['FAIL']);
  expect(await entriesAfter(SOLVE, answer(judgment()))).toEqual([]);
});
