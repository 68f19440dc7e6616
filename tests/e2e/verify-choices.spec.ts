// What the visitor chooses, pastes and presses, and what must outlast it.
import { expect } from '@playwright/test';
import { testKey } from '../../src/site/conformance/kit/sign.ts';
import { chainFiles, FILES, INTENT, json, packTar, verdictOf } from '../support/on-disk.ts';
import { drop, openVerifier, outcome } from '../support/page.ts';
import { signedLink } from '../support/signed-link.ts';
import { STANDING_CASES, verdictsFor } from '../support/standing-cases.ts';
import { rows, test, unfold } from '../support/verifier-test.ts';

const headline = (page) => outcome(page).getByRole('heading');
const button = (page, name) => page.getByRole('button', { name });

async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('ControlOrMeta+V');
}

test.beforeEach(({ page }) => openVerifier(page));

test('pasted text is a file like any other', async ({ page, disk }) => {
  await drop(page, [...disk.files(chainFiles()), packTar(disk.folder('shop', FILES))]);
  await paste(page, 'hello');
  await expect(outcome(page)).toContainText(/^PASS.*"pasted.txt" matches nothing/);
  await drop(page, disk.files({ 'issue.md': INTENT.replace('AC-1:', 'AC-l:') }));
  await paste(page, INTENT);
  await expect(rows(page, 'Files')).toHaveCount(7);
  await expect(rows(page, 'problems')).toHaveText([/issue\.md.*chain\.intent/]);
});

test('a link is opened from a quoted mail, and a damaged one is settled by its bundle', async ({
  page,
  disk,
  baseURL,
}) => {
  const { link } = signedLink(disk.folder('signed', FILES), baseURL);
  await paste(page, `Ana wrote:\n> See ${link.replace('&', '&amp;').replace(/.{70}/g, '$&\n> ')}.\n> Thanks`);
  await expect(outcome(page)).toContainText('belongs to this intent and this manifest');
  await expect(page).toHaveURL(link);
  await page.goto(link.slice(0, -20));
  await expect(page.getByRole('alert')).toContainText('damaged');
  await drop(page, disk.files(chainFiles()));
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'incomplete');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a list of signers outlasts an example, a reload and Back', async ({ page, disk, baseURL }) => {
  const { link } = signedLink(disk.folder('signed', FILES), baseURL);
  await button(page, /^A signed PASS/).click();
  await expect(headline(page)).toContainText(/^PASS/);
  await page.getByLabel('Choose a signers file').setInputFiles(disk.files({ ours: testKey('ours').line('lead') }));
  await expect(headline(page)).toContainText('NO_ALLOWED_SIGNER');
  await page.setViewportSize({ width: 320, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await button(page, 'Close example').click();
  for (const step of [() => page.goto(link), () => page.reload(), () => page.goto('/').then(() => page.goBack())]) {
    await step();
    await expect(headline(page)).toContainText('NO_ALLOWED_SIGNER');
  }
  await unfold(page, /^Allowed signers/);
  await button(page, 'Use no list').click();
  await page.reload();
  await expect(outcome(page)).toContainText('an unknown key');
});

test('a bad signers file stops the result until it is replaced or discarded, and is not stored', async ({
  page,
  disk,
  baseURL,
}) => {
  const { link, signers } = signedLink(disk.folder('signed', FILES), baseURL);
  const bad = disk.files({ bad: 'a-secret' });
  await page.goto(link);
  await page.getByLabel('Check the key against your allowed signers').setInputFiles(bad);
  await expect(page.getByRole('alert')).toContainText(/Line 1 .*NAME \[OPTIONS\] KEY/);
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('nothing is checked');
  await expect(outcome(page)).toHaveCount(0);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('a-secret');
  await page.getByLabel('Choose another file').setInputFiles(signers);
  await expect(outcome(page)).toContainText('signed by "ci@example.org"');
  await page.getByLabel('Choose a signers file').setInputFiles(bad);
  await button(page, 'Go on without it').click();
  await expect(outcome(page)).toContainText('signed by "ci@example.org"');
});

test('a picked folder is chosen again, since a browser cannot read it again', async ({ page, disk }) => {
  await drop(page, disk.files(chainFiles()));
  await page.getByLabel('Choose a folder').setInputFiles(disk.folder('shop', FILES));
  await expect(outcome(page)).toContainText('Every file matches');
  await unfold(page, /^Files/);
  await expect(button(page, 'Read it again')).toHaveCount(0);
  await page.getByLabel('Choose it again').setInputFiles(disk.folder('shop', { 'src/new.js': '' }));
  await expect(rows(page, 'differences')).toHaveText([/src\/new\.js/]);
});

test('a second download reopens the choice of subject, and each new headline is in sight and has the focus', async ({
  page,
  disk,
}) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await drop(page, [...disk.files(chainFiles()), packTar(disk.folder('shop', FILES))]);
  await unfold(page, /^Files/);
  await button(page, 'Use as subject: shop.tar').click();
  await expect(headline(page)).toContainText('PASS');
  await drop(page, [packTar(disk.folder('shop (1)', { ...FILES, 'src/price.js': 'edited' }))]);
  await expect(outcome(page)).toContainText('Which is meant?');
  await button(page, 'Use as subject: shop (1).tar').press('Enter');
  await expect(headline(page)).toContainText('INCONSISTENT');
  await expect(headline(page)).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('Tab');
  await expect(outcome(page).getByRole('link').first()).toBeFocused();
  await button(page, 'Clear all').press('Enter');
  await expect(page.locator('.verifier:focus-within')).toBeVisible();
});

test('an address with %26 is read, and a long pin does not widen the page', async ({ page, disk, baseURL }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await page.goto(signedLink(disk.folder('signed', FILES), baseURL).link.replace('&', '%26'));
  await expect(outcome(page)).toContainText('belongs to this intent and this manifest');
  await openVerifier(page, `#verdict=${'a'.repeat(99)}`);
  await drop(page, disk.files({ 'v.json': json(verdictOf()) }));
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'inconsistent');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('of several verdicts on the same files, the page shows the one that stands', async ({ page, disk }) => {
  for (const [at, [steps, stands]] of STANDING_CASES.entries()) {
    const verdicts = verdictsFor(steps, (fields) => verdictOf(undefined, fields));
    const { 'verdict.json': unused, ...parts } = chainFiles();
    const files = { ...parts, ...Object.fromEntries(verdicts.map((each, step) => [`${step}.json`, json(each)])) };
    await openVerifier(page);
    await drop(page, [...disk.files(files, `case-${at}`), packTar(disk.folder('shop', FILES))]);
    await expect(headline(page), steps).toHaveText(new RegExp(`^${stands}`));
  }
});
