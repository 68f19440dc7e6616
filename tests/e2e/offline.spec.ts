import { expect, test } from '@playwright/test';
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RULES, ruleAddress } from '../../src/lib/rules/table.ts';
import { readSite } from '../../src/site/build/built-site.ts';
import { writeServiceWorker } from '../../src/site/offline/service-worker.ts';
import { changeOf } from '../support/change.ts';
import { host, listen } from '../support/host.ts';
import { exampleFiles, expectOutcome, filesUnder, PICKER, polyfillAddresses } from '../support/site.ts';
import { storedForOffline, verifyFiles } from '../support/site.ts';
import { sourceLinks } from '../support/source-link.ts';

test.use({ serviceWorkers: 'allow' });

/** As in WebKit, so that opening an archive needs a chunk that has not been loaded yet. */
const NEEDS_POLYFILL = { script: 'delete ReadableStream.prototype[Symbol.asyncIterator]' };

/** Turns a copy of the site into its next release: new titles, a changed example, and none of the old scripts. */
async function release(folder) {
  const scripts = readdirSync(join(folder, '_astro')).filter((name) => name.endsWith('.js'));
  const next = (name) => name.replace(/js$/, 'next.js');
  for (const name of scripts) renameSync(join(folder, '_astro', name), join(folder, '_astro', next(name)));
  for (const file of filesUnder(folder).filter((file) => /\.(html|js)$/.test(file))) {
    const text = scripts.reduce((text, name) => text.replaceAll(name, next(name)), readFileSync(file, 'utf8'));
    writeFileSync(file, text.replace('<title>', '<title>Next: '));
  }
  cpSync(join(folder, 'examples/edited.json'), join(folder, 'examples/pass.json'));
  await writeServiceWorker(readSite(folder, new URL('http://127.0.0.1/')));
}

const storedPaths = (page) =>
  page.evaluate(async () => {
    const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return requests.flat().map(({ url }) => new URL(url).pathname);
  });
const hasWaitingRelease = (page) =>
  page.evaluate(async () => Boolean((await navigator.serviceWorker.getRegistration('/verify/')).waiting));

async function visitOnce(page, options = {}) {
  using site = await host('dist', options);
  await page.goto(`${site.origin}/verify/`);
  await storedForOffline(page);
  return site.origin;
}

test('after one visit, files, archives and examples verify with the host gone', async ({ page, context }) => {
  const origin = await visitOnce(page, NEEDS_POLYFILL);
  await page.close();
  await context.setOffline(true);

  await verifyFiles(await context.newPage(), `${origin}/verify/`, exampleFiles('chain'), 'consistent');
  const tab = await context.newPage();
  await tab.goto(`${origin}/verify/?from=chat#example=drifted`);
  await expectOutcome(tab, 'inconsistent');
});

test('offline, the address works without its slash, and keeps its query and fragment', async ({ page }) => {
  const origin = await visitOnce(page);
  await page.goto('about:blank');
  await page.goto(`${origin}/verify?from=chat#example=drifted`);
  await expectOutcome(page, 'inconsistent');
  expect(page.url()).toContain(`${origin}/verify/?from=chat`);
});

test('the tab of the first visit goes on working too', async ({ page }) => {
  await visitOnce(page, NEEDS_POLYFILL);
  await page.locator(PICKER).first().setInputFiles(exampleFiles('chain'));
  await expectOutcome(page, 'consistent');
});

test('a host that never answers gives way to the stored verifier', async ({ page }) => {
  const origin = await visitOnce(page);
  using silent = await listen(() => {}, new URL(origin).port);
  await page.goto('about:blank');
  await verifyFiles(page, `${origin}/verify/`, exampleFiles('pass'), 'incomplete');
  expect(silent.requests.map(({ url }) => url)).toContain('/verify/');
});

test('a host that is down gives way to the stored verifier, under either name', async ({ page }) => {
  const origin = await visitOnce(page);
  await page.goto(`${origin}/verify/index.html#example=drifted`);
  await expectOutcome(page, 'inconsistent');

  let status = 503;
  using down = await listen((_, response) => response.writeHead(status).end('From the host'), new URL(origin).port);
  await page.goto('about:blank');
  await page.goto(`${down.origin}/verify/#example=drifted`);
  await expectOutcome(page, 'inconsistent');
  status = 403;
  expect((await page.reload()).status()).toBe(403);
});

test('offline, every kind of link in a result opens its page', async ({ page, context }) => {
  const origin = await visitOnce(page);
  await context.setOffline(true);
  const { whole } = await sourceLinks(changeOf({ reason: 'As ADR-0017#repair-phase and DEC-0002 say.' }));
  await page.goto(`${origin}/verify/${whole}`);
  const limits = page.getByRole('link', { name: 'what no verdict can show' });
  const [tab] = await Promise.all([context.waitForEvent('page'), limits.click()]);
  await expect(tab.locator('h1')).toBeVisible();

  const addresses = await page.locator('.verifier a[target]').evaluateAll((links) => links.map((a) => a.pathname));
  expect(addresses).toEqual(
    expect.arrayContaining(['/adr/0017/', '/decisions/0002/', '/contracts/signatures/', '/errors/incomplete/']),
  );
  const failed = [];
  tab.on('requestfailed', (request) => request.resourceType() === 'stylesheet' && failed.push(request.url()));
  for (const address of new Set(addresses)) expect((await tab.goto(origin + address)).status()).toBe(200);
  expect(failed).toEqual([]);
  const rulePages = Object.keys(RULES).map((rule) => ruleAddress(rule).split('#')[0]);
  expect(await storedPaths(page)).toEqual(expect.arrayContaining(rulePages));
});

test('reading pages install no service worker, and those that no result links to pass through none', async ({
  page,
}) => {
  await page.goto('/adr/0017/');
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  await page.goto('/verify/');
  await storedForOffline(page);
  expect((await page.goto('/architecture/rpi/')).fromServiceWorker()).toBe(false);
  expect(await page.evaluate(() => navigator.serviceWorker.controller)).toBeNull();
});

test('a new release replaces the stored one, and leaves an open tab as it is', async ({ page, context }) => {
  test.slow();
  const folder = test.info().outputPath('site');
  cpSync('dist', folder, { recursive: true });
  using site = await host(folder, NEEDS_POLYFILL);
  const verifier = `${site.origin}/verify/`;
  const archive = exampleFiles('drifted').filter((file) => file.endsWith('.tar.gz'));

  await page.goto(verifier);
  await storedForOffline(page);
  await page.locator(PICKER).first().setInputFiles(exampleFiles('pass'));
  await expectOutcome(page, 'incomplete');
  await release(folder);

  const tab = await context.newPage();
  await test.step('the very next visit gets the new page and examples', async () => {
    await tab.goto(`${verifier}#example=pass`);
    await expect(tab).toHaveTitle(/^Next: /);
    await expectOutcome(tab, 'inconsistent');
    await expect.poll(() => hasWaitingRelease(tab)).toBe(true);
  });

  await test.step('the old tab keeps its files, and loads a chunk that the host has dropped', async () => {
    await page.locator(PICKER).first().setInputFiles(archive);
    await expectOutcome(page, 'inconsistent');
    await expect(page.getByText('src/debug.js').first()).toBeAttached();
    await expect(page).not.toHaveTitle(/^Next: /);
  });

  await test.step('with the tabs closed, the old release is deleted and the new one works offline', async () => {
    const reader = await context.newPage();
    await reader.goto(`${site.origin}/adr/0017/`);
    await expect(reader).toHaveTitle(/^Next: /);
    await Promise.all([page.close(), tab.close()]);
    await expect.poll(() => storedPaths(reader)).not.toContain(polyfillAddresses()[0]);
    site[Symbol.dispose]();
    await verifyFiles(reader, verifier, exampleFiles('chain'), 'consistent');
    await expect(reader).toHaveTitle(/^Next: /);
  });
});
