import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mineStore } from '../../../src/node/memory/mine.ts';
import { scratchFolder } from '../../support/cli.ts';
import { storeFailure } from '../../support/memory.ts';
import { writeFiles } from '../../support/on-disk.ts';

test('a class and a failing check in three intents are reported, each with its verdicts', async () => {
  const store = scratchFolder();
  const digests = [
    ['# A', 'off-by-one'],
    ['# B', 'Off by one'],
    ['# C', 'off_by_one'],
    ['# C', 'off-by-one'],
  ].map(([intent, kind]) => storeFailure(store, intent, kind, { checks: { 'npm test': 1, 'npm run lint': 0 } }));
  const { recurring, ...counts } = await mineStore(store);
  expect(counts).toEqual({ verdicts_read: 4, intents_read: 3, verdicts_left_out: 0, warnings: [] });
  expect(recurring.map(({ kind, name }) => [kind, name])).toEqual([
    ['failing_check', 'npm test'],
    ['finding_class', expect.stringMatching(/off.by.one/i)],
  ]);
  for (const { intents } of recurring) {
    expect(intents.map(({ title }) => title).sort()).toEqual(['A', 'B', 'C']);
    expect(intents.flatMap(({ verdicts }) => verdicts).sort()).toEqual(digests.sort());
  }
});

test('many rounds on one intent, saved with any line endings, count once', async () => {
  const store = scratchFolder();
  for (const intent of ['# A\n\nText\n', '# A\r\n\r\nText\r\n', '\ufeff# A\n\nText', '# B'])
    storeFailure(store, intent, 'race');
  expect(await mineStore(store)).toMatchObject({ recurring: [], verdicts_read: 4, intents_read: 2 });
});

test('only the newest verdicts are read, and a damaged one is a warning and no evidence', async () => {
  const store = scratchFolder();
  const [oldest, damaged] = ['# A', '# B', '# C'].map(
    (intent) => `verdicts/sha256/${storeFailure(store, intent, 'race')}.json`,
  );
  utimesSync(join(store, oldest), 0, 0);
  expect((await mineStore(store)).recurring).toHaveLength(1);
  expect(await mineStore(store, { limit: 2 })).toMatchObject({ recurring: [], verdicts_left_out: 1 });
  writeFiles(store, { [damaged]: '{' });
  expect(await mineStore(store)).toMatchObject({ recurring: [], warnings: [expect.stringMatching(/damaged/)] });
  expect(await mineStore(join(store, 'none'))).toMatchObject({
    recurring: [],
    warnings: [expect.stringMatching(/no store/)],
  });
});
