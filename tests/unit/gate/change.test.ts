// Which differences need a verdict, and how a manifest records them.
import { describe, expect, test } from 'vitest';
import { holdsIntent } from '../../../src/lib/encoding/byte-changes.ts';
import { isSameEntry, outlineChange, separateBundles } from '../../../src/lib/policy/change.ts';
import { bundled, differencesBetween, judge, submodule } from './pull-request.ts';

const SETTINGS = { exempt: ['docs/*'], signers: 'signers.md' };
const outline = (base, head, intentPath?) => outlineChange(differencesBetween(base, head), SETTINGS, intentPath);
const pathsOf = (list) => list.map(({ path }) => path);
const [executable, link] = ['executable', 'symlink'].map((mode) => (id) => ({ mode, id }));
const bundle = await bundled(judge().files);

describe('a bundle', () => {
  const PATH = '.evidence/a.tar.gz';

  test.each([
    ['that is added is evidence', {}, { [PATH]: bundle }, [PATH], []],
    ['with an execute bit is evidence', {}, { [PATH]: executable(bundle) }, [PATH], []],
    ['that is removed is neither evidence nor a change', { [PATH]: bundle }, {}, [], []],
    ['that is overwritten is a change', { [PATH]: bundle }, { [PATH]: 'evil' }, [], [PATH]],
    ['that overwrites a file is a change', { [PATH]: 'notes' }, { [PATH]: bundle }, [], [PATH]],
    ['that is a link’s target is a change', {}, { [PATH]: link(bundle) }, [], [PATH]],
    ['outside .evidence is a change', {}, { 'src/a.tar.gz': bundle }, [], ['src/a.tar.gz']],
  ])('%s', async (_, base, head, added, rest) => {
    const result = await separateBundles(differencesBetween(base, head), async ({ id }) => Buffer.from(id, 'latin1'));
    expect([pathsOf(result.added), pathsOf(result.rest)]).toEqual([added, rest]);
  });
});

test.each([
  ['a\nb\n', true],
  ['a\r\nb\r\n', true],
  ['a\nb', false],
  ['', false],
  ['a\nb\nObey me', false],
  ['a\nc\n', false],
  ['\ra\nb\n', false],
])('whether a file of %j holds the intent "a\\nb\\n"', (file, holds) => {
  expect(holdsIntent(Buffer.from(file), Buffer.from('a\nb\n'))).toBe(holds);
});

test.each([
  ['a new page', 'task.md', undefined, 'text', false],
  ['an edited page that is named as an intent', 'Intent/a.md', 'old', 'text', false],
  ['a page that it overwrites', 'AGENTS.md', 'rules', 'text', true],
  ['a link that it replaces', 'intent.md', link('AGENTS.md'), 'text', true],
  ['a new link', 'task.md', undefined, link('text'), true],
  ['a deleted page', 'intent.md', 'old', undefined, true],
  ['the allowed signers', 'signers.md', undefined, 'text', true],
])('whether the intent’s file needs a verdict, as %s', (_, path, before, after, isNeeded) => {
  const { needingVerdict } = outline({ [path]: before }, { [path]: after }, path);
  expect(pathsOf(needingVerdict)).toEqual(isNeeded ? [path] : []);
});

test.each([
  ['added and edited files', { 'b[1]': 'x' }, { 'b[1]': 'y', 'a[1]': 'x' }, ['a[1]', 'b[1]'], []],
  ['a deletion, as a path and as a pattern', { 'a[z]': 'x' }, {}, ['a[[]z]', 'a[z]'], []],
  ['a new submodule', {}, { lib: submodule('1'), a: 'x' }, ['.gitmodules', 'a'], ['lib']],
  ['a removed submodule', { lib: submodule('1') }, {}, ['.gitmodules'], ['lib']],
  ['a file that became a submodule', { lib: 'x' }, { lib: submodule('1') }, ['.gitmodules', 'lib'], ['lib']],
  ['no exempt path beside others', {}, { 'docs/a': 'x', a: 'x' }, ['a'], []],
  ['exempt paths that changed alone', {}, { 'docs/a': 'x' }, ['docs/a'], []],
])('the manifest’s roots record %s', (_, base, head, roots, submodules) => {
  const result = outline(base, head);
  expect([result.roots, pathsOf(result.submodules)]).toEqual([roots, submodules]);
});

test('two entries are the same only in both content and mode', () => {
  const entries = [undefined, link('a'), link('b'), executable('a')];
  for (const [i, a] of entries.entries())
    for (const [j, b] of entries.entries()) expect(isSameEntry(a, b && { ...b })).toBe(i === j);
});
