import * as fc from 'fast-check';
import { chmodSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deriveManifest } from '../../src/lib/index.ts';
import { diskInput, Store, storeVerdict, writeBundle } from '../../src/node/index.ts';
import { DRAFT, expectRefusal, FACTS, workspace } from '../support/cli.ts';
import { INTENT, json, manifestOf, sha256, verdictOf, writeFiles } from '../support/on-disk.ts';
import { runs } from '../support/runs.ts';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

test('the stored verdict is what another implementation seals, with upstream’s output keys', () => {
  const { derive, succeed, path, stored } = workspace();
  derive();
  const verdict = verdictOf(manifestOf(), DRAFT);
  const files = [
    `intents/sha256/${sha256(INTENT)}.intent`,
    `manifests/sha256/${verdict.subject_manifest_digest}.json`,
    `verdicts/sha256/${verdict.artifact_digest}.json`,
  ];
  expect(succeed('store-verdict', { json: true, output: 'json', 'helper-version': '1', 'base-manifest': '' })).toEqual({
    acceptance_digest: sha256(INTENT),
    artifact_digest: verdict.artifact_digest,
    idempotent: false,
    intent_ref: path(`store/${files[0]}`),
    intent_snapshot_idempotent: false,
    path: path(`store/${files[2]}`),
    verdict: 'PASS',
  });
  expect(stored()).toEqual(files);
  expect(readFileSync(path(`store/${files[2]}`), 'utf8')).toBe(`${json(verdict)}\n`);
  expect(succeed('store-verdict')).toMatchObject({ idempotent: true, intent_snapshot_idempotent: true });
});

const INTEGRITY = ['NOT_PROVEN', 'validate.integrity'];

test.each([
  [{ 'scope-result': 'FAIL' }, {}, ['FAIL', 'validate.scope']],
  [{ 'scope-result': 'NOT_PROVEN' }, {}, INTEGRITY],
  [{ 'validator-context-id': 'writer' }, {}, INTEGRITY],
  [{ 'validator-context-id': 'writer' }, { verdict: 'FAIL' }, INTEGRITY],
  [{ 'author-context-id': ' ' }, {}, INTEGRITY],
  [{ 'freshness-attester-id': '' }, {}, INTEGRITY],
  [{ 'scope-result': 'FAIL', 'author-context-id': '' }, {}, ['NOT_PROVEN', 'validate.scope', 'validate.integrity']],
  [{}, { not_checked: ['the rest'] }, INTEGRITY],
  [{}, { criteria: [{ id: 'AC-1', result: 'FAIL', evidence_refs: ['x'] }] }, INTEGRITY],
  [{}, { evidence_refs: [] }, INTEGRITY],
  [{}, { verdict: 'FAIL' }, ['FAIL']],
])('the flags %j and the draft %j give %j, intact', async (flags, fields, expected) => {
  const { succeed, verified, write } = workspace();
  write({ 'm.json': json(manifestOf()) });
  write({ 'draft.json': JSON.stringify({ ...DRAFT, ...fields }) });
  const { verdict, findings } = read(succeed('store-verdict', flags).path);
  expect([verdict, ...findings.map(({ id }) => id)]).toEqual(expected);
  expect(await verified('store')).toBe(4);
});

test('the runtime’s facts replace those that the draft states', () => {
  const { derive, succeed, write } = workspace();
  derive();
  write({ 'draft.json': JSON.stringify({ ...DRAFT, acceptance_digest: 'a'.repeat(64), author_context_id: 'other' }) });
  expect(read(succeed('store-verdict').path)).toEqual(verdictOf(manifestOf(), DRAFT));
});

test.each([
  ['the subject changed', { 'project/src/price.js': 'other' }, /subject.content +src\/price.js/],
  ['the draft is not JSON', { 'draft.json': '{\n"verdict": }' }, /json.syntax +draft.json:2:12/],
  ['the draft repeats a key', { 'draft.json': `{"verdict":"FAIL",${json(DRAFT).slice(1)}` }, /json.duplicate-key/],
  ['the draft has an unknown field', { 'draft.json': json({ ...DRAFT, score: 'A' }) }, /verdict.shape[^]*score/],
  ['the draft’s time is wrong', { 'draft.json': json({ ...DRAFT, validated_at: 'today' }) }, /verdict.timestamp/],
  ['the manifest was edited', { 'm.json': json({ ...manifestOf(), exclusions: ['x'] }) }, /manifest.digest/],
  ['the manifest is empty', { 'm.json': json(manifestOf({})) }, /lists nothing/],
])('nothing is written if %s', (_, files, words) => {
  const { run, write, stored } = workspace();
  write({ 'm.json': json(manifestOf()), ...files });
  expectRefusal(run('store-verdict'), words);
  expect(stored()).toEqual([]);
});

test('other content at the verdict’s address stays, and a NOT_PROVEN is stored beside it', () => {
  const { derive, succeed, write, path } = workspace();
  derive();
  const address = `store/verdicts/sha256/${verdictOf(manifestOf(), DRAFT).artifact_digest}.json`;
  write({ [address]: 'damaged' });
  expect(read(succeed('store-verdict').path).verdict).toBe('NOT_PROVEN');
  expect(readFileSync(path(address), 'utf8')).toBe('damaged');
});

test('whatever manifest and store-verdict write, verify accepts', async () => {
  const names = ['a', 'B', 'é', 'e\u0301', '😀', 'ｚ', 'a b', '[x]', '*', '-r', '.git', 'x.log', 'l\nf', '__proto__'];
  const file = fc.record({
    path: fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/d-')),
    content: fc.uint8Array(),
    kind: fc.constantFrom('file', 'executable', 'link'),
    deleted: fc.boolean(),
  });
  const exclusions = fc.subarray(['*.log', '**/d-a', 'B', '[é]', '?/d-?']);
  const text = fc.string({ unit: 'binary', minLength: 1 });

  const accepted = async (drawn, exclude, intent, checked) => {
    const { verified, path } = workspace({ kept: 'always' });
    const derive = async (base) =>
      (await deriveManifest({ root: diskInput(path('project')), include: ['.'], exclude, base })).manifest;
    const files = drawn.filter((each) => !drawn.some((other) => other.path.startsWith(`${each.path}/`)));
    for (const { path: name, content, kind } of files) {
      const [place] = writeFiles(path('project'), { [name]: content });
      if (kind === 'executable') chmodSync(place, 0o755);
      if (kind === 'link') rmSync(place);
      if (kind === 'link') symlinkSync('../nowhere', place);
    }
    const base = await derive();
    for (const each of files) if (each.deleted) rmSync(path(`project/${each.path}`));
    const [store, manifest, draft] = [new Store(path('store')), await derive(base), { ...DRAFT, checked: [checked] }];
    const { verdict } = await storeVerdict({
      store,
      root: path('project'),
      manifest,
      base,
      intent,
      draft,
      facts: FACTS,
    });
    await writeBundle({ store, verdict: verdict.artifact_digest, out: path('bundle.tar.gz') });
    expect([await verified('store'), await verified('bundle.tar.gz')]).toEqual([0, 0]);
  };
  const files = fc.uniqueArray(file, { selector: ({ path }) => path });
  await fc.assert(fc.asyncProperty(files, exclusions, fc.uint8Array(), text, accepted), runs(15));
}, 3_600_000);
