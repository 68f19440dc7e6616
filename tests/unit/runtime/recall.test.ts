import { chmodSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recallFor } from '../../../src/node/memory/recall.ts';
import { scratchFolder } from '../../support/cli.ts';
import { reviewBundle, reviewPath, topicPage, writeReviewed } from '../../support/memory.ts';
import { writeFiles } from '../../support/on-disk.ts';

const PAGE = topicPage();
const QUERY = 'rounded invoices';
const LOCKS = topicPage({
  title: 'Database migrations take table locks',
  description: 'An index built in a migration blocks writers.',
  applicability: 'Changes to the schema of a large table.',
  action: 'Build the index concurrently, and test on a copy.',
});
const pathsFor = async (folder, text) => (await recallFor(folder, text)).pages.map(({ path }) => path);

async function memory() {
  const folder = scratchFolder();
  await writeReviewed(folder, 'money.md', PAGE);
  await writeReviewed(folder, 'locks.md', LOCKS);
  await writeReviewed(
    folder,
    'dates.md',
    topicPage({
      title: '日付の比較は時差に注意',
      description: 'Проверяйте часовой пояс',
      applicability: '-x',
      action: '-x',
    }),
  );
  return folder;
}

test('a reviewed page comes with its support, its limits and its review', async () => {
  expect(await recallFor(await memory(), QUERY)).toMatchObject({
    outcome: 'match',
    warnings: [],
    pages: [
      {
        path: 'money.md',
        support: ['docs/incident.md'],
        limitations: 'Seen in one service only.',
        stale: false,
        review: { bundle: reviewPath('money.md', PAGE) },
      },
    ],
  });
});

test.each([
  ['migration', ['locks.md']],
  ['# Add a discount\n\n## Acceptance\n\n- AC-1: The invoice shows the price after the discount.\n', ['money.md']],
  ['Add an index to the orders table in a migration', ['locks.md']],
  ['ログの日付を比較する', ['dates.md']],
  ['ЧАСОВОЙ ПОЯС', ['dates.md']],
  ['the', []],
  ['copy', []],
  ['test the code', []],
  ['Limitations of one service', []],
  ['Draw a round avatar in the header', []],
  ['# Sort the table\n\n## Acceptance\n\n- AC-1: A click on a column sorts it, and a test shows that.\n', []],
])('%j recalls %j', async (text, paths) => expect(await pathsFor(await memory(), text)).toEqual(paths));

test('a word that most pages have chooses none, and only the best few are given', async () => {
  const folder = scratchFolder();
  for (const topic of ['queues', 'caches', 'logins', 'exports', 'emails', 'refunds']) {
    await writeReviewed(folder, `${topic}.md`, topicPage({ title: `Billing ${topic}` }));
  }
  expect(await pathsFor(folder, 'billing')).toEqual([]);
  const paths = await pathsFor(folder, 'billing refunds: rounding loses cents on each line, with tax');
  expect([paths[0], paths.length]).toEqual(['refunds.md', 3]);
});

const FAILED = { verdict: 'FAIL', findings: [{ id: 'F-1', summary: 'Unsupported.', evidence_refs: ['x'] }] };
const withBundle = (make) => async (folder) =>
  writeFiles(folder, { 'a.md': PAGE, [reviewPath('a.md', PAGE)]: await make() });
const rewritten = (text) => async (folder) => (
  await writeReviewed(folder, 'a.md', PAGE),
  writeFiles(folder, { 'a.md': text })
);

test.each([
  ['draft', (folder) => writeReviewed(folder, 'a.md', topicPage({ status: 'draft' }))],
  ['retired', (folder) => writeReviewed(folder, 'a.md', topicPage({ status: 'deprecated' }))],
  [
    'unreviewed',
    (folder) =>
      writeFiles(folder, { 'a.md': topicPage({ more: 'verified: {by: human:a, at: 2026-01-01T00:00:00Z}\n' }) }),
  ],
  ['edited', rewritten(`${PAGE}\n`)],
  ['line_endings', rewritten(PAGE.replaceAll('\n', '\r\n'))],
  ['bad_review', (folder) => writeReviewed(folder, 'a.md', PAGE, FAILED)],
  [
    'bad_review',
    (folder) => writeReviewed(folder, 'a.md', PAGE, { author_context_id: 'one', validator_context_id: 'one' }),
  ],
  [
    'bad_review',
    (folder) =>
      writeReviewed(folder, 'a.md', PAGE, { criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['x'] }] }),
  ],
  ['bad_review', withBundle(() => reviewBundle('a.md', LOCKS))],
  ['bad_review', withBundle(async () => (await reviewBundle('a.md', PAGE)).subarray(0, 300))],
])('%#: a page is withheld as %s', async (reason, arrange) => {
  const folder = scratchFolder();
  await arrange(folder);
  expect(await recallFor(folder, QUERY)).toMatchObject({
    outcome: 'no_match',
    pages: [],
    withheld: [{ path: 'a.md', reason }],
  });
});

test('an old page in a subfolder is still offered, past many unreviewed ones and a corrupt one', async () => {
  const folder = scratchFolder();
  await writeReviewed(folder, 'z.md', topicPage({ more: 'stale_after: 2020-01-01T00:00:00Z\n' }));
  writeFiles(folder, { 'billing/index.md': '', 'bad.md': 'title: round invoice' });
  renameSync(join(folder, 'z.md'), join(folder, 'billing/z.md'));
  for (let index = 0; index < 120; index++) writeFiles(folder, { [`a${index}.md`]: PAGE });
  expect((await recallFor(folder, QUERY)).pages).toMatchObject([{ path: 'billing/z.md', stale: true }]);
});

test('a corrupt page is a warning', async () => {
  const folder = await memory();
  writeFiles(folder, { 'bad.md': 'round invoice' });
  expect(await recallFor(folder, QUERY)).toMatchObject({
    outcome: 'match',
    warnings: [expect.stringMatching(/bad.md is no valid/)],
  });
});

test('no location is its own answer, and none is created', async () => {
  const missing = join(scratchFolder(), 'memory');
  for (const folder of [undefined, missing]) expect((await recallFor(folder, QUERY)).outcome).toBe('no_location');
  expect(existsSync(missing)).toBe(false);
});

test.each(['.', 'reviews', 'money.md'])('denied access to %s is never "no match"', async (name) => {
  const folder = await memory();
  chmodSync(folder, 0o755);
  chmodSync(join(folder, name), 0);
  // Root may read anything.
  const user = process.geteuid();
  process.seteuid(user || 65534);
  const { outcome } = await recallFor(folder, QUERY).finally(() => process.seteuid(user));
  chmodSync(join(folder, name), 0o700);
  expect(outcome).toBe('denied');
});
