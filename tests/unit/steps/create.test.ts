import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { earlierVerdictReference } from '../../../src/lib/contracts/references.ts';
import { signaturePath, storePath } from '../../../src/lib/contracts/store-layout.ts';
import * as lib from '../../../src/lib/index.ts';
import { collectEvidence, Store, storeVerdict } from '../../../src/node/index.ts';
import { StoreReader } from '../../../src/node/store/reader.ts';
import { DRAFT, FACTS, scratchFolder } from '../../support/cli.ts';
import { FILES, INTENT, manifestOf, sha256, writeFiles } from '../../support/on-disk.ts';

const manifest = manifestOf();
const request = (fields = {}) => ({ intent: INTENT, manifest, facts: FACTS, draft: { ...DRAFT, ...fields } });

function receiptOf(ending = {}, about = manifest) {
  const [time, nothing] = ['2026-10-01T09:00:00Z', { sha256: sha256(''), bytes: 0 }];
  const run = { command: ['npm', 'test'], exit_code: 0, signal: null, timed_out: false, ...ending };
  return lib.createReceipt({
    run: { ...run, started_at: time, finished_at: time, stdout: nothing, stderr: nothing },
    manifest: about,
  });
}

describe('manifests', () => {
  test('entries in any order give what another implementation derives, with deletions from the base', async () => {
    const entries = manifest.entries.toReversed();
    expect(await lib.createManifest({ include: ['./'], entries })).toEqual({ manifest, warnings: [] });
    const later = await lib.createManifest({ include: ['.'], entries: entries.slice(1), base: manifest });
    expect(later.manifest.entries.map(({ kind }) => kind)).toEqual(['file', 'deletion']);
  });

  test.each([
    [{ include: ['docs'] }, 'manifest.invalid'],
    [{ include: ['../x'] }, 'request.invalid'],
    [{ include: [] }, 'request.invalid'],
    [{ entries: [manifest.entries[0], manifest.entries[0]] }, 'manifest.invalid'],
  ])('%j is refused as %s', async (fields, code) => {
    await expect(lib.createManifest({ include: ['.'], entries: manifest.entries, ...fields })).rejects.toMatchObject({
      code,
    });
  });

  test('a .git at any depth is warned of, with an exclusion that removes it', async () => {
    const paths = ['.git/HEAD', 'vendor/a/.git', 'vendor/a/b/.git/HEAD', '.github/x', 'a.git'];
    const root = lib.memoryFolder(
      'project',
      paths.map((path) => ({ path, content: '' })),
    );
    expect((await lib.deriveManifest({ root, include: ['.'] })).warnings).toEqual([
      expect.stringMatching(/lists ".git", "vendor\/a\/.git", "vendor\/a\/b\/.git",.* exclude .git exclude '\*\/.git'/),
    ]);
    expect((await lib.deriveManifest({ root, include: ['.'], exclude: ['.git', '*/.git'] })).warnings).toEqual([]);
  });

  test('a write scope matches the path that it spells', () => {
    expect(lib.outsideWriteScope(['pages/[id].tsx', 'other'], ['pages/[id].tsx'])).toEqual(['other']);
  });
});

describe('a PASS', () => {
  const lowered = (words) => ({ verdict: { verdict: 'NOT_PROVEN' }, warnings: [expect.stringMatching(words)] });

  test.each([
    [{ exit_code: 1 }, /"npm test" exited 1/],
    [{ timed_out: true }, /timed out/],
    [{ exit_code: null, signal: 'SIGKILL' }, /ended by SIGKILL/],
  ])('cannot rest on a check with %j, which a finding may cite', async (ending, words) => {
    const { reference, file } = await receiptOf(ending);
    const evidence_refs = [reference];
    const make = (fields) => lib.createVerdict({ ...request(fields), receipts: [file] });
    expect(await make({ evidence_refs })).toMatchObject(lowered(words));
    expect(await make({ criteria: DRAFT.criteria.map((each) => ({ ...each, evidence_refs })) })).toMatchObject(
      lowered(words),
    );
    expect((await make({ findings: [{ id: 'F-1', summary: 'Flaky.', evidence_refs }] })).verdict.verdict).toBe('PASS');
  });

  test('cannot cite a receipt that is nowhere', async () => {
    const { reference } = await receiptOf();
    for (const cited of [reference, reference.slice(0, -1)]) {
      expect(await lib.createVerdict(request({ evidence_refs: [cited] }))).toMatchObject(lowered(/was not found/));
    }
  });

  test('must judge every criterion, however the intent was saved', async () => {
    const partial = request({ criteria: DRAFT.criteria.slice(0, 1) });
    for (const intent of [
      INTENT,
      `\ufeff${INTENT.replaceAll('\n', '\r\n')}`,
      Buffer.from(`${INTENT}caf\xe9`, 'latin1'),
    ]) {
      expect(await lib.createVerdict({ ...partial, intent })).toMatchObject(lowered(/does not judge AC-10/));
    }
    const intent = Buffer.from(`\ufeff${INTENT}`, 'utf16le');
    expect(await lib.createVerdict({ ...partial, intent })).toMatchObject(lowered(/UTF-16/));
  });

  test('goes from values in memory to a bundle that verifies', async () => {
    const { reference, file } = await receiptOf();
    const { verdict, files } = await lib.createVerdict({
      ...request({ evidence_refs: [reference] }),
      receipts: [file],
    });
    const { content } = await lib.createBundle({ verdict: verdict.artifact_digest, files });
    const subject = lib.memoryFolder(
      'project',
      Object.entries(FILES).map(([path, content]) => ({ path, content })),
    );
    expect(lib.exitCodeOf(await lib.verify({ inputs: [lib.memoryFile('b.tgz', content)], subject }))).toBe(0);
    const lacking = lib.createBundle({ verdict: verdict.artifact_digest, files: files.slice(1) });
    await expect(lacking).rejects.toMatchObject({ code: 'store.incomplete' });
  });
});

test('a cancelled run gets no receipt', async () => {
  await expect(receiptOf({ cancelled: true })).rejects.toThrow('cancelled');
});

describe('collecting from a store', () => {
  async function stored() {
    const store = new Store(scratchFolder());
    const put = async (fields) => (await storeVerdict({ ...request(fields), store })).verdict.artifact_digest;
    const collect = async (verdict) => (await collectEvidence({ store, verdict })).files.map(({ path }) => path);
    return { store, put, collect, verdict: await put({}) };
  }

  test('takes signatures and cited earlier verdicts, and reads no other verdict', async () => {
    const { store, put, collect, verdict: earlier } = await stored();
    const other = await put({ checked: ['something else'] });
    const verdict = await put({ evidence_refs: [earlierVerdictReference(earlier), `log:a.txt#sha256=${sha256('a')}`] });
    const signatures = [signaturePath(verdict), signaturePath(verdict, 3), signaturePath(earlier)];
    writeFiles(store.root, Object.fromEntries([...signatures, signaturePath(other)].map((path) => [path, 'signed'])));
    const list = vi.spyOn(StoreReader.prototype, 'list');
    const paths = await collect(verdict);
    expect(paths).toEqual(expect.arrayContaining([...signatures, storePath('verdict', earlier)]));
    expect(paths.join()).not.toContain(other);
    expect(new Set(list.mock.calls.flat())).toEqual(new Set(['verdicts/sha256']));
  });

  test('finds files under the names that older stores give them', async () => {
    const { store, collect, verdict } = await stored();
    const paths = await collect(verdict);
    mkdirSync(store.locate('out'));
    paths.forEach((path, index) => renameSync(store.locate(path), store.locate(`out/${index}.json`)));
    expect(await collect(verdict)).toEqual(paths);
  });

  test('follows no link out of the store', async () => {
    const { store, collect, verdict } = await stored();
    const [outside, intent] = [scratchFolder(), storePath('intent', sha256(INTENT))];
    writeFiles(outside, { secret: 'private', [intent]: readFileSync(store.locate(intent)) });
    rmSync(store.locate('intents'), { recursive: true });
    symlinkSync(join(outside, 'intents'), store.locate('intents'));
    symlinkSync(join(outside, 'secret'), store.locate(signaturePath(verdict)));
    expect((await collect(verdict)).map((path) => path.split('/')[0])).toEqual(['verdicts', 'manifests']);
  });
});
