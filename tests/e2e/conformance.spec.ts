import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { readFile } from 'node:fs/promises';

const PAGE = '/reference/conformance/';
const SUITE = '/conformance/suite.json';

const suiteOf = async (request) => (await request.get(SUITE)).json();
const runButton = (page) => page.getByRole('button', { name: /^Run \d+ vectors/ });
const status = (page) => page.locator('#suite-runner').getByRole('status');
const mismatches = (page) => page.getByRole('list', { name: 'Mismatches' }).getByRole('listitem');

/** Serves three vectors: one as published, one with a wrong expectation and one with a changed input. */
async function serveWrongSuite(page, request) {
  const suite = await suiteOf(request);
  const vectors = ['chain-verdict-pass', 'subject-content-to-crlf', 'intent-address-own-digest'].map((id) =>
    suite.vectors.find((vector) => vector.id === id),
  );
  vectors[1].must.cause = 'bom';
  vectors[1].title = '<img src=x> stays text';
  vectors[2].inputs[0].text += 'More.\n';
  await page.route(`**${SUITE}`, (route) => route.fulfill({ json: { ...suite, vectors } }));
}

test('the keyboard runs the whole suite, and only then is the engine loaded', async ({ page, request }) => {
  const total = (await suiteOf(request)).vectors.length;
  const problems = [];
  const bodies = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('response', (response) => /\.js(on)?$/.test(response.url()) && bodies.push(response.text()));
  const hasRules = async () => (await Promise.all(bodies)).some((body) => body.includes('archive.integrity'));

  await page.goto(PAGE, { waitUntil: 'networkidle' });
  expect(await hasRules()).toBe(false);
  problems.length = 0;
  await runButton(page).press('Enter');
  await expect(status(page)).toHaveText(`${total} of ${total} vectors gave the expected result.`, { timeout: 60_000 });

  expect(await hasRules()).toBe(true);
  await expect(page.getByRole('progressbar', { name: 'Vectors run' })).toHaveJSProperty('value', total);
  await expect(mismatches(page)).toHaveCount(0);
  await expect(runButton(page)).toBeFocused();
  expect(problems).toEqual([]);
});

test('the page paints its progress while the suite runs', async ({ page }) => {
  await page.goto(PAGE);
  await runButton(page).click();
  await page.waitForFunction(() => {
    const { value, max } = document.querySelector('#suite-runner progress');
    return value > 0 && value < max;
  });
  await expect(status(page)).toContainText('gave the expected result', { timeout: 60_000 });
});

test('a wrong expectation and a changed input each show as a mismatch', async ({ page, request }) => {
  await serveWrongSuite(page, request);
  await page.goto(PAGE);
  await runButton(page).click();
  await expect(status(page)).toHaveText('2 mismatches, listed below. 1 of 3 vectors gave the expected result.');
  const [wrongCause, changedInput] = await mismatches(page).all();
  await expect(wrongCause).toContainText('cause: expected bom; got line-endings');
  await expect(wrongCause).toContainText('<img src=x> stays text');
  await expect(wrongCause.getByRole('link')).toHaveAttribute('href', '/verify/#vector=subject-content-to-crlf');
  await expect(changedInput).toContainText('outcome: expected incomplete; got inconsistent');

  await page.unrouteAll();
  await runButton(page).click();
  await expect(status(page)).toHaveText(/^(\d+) of \1 vectors/, { timeout: 60_000 });
  await expect(mismatches(page)).toHaveCount(0);
});

test('a suite that cannot be fetched is an error, not a pass', async ({ page }) => {
  await page.route(`**${SUITE}`, (route) => route.fulfill({ status: 503 }));
  await page.goto(PAGE);
  await runButton(page).click();
  await expect(status(page)).toHaveText(/could not be loaded.*503/);
  await expect(runButton(page)).toBeEnabled();
});

test('the download is the suite, and a vector is served alone', async ({ page, request }) => {
  await page.goto(PAGE);
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download suite.json' }).click();
  const suite = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(suite).toMatchObject({ format: 'ao-evidence-conformance', version: 1 });
  const last = suite.vectors.at(-1);
  expect(await (await request.get(`/conformance/vectors/${last.id}.json`)).json()).toEqual(last);
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });

  test('a rule lists its vectors with their status', async ({ page }) => {
    await page.goto(PAGE);
    const list = page.locator('details.rule-vectors', { hasText: 'for verdict.pass.checked' });
    await expect(list.getByRole('link')).toHaveCount(0);
    await list.locator('summary').click();
    await expect(list.getByRole('listitem')).toHaveText([/ok\s*One thing was checked/, /failed\s*Nothing was checked/]);
    await expect(list.getByRole('link').last()).toHaveAttribute('href', '/verify/#vector=verdict-pass-checked-empty');
  });
});

for (const colorScheme of ['light', 'dark']) {
  test(`mismatches and vector lists pass axe and fit a phone, ${colorScheme}`, async ({ page, request }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 360, height: 640 });
    await serveWrongSuite(page, request);
    await page.goto(PAGE);
    await runButton(page).click();
    await expect(mismatches(page)).toHaveCount(2);
    await page.locator('summary', { hasText: 'for chain.expected' }).click();
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });
}
