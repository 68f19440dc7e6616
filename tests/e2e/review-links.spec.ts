// Where a review's citations and decisions lead, on the site and in the files that the command writes.
import { expect } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decisionIndex } from '../../scripts/decision-index.ts';
import { changeOf } from '../support/change.ts';
import { openVerifier, outcome } from '../support/page.ts';
import { writeFiles } from '../support/repository.ts';
import { sourceLinks } from '../support/source-link.ts';
import { makeTeam } from '../support/team.ts';
import { clipboard, rows, test } from '../support/verifier-test.ts';

const lines = (word, length) => Array.from({ length }, (_, at) => `${word} ${at + 1}\n`).join('');
const reference = (page, text) => page.locator('.reference', { hasText: text });

test('a citation leads to its place or says why not, and Back, a reload and its address keep the review', async ({
  page,
}) => {
  // The first files take all the room for open rows, so b.js starts folded.
  const first = ['a1.js', 'a2.js', 'a3.js', 'a4.js'];
  const change = changeOf({
    before: { 'old.js': 'gone\n', 'same.js': 'kept\n' },
    after: {
      ...Object.fromEntries(first.map((name) => [name, lines(name, 400)])),
      'a.js': lines('a', 2100),
      'b.js': lines('b', 200),
      'same.js': 'kept\n',
    },
    references: [...first, 'a.js:900', 'b.js:150', 'b.js:999', 'old.js:1', 'same.js:1'],
  });
  const { whole } = await sourceLinks(change);
  await openVerifier(page, whole);
  await expect(reference(page, 'same.js:1')).toContainText('not changed');
  await expect(reference(page, 'same.js:1').getByRole('link')).toHaveCount(0);
  await expect(reference(page, 'b.js:999')).toContainText('no such line');
  await expect(page.locator('.changed-file', { hasText: 'b.js' })).not.toHaveAttribute('open');

  for (const [name, text] of [
    ['b.js:150', 'b 150'],
    ['old.js:1', 'gone'],
  ]) {
    const link = page.getByRole('link', { name });
    await expect(link).toHaveAttribute('href', whole);
    await link.click();
    await expect(page.locator('.change :focus')).toContainText(text);
    await expect(page.locator('.change').getByText(text, { exact: true })).toBeInViewport();
    await page.goBack();
    await expect(link).toBeInViewport();
    await expect(link).toBeFocused();
  }
  await page.getByRole('link', { name: 'a.js:900' }).click();
  await page.reload();
  await expect(outcome(page).locator('h2')).toContainText('PASS');
});

test('the site has the records that the command carries, and a copied review links no other', async ({ page }) => {
  const carried = JSON.parse(decisionIndex('src/content/docs'));
  await openVerifier(page, (await sourceLinks(changeOf({ reason: 'As ADR-0017 and ADR-0999 say.' }))).whole);
  await page.getByRole('button', { name: 'Copy for review' }).click();
  await page.getByText('Copied').waitFor();
  expect(await clipboard(page)).toMatch(/As \[ADR-0017\]\(\S+\/adr\/0017\/\) and ADR-0999 say/);

  const outline = ({ id, title, force, clauses = [] }) => ({ id, title, force, clauses: clauses.map(outline) });
  const listed = async (series) => (await (await page.request.get(`/${series}/index.json`)).json()).records;
  expect(carried.map(outline)).toEqual([...(await listed('adr')), ...(await listed('decisions'))].map(outline));
});

test('the command’s files name records, lead to cited lines, and show an audit’s warnings and unjudged changes', async ({
  page,
}) => {
  using cleanup = new DisposableStack();
  const { home, top, sh, ao } = makeTeam(
    { site: 'https://site.example/' },
    { afterwards: (remove) => cleanup.defer(remove) },
  );
  const reason = 'As ADR-0017, ADR-0042, ADR-3, AO-ADR-4 and ADR-0999 say.';
  const evidence_refs = ['src/app.txt:1', 'src/b.txt:150', 'src/a.txt:1', 'deps.lock:1', 'src/nowhere.txt:1'];
  writeFileSync(
    join(home, 'pass.json'),
    JSON.stringify({
      verdict: 'PASS',
      criteria: [{ id: 'AC-1', result: 'PASS', reason, evidence_refs }],
      findings: [],
    }),
  );
  writeFiles(top, {
    'docs/adr/0042-postgres.md': '---\ntitle: "Use <b>Postgres</b>"\nstatus: accepted\n---\n',
    'docs/adr/0003-queues.md': '# 3. Use a queue\n\n## Status\n\nSuperseded by 42\n',
    'docs/adr/0004-cache.md': '# Use a cache\n',
  });
  sh(`commit Records; branch work; rm src/app.txt; seq 2100 > src/a.txt; seq 3001 3200 > src/b.txt
    judge 'Count further'; commit work; ao gate pr --base main --html ../gate.html`);
  const markdown = ao('gate', 'pr', '--base', 'main', '--markdown').stdout;
  expect(markdown.match(/\/adr\/\d+/g)).toEqual(['/adr/0017', '/adr/0004', '/adr/0017', '/adr/0004']);
  expect(markdown).toContain('`ADR-0003` Use a queue (Superseded by 42)');
  sh(`merge work; branch down; echo c > src/c.txt; waive 'The model is down'; commit c; merge down
    echo d > src/d.txt; commit 'Push straight to main'; ao audit --html ../audit.html || test $? = 1`);

  await page.setViewportSize({ width: 390, height: 700 });
  for (const file of ['gate.html', 'audit.html']) {
    await page.goto(pathToFileURL(join(home, file)).href);
    if (file === 'audit.html') await page.locator('summary', { hasText: 'Count further' }).click();
    await expect(rows(page, 'Decisions named')).toHaveText([
      /ADR-0017 The Loop Is Control Flow.*Partly in force/,
      'ADR-0042 Use <b>Postgres</b> docs/adr/0042-postgres.md In force',
      'ADR-0003 Use a queue docs/adr/0003-queues.md Superseded by 42',
      /^ADR-0004 (?!Use a cache)/,
      /ADR-0999 is not among/,
    ]);
    await expect(page.locator('a[href^="https://site.example/adr/"]')).toHaveText([
      'ADR-0017',
      'AO-ADR-4',
      'ADR-0017',
      'ADR-0004',
    ]);
    await expect(reference(page, 'deps.lock:1')).toContainText('not changed');
    await page.getByRole('link', { name: 'src/b.txt:150' }).click();
    await expect(page.locator(':target')).toHaveText('3150');
    await expect(page.locator(':target')).toBeInViewport();
    await page.goBack();
    await page.getByRole('link', { name: 'src/app.txt:1' }).click();
    await expect(page.locator(':target')).toContainText('src/app.txt');
  }

  await expect(page.getByText('1 change passed with a warning.')).toBeVisible();
  const warned = page.locator('.audited > li > details > summary', { hasText: 'Count further' });
  await expect(warned.locator('.badge')).toHaveText(['PASS', '1 warning']);
  await expect(warned.locator('.notice.open')).toBeVisible();
  for (const total of await page.locator('.totals > div').all())
    await expect(total).toHaveCSS('border-top-width', '1px');
  await page.locator('.lead', { hasText: 'Push straight' }).getByRole('link').click();
  const row = page.locator('.audited > li > details', { hasText: 'Push straight' });
  await expect(row).toHaveAttribute('open');
  await expect(row.locator('> summary')).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
