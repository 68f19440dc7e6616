import { expect, test } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { expectAccessibleOnPhone } from '../support/accessibility.ts';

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
  return vectors;
}

test('the keyboard runs the whole suite, and only then is the engine loaded', async ({ page, request }) => {
  test.slow();
  const total = (await suiteOf(request)).vectors.length;
  const problems = [];
  const loaded = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => /\.js(on)?$/.test(request.url()) && loaded.push(new URL(request.url()).pathname));
  const hasRules = () => loaded.some((path) => readFileSync(`dist${path}`).includes('Whole archive'));

  await page.goto(PAGE);
  // The search box is the last thing that a page loads by itself.
  await page.locator('#starlight__search input').waitFor({ state: 'attached' });
  expect(hasRules()).toBe(false);
  problems.length = 0;
  await runButton(page).press('Enter');
  await expect(status(page)).toHaveText(`${total} of ${total} vectors gave the expected result.`, { timeout: 180_000 });

  expect(hasRules()).toBe(true);
  await expect(page.getByRole('progressbar', { name: 'Vectors run' })).toHaveJSProperty('value', total);
  await expect(mismatches(page)).toHaveCount(0);
  await expect(runButton(page)).toBeFocused();
  expect(problems).toEqual([]);
});

test('a run gives the page a turn whenever a frame is due', async ({ page, request }) => {
  await serveWrongSuite(page, request);
  await page.goto(PAGE);
  // By this clock each vector takes a second. The runner pauses by sending itself a message, which is held here.
  await page.evaluate(() => {
    let now = 0;
    performance.now = () => (now += 1000);
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (message) {
      window.resume = () => postMessage.call(this, message);
    };
  });
  await runButton(page).click();
  for (const done of [1, 2, 3]) {
    await expect(page.getByRole('progressbar')).toHaveJSProperty('value', done);
    await expect(status(page)).toHaveText('Running the suite…');
    await page.evaluate(() => window.resume());
  }
  await expect(status(page)).toContainText('1 of 3 vectors');
});

test('a wrong expectation and a changed input each show as a mismatch', async ({ page, request }) => {
  const vectors = await serveWrongSuite(page, request);
  await page.goto(PAGE);
  await runButton(page).click();
  await expect(status(page)).toHaveText('2 mismatches, listed below. 1 of 3 vectors gave the expected result.');
  const [wrongCause, changedInput] = await mismatches(page).all();
  await expect(wrongCause).toContainText('cause: expected bom; got line-endings');
  await expect(wrongCause).toContainText('<img src=x> stays text');
  await expect(wrongCause.getByRole('link')).toHaveAttribute('href', '/verify/#vector=subject-content-to-crlf');
  await expect(changedInput).toContainText('outcome: expected incomplete; got inconsistent');

  vectors.length = 1;
  await runButton(page).click();
  await expect(status(page)).toHaveText('1 of 1 vector gave the expected result.');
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
  const suite = JSON.parse(readFileSync(await (await download).path(), 'utf8'));
  expect(suite).toMatchObject({ format: 'ao-evidence-conformance', version: 1 });
  const last = suite.vectors.at(-1);
  expect(await (await request.get(`/conformance/vectors/${last.id}.json`)).json()).toEqual(last);
});

test('a rule’s vector opens in the verifier', async ({ page }) => {
  await page.goto('/contracts/intent/');
  await page.locator('summary', { hasText: 'for intent.address' }).click();
  await page.getByRole('link', { name: 'A snapshot saved with CRLF' }).click();
  await expect(page.locator('[data-outcome]')).toHaveAttribute('data-outcome', 'inconsistent');
});

// One for each part of a request that is more than a loose file.
for (const [id, outcome] of [
  ['archive-integrity-zip-deflated', 'consistent'],
  ['subject-content-chosen-tree', 'consistent'],
  ['subject-kind-browser-folder', 'incomplete'],
  ['input-unreadable-listed-file', 'incomplete'],
  ['chain-intent-chosen', 'inconsistent'],
  ['chain-expected-resealed', 'inconsistent'],
  ['subject-coverage-outside-roots', 'inconsistent'],
]) {
  test(`the verifier finds ${id} ${outcome}`, async ({ page }) => {
    await page.goto(`/verify/#vector=${id}`);
    await expect(page.locator('[data-outcome]')).toHaveAttribute('data-outcome', outcome);
  });
}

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

test('mismatches and vector lists pass axe and fit a phone', async ({ page, request }) => {
  await serveWrongSuite(page, request);
  await page.goto(PAGE);
  await runButton(page).click();
  await expect(mismatches(page)).toHaveCount(2);
  await page.locator('summary', { hasText: 'for chain.expected' }).click();
  await expectAccessibleOnPhone(page);
});
