// What the engine reads of a tree, and what it does when it cannot.
import { describe, expect, test } from 'vitest';
import { memoryFile, memoryFolder, Verifier, verify, webHasher, type FolderInput } from '../../../src/lib/index.ts';
import { chainOf, ENTRIES, INTENT, problemsOf } from '../../support/evidence.ts';
import { tarOf, zipOf } from './packing.ts';

/** The folder, with `before` called ahead of each listing and each opening. */
function watched(folder: FolderInput, before: (access: string) => unknown): FolderInput {
  return {
    ...folder,
    list: async (path) => (before(`list ${path}`), folder.list(path)),
    open: async (path) => (before(`open ${path}`), folder.open(path)),
  };
}

const failingAt = (folder: FolderInput, denied: string) =>
  watched(folder, (access) => {
    if (access === denied) throw new Error('Permission denied.');
  });

const { loose, files, tree } = chainOf();

describe('what is out of scope', () => {
  const others = ['node_modules/a/package.json', 'src/node_modules/b.js', '.git/HEAD', 'docs/a.md', 'src/a.log'];
  const scope = { declared_roots: ['README.md', 'bin', 'src'], exclusions: ['**/node_modules', '*.log'] };
  const project = memoryFolder('project', [...ENTRIES, ...others.map((path) => ({ path, content: '{}' }))]);
  const chain = chainOf({ scope });

  test('is neither listed nor read', async () => {
    const accesses: string[] = [];
    const result = await verify({ inputs: [...chain.loose, watched(project, (access) => accesses.push(access))] });
    expect(result.outcome).toBe('consistent');
    expect(accesses.sort()).toEqual(['list ', 'list bin', 'list src', ...ENTRIES.map(({ path }) => `open ${path}`)]);
  });

  test('is not hashed in an archive', async () => {
    const sizes: number[] = [];
    const digest = (bytes: Uint8Array<ArrayBuffer>) => (sizes.push(bytes.length), webHasher.digest(bytes));
    const archive = memoryFile('a.tar', tarOf([...ENTRIES, { path: 'node_modules/a.js', content: 'a'.repeat(9999) }]));
    const inputs = [...chainOf({ scope: { exclusions: ['node_modules'] } }).loose, archive];
    expect((await verify({ inputs }, { hasher: { ...webHasher, digest } })).outcome).toBe('consistent');
    expect(sizes).not.toContain(9999);
  });

  test('stays unread in the search for a lacking intent', async () => {
    const accesses: string[] = [];
    const inputs = [chain.files.verdict, chain.files.manifest, watched(project, (access) => accesses.push(access))];
    expect(problemsOf(await verify({ inputs }))).toEqual(['unchecked chain.intent']);
    expect(accesses.filter((access) => /node_modules|\.git|a\.(md|log)/.test(access))).toEqual([]);
  });
});

describe('a further input', () => {
  test('does not read a folder again', async () => {
    const accesses: string[] = [];
    const inputs = [files.verdict, files.manifest, watched(tree, (access) => accesses.push(access))];
    const verifier = new Verifier();
    expect((await verifier.verify({ inputs })).outcome).toBe('incomplete');
    accesses.length = 0;
    expect((await verifier.verify({ inputs: [...inputs, files.intent] })).outcome).toBe('consistent');
    expect(accesses).toEqual([]);
  });

  test.each([memoryFile('a.tar', tarOf(ENTRIES)), memoryFile('a.zip', zipOf(ENTRIES))])(
    'does not read $name again, even if the archive came first',
    async (archive) => {
      const verifier = new Verifier();
      expect((await verifier.verify({ inputs: [archive] })).outcome).toBe('unchecked');
      archive.bytes = memoryFile('', 'No longer an archive').bytes;
      expect((await verifier.verify({ inputs: [archive, ...loose] })).outcome).toBe('consistent');
    },
  );
});

describe('cancellation', () => {
  const changed = ENTRIES.with(0, { path: 'README.md', content: '# Greeter\r\n' });

  test.each([memoryFolder('a', changed), memoryFile('a.tar', tarOf(changed)), memoryFile('a.zip', zipOf(changed))])(
    'at any digest rejects, and the next run on $name is as if it were the first',
    async (subject) => {
      const request = { inputs: [...loose, subject] };
      let digests = 0;
      const hasherThat = (act: () => unknown) => ({
        ...webHasher,
        digest: (bytes: Uint8Array<ArrayBuffer>) => (act(), webHasher.digest(bytes)),
      });
      const { checks } = await verify(request, { hasher: hasherThat(() => digests++) });
      expect(digests).toBeGreaterThan(ENTRIES.length);
      for (let stopAt = 0; stopAt < digests; stopAt++) {
        const [verifier, controller] = [new Verifier(), new AbortController()];
        let left = stopAt;
        const hasher = hasherThat(() => left-- === 0 && controller.abort());
        await expect(verifier.verify(request, { hasher, signal: controller.signal })).rejects.toThrow(/abort/i);
        expect((await verifier.verify(request)).checks).toEqual(checks);
      }
    },
  );
});

describe('what cannot be read is unchecked, never failed', () => {
  test('a file, which is tried again in the next run', async () => {
    const verifier = new Verifier();
    const project = failingAt(tree, 'open bin/greet');
    expect(problemsOf(await verifier.verify({ inputs: [...loose, project] }))).toEqual([
      'unchecked input.unreadable bin/greet',
      'unchecked subject.content',
    ]);
    project.open = tree.open;
    expect((await verifier.verify({ inputs: [...loose, project] })).outcome).toBe('consistent');
  });

  test.each(['list src', 'list '])('a folder: %s', async (denied) => {
    const result = await verify({ inputs: [...loose, failingAt(tree, denied)] });
    expect(result.outcome).toBe('incomplete');
    expect(problemsOf(result)).toEqual(
      expect.arrayContaining(['unchecked subject.missing src/greet.ts', 'unchecked subject.extra']),
    );
  });

  test('a folder, for which a copy does not count', async () => {
    const result = await verify({ inputs: [...loose, failingAt(tree, 'list '), memoryFolder('backup', ENTRIES)] });
    expect(result).toMatchObject({ outcome: 'incomplete', subjectCandidates: ['backup', 'project'] });
  });

  test.each(['notes.txt', 'project.tar'])('%s, which has vanished', async (name) => {
    const gone = () => {
      throw new Error('There is no such file.');
    };
    const vanished = { ...memoryFile(name, ''), bytes: { size: 2048, read: gone, stream: gone } };
    expect(problemsOf(await verify({ inputs: [...loose, tree, vanished] }))).toEqual(['unchecked input.unreadable']);
  });

  test('the file that may be the intent', async () => {
    const evidence = failingAt(memoryFolder('evidence', [{ path: 'intent.md', content: INTENT }]), 'open intent.md');
    const result = await verify({ inputs: [files.verdict, files.manifest, tree, evidence] });
    expect(problemsOf(result).sort()).toEqual(['unchecked chain.intent', 'unchecked input.unreadable']);
  });
});
