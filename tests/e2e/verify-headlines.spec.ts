// What the headline says as inputs come and go, and what the recipient of a link sees.
import { expect } from '@playwright/test';
import { renameSync } from 'node:fs';
import { EXAMPLES } from '../../src/site/examples/scenarios.ts';
import { chainFiles, FILES, INTENT, packTar, packZip } from '../support/on-disk.ts';
import { drop, openVerifier, outcome } from '../support/page.ts';
import { signedLink } from '../support/signed-link.ts';
import { clipboard, test } from '../support/verifier-test.ts';

const headline = (page) => outcome(page).getByRole('heading');
const button = (page, name) => page.getByRole('button', { name });
const EDITED = { ...FILES, 'src/price.js': 'edited' };

async function copyForReview(page) {
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await button(page, 'Copy for review').click();
  await expect.poll(() => clipboard(page)).toContain('###');
  return clipboard(page);
}

test.beforeEach(({ page }) => openVerifier(page));

test('beside an unrelated project, no link is made that would open as a PASS', async ({ page, disk }) => {
  await drop(page, [...disk.files(chainFiles()), disk.folder('other', { 'lib/a.js': '' })]);
  await expect(headline(page)).toContainText('INCOMPLETE');
  const markdown = await copyForReview(page);
  expect(markdown).toContain('There is no review link. A link would read better');
  expect(markdown).not.toContain('#verdict=');
});

test('an edited intent fails in a zip and in a folder, even beside the right one', async ({ page, disk }) => {
  const folder = disk.folder('sent', { ...chainFiles(), 'intent.md': `${INTENT}More.\n` });
  for (const sent of [packZip(folder), folder]) {
    await openVerifier(page);
    await drop(page, [sent]);
    await expect(outcome(page)).toContainText(/^INCONSISTENT.*intent\.md/);
    await expect(outcome(page)).not.toContainText('not supplied');
  }
});

test('the right folder improves the headline, and its link does not', async ({ page, disk }) => {
  await drop(page, disk.files(chainFiles()));
  await expect(headline(page)).toContainText('PASS not compared with your files');
  await drop(page, [disk.folder('shop', FILES)]);
  await expect(headline(page)).toContainText('PASS execute bits not checked');
  const [link] = /http[^\s)]*#verdict=[^\s)]*/.exec(await copyForReview(page));
  await page.goto('about:blank');
  await page.goto(link);
  await expect(headline(page)).toContainText('PASS not compared with your files');
});

test('a repaired history is headed PASS, and is not green', async ({ page }) => {
  await button(page, /^A repaired history/).click();
  await expect(headline(page)).toContainText('PASS earlier rounds judged other files');
  await expect(outcome(page)).not.toHaveClass(/good/);
});

test('a ledger in a zip is checked, and what its hash leaves out is beside the headline', async ({ page, disk }) => {
  await drop(page, [packZip(disk.folder('sent', { 'ledger.jsonl': EXAMPLES.ledger.inputs[0].text }))]);
  await expect(outcome(page)).toContainText(/^LEDGER INTACT.*bead_id or merge_sha/);
  await expect(page.getByText('Add the verdict').filter({ visible: true })).toHaveCount(0);
});

test('the subject is chosen under the headline, and again when a newer archive of any name comes', async ({
  page,
  disk,
}) => {
  await drop(page, [
    ...disk.files(chainFiles()),
    packZip(disk.folder('shop', FILES)),
    packTar(disk.folder('shop (1)', FILES)),
  ]);
  await expect(outcome(page)).toContainText('Which is meant?');
  await button(outcome(page), 'Compare with shop.zip').click();
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'consistent');
  const newer = packTar(disk.folder('newer', EDITED));
  renameSync(newer, newer.replace('newer.tar', 'download'));
  await drop(page, [newer.replace('newer.tar', 'download')]);
  await button(outcome(page), 'Compare with download').click();
  await expect(headline(page)).toContainText('INCONSISTENT');
});

test('a stray empty file is named, and can be removed under the headline', async ({ page, disk }) => {
  await drop(page, [...disk.files({ ...chainFiles(), 'empty.json': '' }), packTar(disk.folder('shop', FILES))]);
  await expect(outcome(page)).toContainText('Remove or replace "empty.json"');
  await button(outcome(page), 'Remove empty.json').click();
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'consistent');
});

test('a link that is cut inside a key is called damaged', async ({ page, disk, baseURL }) => {
  const { link } = signedLink(disk.folder('signed', FILES), baseURL);
  for (const end of ['#verd', '#verdict', '&', '&fil', '&files']) {
    await page.goto('about:blank');
    await page.goto(link.slice(0, link.indexOf(end) + end.length));
    await expect(page.getByRole('alert'), end).toContainText('The link is damaged');
  }
});

test('a link says that it leaves test results out', async ({ page }) => {
  await page.goto('about:blank');
  await openVerifier(page, '#vector=chain-results-hold');
  await button(page, 'Link with the files inside').click();
  await expect(page.getByText('Test results hold logs, so the link leaves them out.')).toBeVisible();
});
