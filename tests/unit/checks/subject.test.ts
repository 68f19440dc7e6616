// What a tree or a list of changed paths cannot show is never taken to match.
import { describe, expect, test } from 'vitest';
import { memoryFolder, parseChangedPaths, verify } from '../../../src/lib/index.ts';
import { chainOf, ENTRIES, jsonFile, manifestOf, storeEntries } from '../../support/evidence.ts';
import { bundled } from '../gate/pull-request.ts';
import { denying, endOf } from './verified.ts';

const { loose, tree, files } = chainOf();
const file = (path) => ({ path, content: path });

test.each([
  ['a\r\n\r\n \nb\n', ['a', 'b']],
  ['a\nb\0"c"\0', ['a\nb', '"c"']],
  ['\ufeff././a\n../b\nc/./d\n\ufeffe', ['a', '../b', 'c/./d', '\ufeffe']],
  ['"caf\\303\\251 \\"1\\"\\t\\\\"\n"\\357\\273\\277a"', ['café "1"\t\\', '\ufeffa']],
  ['"a"b\na"b"', ['"a"b', 'a"b"']],
])('the changed paths in %j', (text, paths) => {
  expect(parseChangedPaths(text)).toEqual(paths);
});

describe('changed paths', () => {
  test.each(['../a', '..', 'src/..', 'src/../../a', '/etc/passwd'])('that leave the tree fail: %s', async (path) => {
    expect(await endOf([...loose, tree], { changed: [path] })).toEqual([1, `failed subject.coverage ${path}`]);
  });

  test('are unchecked where one is empty', async () => {
    expect(await endOf([...loose, tree], { changed: [''] })).toEqual([3, 'unchecked subject.coverage']);
  });

  test('are unchecked without a manifest', async () => {
    expect(await endOf([files.verdict], { changed: ['a'] })).toContain('unchecked subject.coverage');
  });

  test.each([[[]], [[{ path: 'src/lib/gone', kind: 'deletion', executable: false }]]])(
    'are unchecked for a folder with no judged file in it, as a submodule is (%#)',
    async (deleted) => {
      const base = manifestOf([file('a'), ...deleted.map(({ path }) => file(path))]);
      const entries = [...manifestOf([file('a')]).entries, ...deleted];
      const scope = { entries, base_manifest_digest: base.canonical_manifest_digest };
      const project = memoryFolder('project', [file('a')]);
      const empty = { '': [...(await project.list('')), { name: 'src', kind: 'folder' }], 'src/lib': [] };
      const listings = { ...empty, src: [{ name: 'lib', kind: 'folder' }] };
      const inputs = [...chainOf({ scope }).loose, jsonFile('base.json', base)];
      const subject = { ...project, list: async (path) => listings[path] };
      expect(await endOf(inputs, { subject, changed: ['a', 'src/lib'] })).toEqual([
        3,
        'unchecked subject.coverage src/lib',
      ]);
    },
  );
});

describe('a manifest of deletions', () => {
  const base = manifestOf([file('a'), file('b'), file('src/c')], { declared_roots: ['a', 'b', 'src'] });
  const entries = base.entries.map(({ path }) => ({ path, kind: 'deletion', executable: false }));
  const scope = { declared_roots: base.declared_roots, entries, base_manifest_digest: base.canonical_manifest_digest };
  const inputs = [...chainOf({ scope }).loose, jsonFile('base.json', base)];
  const changed = ['a', 'b', 'src/c'];

  test('holds only where the changed paths list them all', async () => {
    const subject = memoryFolder('project', [file('other')]);
    expect(await endOf(inputs, { subject, changed })).toEqual([0]);
    expect(await endOf(inputs, { subject, changed: ['a'] })).toEqual([3, 'unchecked subject.content']);
  });

  test.each([
    [[], []],
    [[file('a')], ['failed']],
  ])('is not said to hold in a folder that cannot be listed (%#)', async (back, statuses) => {
    const subject = denying(memoryFolder('project', [...back, file('src/c')]), 'src');
    const { checks } = await verify({ inputs, subject, changed });
    expect(checks.filter(({ rule }) => rule === 'subject.deletion').map(({ status }) => status)).toEqual(statuses);
  });
});

test('an unreadable file and an unlisted folder are both unchecked', async () => {
  expect(await endOf(loose, { subject: denying(tree, 'README.md', 'bin') })).toContain('unchecked subject.content');
});

test.each([
  ['is edited', memoryFolder('project', ENTRIES.with(0, file('README.md')))],
  ['has an unreadable file', denying(tree, 'README.md')],
  ['has a folder that cannot be listed', denying(tree, 'bin')],
  ['has an unlisted folder of no judged file', denying(memoryFolder('project', [...ENTRIES, file('a/b')]), 'a')],
])('a subject that %s is not reported as matching', async (_, subject) => {
  expect((await verify({ inputs: loose, subject })).manifests).toMatchObject([{ matchesSubject: false }]);
});

describe('in a folder that shows no links', () => {
  const link = { path: 'lib', kind: 'symlink', content: 'src' };
  const blind = (...paths) => memoryFolder('project', paths.map(file), ['links']);

  test('a manifest of links alone is unchecked', async () => {
    expect(await endOf(chainOf({ entries: [link] }).loose, { subject: blind() })).toEqual([
      3,
      'unchecked subject.content',
      'unchecked subject.kind',
    ]);
  });

  test('a file beneath a listed link is unchecked, and a missing folder fails', async () => {
    const { loose } = chainOf({ entries: [link, file('a'), file('src/b')] });
    expect(await endOf(loose, { subject: blind('a', 'lib/b') })).toEqual([
      1,
      'failed subject.missing src/b',
      'unchecked subject.extra',
      'unchecked subject.kind',
    ]);
  });
});

test('an edit to the only file beside a deletion fails, though both are among the changed paths', async () => {
  const base = manifestOf([file('a'), file('b')]);
  const entries = [base.entries[0], { path: 'b', kind: 'deletion', executable: false }];
  const { loose } = chainOf({ scope: { entries, base_manifest_digest: base.canonical_manifest_digest } });
  const request = { subject: memoryFolder('project', [{ path: 'a', content: 'edited' }]), changed: ['a', 'b'] };
  expect(await endOf([...loose, jsonFile('base.json', base)], request)).toEqual([1, 'failed subject.content a']);
});

test.each([
  ['.evidence/a.tar.gz', 'file', 0],
  ['.evidence/a.tar.gz', 'symlink', 1],
  ['src/a.tar.gz', 'file', 1],
])('a bundle is no extra file only as a file in .evidence: %s, a %s', async (path, kind, exit) => {
  const content = Buffer.from(await bundled(storeEntries(chainOf())), 'latin1');
  const subject = memoryFolder('project', [...ENTRIES, { path, kind, content }]);
  expect(await endOf(loose, { subject })).toEqual(exit ? [1, `failed subject.extra ${path}`] : [0]);
});
