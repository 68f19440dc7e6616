import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { memoryFile, memoryFolder, verify, type MemoryEntry, type Progress } from '../../../src/lib/index.ts';
import { RunContext } from '../../../src/lib/run-context.ts';
import { ArchiveTree } from '../../../src/lib/sources/archive/tree.ts';
import { FolderTree } from '../../../src/lib/sources/folder.ts';
import { chainOf, ENTRIES, problemsOf, sha256 } from '../../support/evidence.ts';
import { tarOf, zipOf } from './packing.ts';

const { loose } = chainOf();
const [tar, zip] = [tarOf(ENTRIES), zipOf(ENTRIES)];
const problemsIn = async (name: string, ...parts: Uint8Array[]) =>
  problemsOf(await verify({ inputs: [...loose, memoryFile(name, Buffer.concat(parts))] }));

async function opened(input, context = new RunContext()) {
  const tree = new ArchiveTree(input);
  await tree.open({ hash: () => true, keep: () => false }, context);
  return tree;
}

test.each([1, 10_240, 65_550, 200_000])('a zip may be padded with %i zeros, and with nothing else', async (length) => {
  const zeros = Buffer.alloc(length);
  expect(await problemsIn('a.zip', zip, zeros)).toEqual([]);
  expect(await problemsIn('a.zip', zipOf(ENTRIES, { comment: 'A comment' }), zeros)).toEqual([]);
  expect(await problemsIn('a.zip', zip, zeros, Buffer.of(1))).toContain('failed archive.integrity');
  expect(await problemsIn('a.zip', zip, Buffer.of(1), zeros)).toContain('failed archive.integrity');
  expect(await problemsIn('a.zip', zip.subarray(0, -8), zeros)).toContain('failed archive.integrity');
});

test('a tar may be gzipped twice and no more, and each layer must be whole', async () => {
  const twice = gzipSync(gzipSync(tar));
  for (const name of ['a.tar.gz', 'a.tar.gz.gz', 'a.tgz.gz']) expect(await problemsIn(name, twice)).toEqual([]);
  expect(await problemsIn('a.tgz', gzipSync(twice))).toContain('unchecked input.format');
  expect(await problemsIn('a.tgz', twice.subarray(0, -1))).toContain('failed archive.integrity');
  expect(await problemsIn('a.tgz', gzipSync(gzipSync(tar).subarray(0, -1)))).toContain('failed archive.integrity');
});

test.each(['a.tar.xz', 'a.XZ', 'a.tar.zst', 'a.tar.bz2', 'a.tbz2', 'a.7z', 'a.rar', 'a.tar.lzma', 'a.tar.br'])(
  '%s gets advice, unless it is a tar after all',
  async (name) => {
    const { checks } = await verify({ inputs: [...loose, memoryFile(name, 'x'.repeat(600))] });
    expect(checks.find(({ file }) => file === name)).toMatchObject({ rule: 'input.format', hint: /tar -czf/ });
    expect(await problemsIn(name, tar)).toEqual([]);
  },
);

test.each([
  [['a.tgz'], 'a.tgz'],
  [['out/a.zip', '__MACOSX/out/._a.zip', 'out/.DS_Store', '._out'], 'out/a.zip'],
  [['a.tgz', 'b.tgz'], undefined],
  [['a.tgz', 'README.md'], undefined],
  [['README.md'], undefined],
])('the only archive among %j is %s', async (paths, only) => {
  const entries = paths.map((path) => ({ path, content: tar }));
  const tree = await opened(memoryFile('artifact.zip', zipOf(entries)));
  expect(tree.onlyArchive()?.path).toBe(only);
  expect(tree.onlyArchive()).toBe(tree.onlyArchive());
  if (only) expect(problemsOf(await verify({ inputs: [...loose, tree.onlyArchive().input] }))).toEqual([]);
});

test('an inner archive too large to keep is read from any offset', async () => {
  const inner = tarOf([{ path: 'large', content: Buffer.alloc(17 * 2 ** 20, 'abc') }, ...ENTRIES]);
  const outer = gzipSync(tarOf([{ path: 'a.tar', content: inner }]), { level: 1 });
  const { input } = (await opened(memoryFile('artifact.tgz', outer))).onlyArchive();
  for (const start of [5000, inner.length - 5000]) {
    const rest = Buffer.concat(await Array.fromAsync(input.bytes.stream(start)));
    expect(sha256(rest)).toBe(sha256(inner.subarray(start)));
  }
  expect((await opened(input)).files).toBe(ENTRIES.length + 1);
});

test('progress has a total for a folder, and a fraction for an archive', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  const seen: Progress[] = [];
  const context = new RunContext({ onProgress: (progress) => seen.push(progress) });
  const entries: MemoryEntry[] = ['a', 'b', 'c', 'd'].map((path) => ({ path, content: path }));
  const folder = memoryFolder('folder', entries);
  // As on a disk, each file is opened before the first has been read.
  const opening = new Promise(setImmediate);
  const open = (path) => opening.then(() => folder.open(path));
  await new FolderTree({ ...folder, open }).hashFiles(['a', 'b', 'c', 'd'], context);
  expect(seen.splice(0)[0]).toMatchObject({ name: 'folder', files: 1, totalFiles: 4, totalBytes: 4, fraction: 0.25 });

  const file = memoryFile('a.tar', tarOf(entries));
  async function* stream(start = 0) {
    for (let at = start; at < file.bytes.size; at += 1024) yield tarOf(entries).subarray(at, at + 1024);
  }
  await opened({ ...file, bytes: { ...file.bytes, stream } }, context);
  clock.mockRestore();
  expect([...new Set(seen.map(({ fraction }) => fraction))]).toEqual([0, 0.2, 0.4, 0.6, 0.8]);
});
